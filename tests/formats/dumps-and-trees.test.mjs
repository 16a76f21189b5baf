// Thread dumps and call trees: as people save them, what is kept of them, and their limits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { bash, stdoutOf } from "../support/shell.mjs";
import { folded } from "./stuck.mjs";

const CASES = fileURLToPath(new URL("../cases/", import.meta.url));
const fixture = (path) => readFileSync(CASES + path, "utf8").replace(/^\ufeff/, "");

// Each format's file, and a frame in it with its place.
const FILES = {
	jstack: ["dumps/jstack/in.txt", "java.io.FileInputStream.read FileInputStream.java:276"],
	"jcmd-json": ["dumps/jcmd-to-file/in.json", "Stuck.take Stuck.java:18"],
	gdb: ["dumps/gdb/full.txt", "inlined stuck.cpp:27"],
	"eu-stack": ["dumps/eu-stack/verbose.txt", "main /src/stuck.cpp:48"],
	go: ["dumps/go/quit.txt", "main.lock ./stuck.go:18"],
	"py-spy": ["dumps/py-spy/locals.txt", "take stuck.py:11"],
	"py-spy-json": ["dumps/py-spy/in.json", "take /src/stuck.py:11"],
	faulthandler: ["dumps/faulthandler/3.14.txt", "work /src/stuck.py:15"],
	sample: ["call-trees/sample/in.txt", "main shop.c:12"],
	xctrace: ["call-trees/xctrace/in.xml", "add(Cart&) /src/cart.cpp:7"],
	vtune: ["call-trees/vtune/tabs.csv", "main shop.cpp"],
	"visual-studio": ["call-trees/visual-studio/instrumented.csv", "Shop.Main() Shop.exe"],
	ghc: ["call-trees/ghc/in.prof", "Shop.Cart.価格 Cart.hs:14"],
};

const SAVED = {
	gzip: (text) => gzipSync(text),
	"a BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
	"no last newline": (text) => text.trimEnd(),
	"trailing blanks": (text) => text.replaceAll("\n", "  \n"),
	"no blank lines": (text) => text.replace(/\n+/g, "\n"),
	"a blank line after each": (text) => text.replaceAll("\n", "\n\n"),
};
const PASTED = {
	"prompts around": (text) => `$ ssh db1\nroot@db1:~# ./dump 812\n${text}\nroot@db1:~# \n`,
	"tabs as spaces": (text) => text.replaceAll("\t", " ".repeat(8)),
	"copied from a web page": (text) => text.replace(/^[ \t]+/gm, (indent) => "\u00a0".repeat(indent.length)),
	indented: (text) => text.replace(/^(?=.)/gm, "    "),
	"quoted in a mail": (text) => text.replace(/^/gm, "> "),
	"a log's prefix": (text) => text.replace(/^/gm, (_, at) => `shop-1 | 2024-05-01T12:00:00.${at}Z `),
};
const TEXT_DUMPS = ["jstack", "gdb", "eu-stack", "go", "py-spy", "faulthandler"];

for (const [format, [path, place]] of Object.entries(FILES)) {
	const text = fixture(path);

	test(`${format} is known and read, however it was saved`, () => {
		const clean = folded(text, `--by-thread --input-format ${format}`);

		for (const [how, save] of Object.entries({ ...SAVED, ...(TEXT_DUMPS.includes(format) && PASTED) }))
			assert.equal(folded(save(text), "--by-thread"), clean, how);
	});

	test(`${format} keeps places`, () => {
		const { frames } = JSON.parse(stdoutOf("flamegraph --format speedscope", { input: text })).shared;

		assert.ok(frames.some(({ name, file, line }) => `${name} ${file}${line ? `:${line}` : ""}` === place));
	});
}

test("the marks of these formats in folded names leave a file folded", () => {
	const marks = Object.values(FILES).flatMap(([path]) => fixture(path).split("\n").slice(0, 25));
	const lines = marks.map((mark) => mark.replaceAll(";", ":").trim()).filter(Boolean);
	const input = `main;f 1\n${lines.map((line) => `${line};f 1\nf;${line} 1\n`).join("")}`;

	assert.equal(folded(input), folded(input, "--input-format folded"));
});

const rows = (count, row) => Array.from({ length: count }, (_, i) => row(i)).join("");
const REFUSED = {
	"a thread past the limit of depth": [`TID 1:\n${rows(1_000_001, (i) => `#${i} 0x1 f\n`)}`, /1,000,000 frames/],
	"a tree that stands for a vast profile": [
		`Level,Function Name,Exclusive Samples\n${rows(20_000, (i) => `${i},f,1\n`)}`,
		/256 times its size/,
	],
	"a deep stack, referred to again and again": [
		`<trace-query-result><row><backtrace id="1"><frame id="2"/>${rows(50_000, () => '<frame ref="2"/>')}` +
			`</backtrace></row>${rows(50_000, () => '<row><backtrace ref="1"/></row>')}`,
		/256 times its size/,
	],
};

for (const [name, [input, cause]] of Object.entries(REFUSED)) {
	test(`${name} is refused`, () => {
		const { status, stdout, stderr } = bash("collapse-generic", { input });

		assert.match(stderr, cause);
		assert.deepEqual([status, stdout], [1, ""]);
	});
}
