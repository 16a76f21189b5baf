// A capture as people really save it gives the clean file's result, or a message with the cause.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { capture, EVERY_SHAPE, folded, FORMATS, oddSamples, randomSamples } from "../support/captures.mjs";
import { seeded } from "../support/random.mjs";
import { bash, stdoutOf } from "../support/shell.mjs";

const samples = randomSamples(seeded(7), 40);
const halves = (text) => [0, 1].map((i) => Buffer.from(text).subarray(i * 999, i ? undefined : 999));

const HARMLESS = {
	CRLF: (text) => text.replaceAll("\n", "\r\n"),
	"CRLF made twice": (text) => text.replaceAll("\n", "\r\r\n"),
	"a BOM": (text) => `\ufeff${text}`,
	"a BOM inside gzip": (text) => gzipSync(`\ufeff${text}`),
	"UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
	"no last newline": (text) => text.trimEnd(),
	"trailing blanks": (text) => text.replaceAll("\n", " \t\n"),
	"no trailing blanks": (text) => text.replace(/ +$/gm, ""),
	"no blank lines": (text) => text.replace(/\n+/g, "\n"),
	"a blank line after each": (text) => text.replaceAll("\n", "\n\n"),
	"blank lines around": (text) => `\n\n${text}\n\n\n`,
	"tabs as spaces": (text) => text.replaceAll("\t", " ".repeat(8)),
	"indents as tabs": (text) => text.replace(/^ +/gm, "\t"),
	"coloured lines": (text) => text.replace(/.+/g, "\x1b[1;32m$&\x1b[0m"),
	"grep's colours": (text) => text.replaceAll("main", "\x1b[01;31m\x1b[Kmain\x1b[m\x1b[K"),
	"a prompt above": (text) => `$ sudo tracer -e 'a; b' -p 812\n${text}`,
	"a prompt in brackets": (text) => `[root@db1 ~]# ./trace 30\n${text}`,
	"prompts around": (text) => `root@db1:~/work# ./trace 30\n${text}root@db1:~/work# \n`,
	"a title and a blank line": (text) => `Checkout under load\n\n${text}`,
	"a title": (text) => `Checkout under load\n${text}`,
	"a title, underlined": (text) => `Checkout under load\n===================\n${text}`,
	"an echoed Ctrl-C": (text) => `^C${text}`,
	"messages from stderr": (text) => text.replaceAll("\n", "\nWARNING: lost events: 3\n"),
	"two gzip members": (text) => Buffer.concat(halves(text).map((half) => gzipSync(half))),
};

function corrupted(bytes) {
	bytes[bytes.length - 6] ^= 1;
	return bytes;
}

const REFUSED = {
	"UTF-16 without a BOM": [(text) => Buffer.from(text, "utf16le"), /UTF-16/],
	"CR alone": [(text) => text.replaceAll("\n", "\r"), /CR alone/],
	"gzip cut short": [(text) => gzipSync(text).subarray(0, -9), /cut short/],
	"gzip with a wrong checksum": [(text) => corrupted(gzipSync(text)), /corrupt/],
	"text after gzip": [(text) => Buffer.concat([gzipSync(text), Buffer.from(text)]), /corrupt/],
	"a drawing": [() => '<?xml version="1.0"?>\n<svg/>\n', /browser/],
};

for (const [shape, { command }] of Object.entries(EVERY_SHAPE)) {
	const odd = oddSamples(shape, seeded(5), 40);

	for (const [name, vary] of Object.entries(HARMLESS)) {
		// There a blank line ends a sample.
		if (shape === "perf" && name === "a blank line after each") continue;
		test(`${shape} with ${name}`, () => {
			assert.equal(stdoutOf(command, { input: vary(capture(shape, odd)) }), folded(odd));
		});
	}
}

for (const [format, { command }] of Object.entries(FORMATS)) {
	const clean = capture(format, samples);

	for (const [name, [vary, cause]] of Object.entries(REFUSED))
		test(`${format} as ${name} is refused`, () => {
			const { status, stdout, stderr } = bash(command, { input: vary(clean) });

			assert.deepEqual([status, stdout], [1, ""]);
			assert.match(stderr, cause);
		});

	for (const other of ["perf", "bpftrace", "folded"].map((name) => [name, FORMATS[name]]))
		if (other[1].command !== command && command !== "collapse-generic")
			test(`${other[0]} given to ${command} (as ${format}) names the right tool`, () => {
				const { status, stdout, stderr } = bash(command, { input: capture(other[0], samples) });

				assert.deepEqual([status, stdout], [1, ""]);
				assert.ok(stderr.includes(other[1].command), stderr);
			});
}

for (const shape of Object.keys(EVERY_SHAPE))
	test(`${shape} is known by its content`, () => {
		const input = capture(shape, samples);
		const options = EVERY_SHAPE[shape].command.replace(/^\S+/, "");

		assert.equal(stdoutOf(`flamegraph --format folded ${options}`, { input }), folded(samples));
		for (const text of [input, HARMLESS["coloured lines"](input)])
			assert.equal(stdoutOf(`collapse-generic ${options}`, { input: text }), folded(samples));
	});
