// palette.map and the --nameattr file, as people really save them.

import assert from "node:assert/strict";
import { linkSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { folderWith } from "../support/shell.mjs";
import { boxes, output, run } from "./graph.mjs";

const FOLDED = "main;größe 100\nmain;Ptr::operator-> 300\n";
const MAP = "main->rgb(4,5,6)\ngröße->#ff8800\nPtr::operator->->teal\nunused->rgb(7,8,9)\n";
const ATTRIBUTES = "main\thref=a.html?x=1&y=2\ttitle=R&D &amp; <more>\ngröße\tclass=slow\n";

const HARMLESS = {
	CRLF: (text) => text.replaceAll("\n", "\r\n"),
	"a BOM": (text) => `\ufeff${text}`,
	"blank lines": (text) => `\n${text.replaceAll("\n", "\n \t\n")}`,
	"trailing blanks": (text) => text.replaceAll("\n", " \t\n"),
	"no final newline": (text) => text.trimEnd(),
	"colour codes": (text) => text.replace("main", "\x1b[01;31m\x1b[Kmain\x1b[m\x1b[K"),
	gzip: gzipSync,
};

function withMap(t, map) {
	const folder = folderWith(t, { "palette.map": map });

	return { ...run(FOLDED, ["--cp"], folder), map: readFileSync(join(folder, "palette.map")) };
}

function withAttributes(t, text) {
	return run(FOLDED, ["--nameattr", "attrs"], folderWith(t, { attrs: text }));
}

for (const [name, vary] of Object.entries(HARMLESS)) {
	test(`${name} changes nothing in either file`, (t) => {
		const [clean, varied] = [withMap(t, MAP), withMap(t, vary(MAP))];

		assert.deepEqual([varied.stdout, varied.stderr, varied.map], [clean.stdout, "", clean.map]);
		assert.equal(withAttributes(t, vary(ATTRIBUTES)).stdout, withAttributes(t, ATTRIBUTES).stdout);
	});
}

test("UTF-16 without a BOM and lone CRs are refused, with the cause", (t) => {
	for (const [vary, cause] of [
		[(text) => Buffer.from(text, "utf16le"), /UTF-16/],
		[(text) => text.replaceAll("\n", "\r"), /CR alone/],
	]) {
		for (const { status, stderr } of [withMap(t, vary(MAP)), withAttributes(t, vary(ATTRIBUTES))]) {
			assert.equal(status, 1);
			assert.match(stderr, cause);
		}
	}
});

test("palette.map gives its colours as spelled, and gains the new names in order", (t) => {
	const folder = folderWith(t, { "palette.map": MAP.replace("main->", "main -> ") });

	assert.deepEqual(
		boxes(FOLDED, ["--cp"], folder).map(({ fill }) => fill),
		["rgb(213,39,9)", "rgb(4,5,6)", "teal", "#ff8800"],
	);
	assert.equal(
		readFileSync(join(folder, "palette.map"), "utf8"),
		"->rgb(213,39,9)\nPtr::operator->->teal\ngröße->#ff8800\nmain->rgb(4,5,6)\nunused->rgb(7,8,9)\n",
	);
});

test("palette.map is replaced, never written in place", (t) => {
	const folder = folderWith(t, { "palette.map": MAP });

	linkSync(join(folder, "palette.map"), join(folder, "old"));
	output(FOLDED, ["--cp"], folder);
	assert.equal(readFileSync(join(folder, "old"), "utf8"), MAP);
	assert.deepEqual(readdirSync(folder).sort(), ["old", "palette.map"]);
});

test("--cp makes --random colours last", (t) => {
	const folder = folderWith(t);

	assert.equal(output(FOLDED, ["--cp", "--random"], folder), output(FOLDED, ["--cp"], folder));
	assert.notEqual(output(FOLDED, ["--random"]), output(FOLDED, ["--random"]));
});

test("a line with no arrow is named, and palette.map is left as it was", (t) => {
	const text = `${MAP}$ cat palette.map\n`;
	const { status, stderr, map } = withMap(t, text);

	assert.equal(status, 1);
	assert.match(stderr, /palette\.map:5: expected NAME->COLOR/);
	assert.equal(String(map), text);
});

test("an entry with no valid colour is dropped with a warning, and never drawn", (t) => {
	const clean = withMap(t, MAP);

	for (const line of ["Ptr::operator->", 'main->red" onload="x', "main->url(a.svg)", "main->ff8800"]) {
		const { stdout, stderr, map } = withMap(t, `${MAP}${line}\n`);

		assert.ok(stderr.includes(`no valid colour, such as '${line}'`));
		assert.deepEqual([stdout, map], [clean.stdout, clean.map]);
	}
});

test("attributes are escaped once", (t) => {
	const { stdout } = withAttributes(t, ATTRIBUTES);

	assert.ok(stdout.includes('<a xlink:href="a.html?x=1&amp;y=2" target="_top">\n'));
	assert.ok(stdout.includes("<title>R&amp;D &amp; &lt;more&gt;</title>"));
	assert.ok(stdout.includes('<g class="slow">\n<title>größe (100 samples, 25.00%)'));
});

test("extra attributes are read as pairs, and none comes twice", (t) => {
	const fields = ["href=x", `a_extra=target='a"b' rel = "<"`, "id=m", 'g_extra=id="n" data-k=""'];
	const { stdout, stderr } = withAttributes(t, `main\t${fields.join("\t")}\n`);

	assert.ok(stdout.includes('<a xlink:href="x" target="a&quot;b" rel="&lt;" id="m" data-k="">'));
	assert.match(stderr, /second use of an attribute, such as 'id'/);
});

test("markup that is not name=value pairs is refused", (t) => {
	for (const extra of ['a="1"><script>', "a=1", 'a="1', 'b:a="1"', 'xmlns="x"', '1a="1"', '="1"']) {
		const { status, stderr } = withAttributes(t, `\nmain\tg_extra=${extra}\n`);

		assert.equal(status, 1);
		assert.match(stderr, /attrs:2: expected name="value" pairs/);
	}
});

test("what the attribute file holds in vain is reported", (t) => {
	assert.match(withAttributes(t, "main href=x\n").stderr, /no tab .* 'main href=x'/);
	assert.match(withAttributes(t, "main\tcolour=red\n").stderr, /unknown keys, such as 'colour'/);
	assert.match(withAttributes(t, "main\thref\n").stderr, /attrs:1: expected key=value/);
	assert.match(run(FOLDED, ["--nameattr", "absent"], folderWith(t)).stderr, /absent.*No such file/);
});
