// Compression and UTF-16 change nothing, and damage to them is named.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { bash, builtWithout, stdoutOf } from "../support/shell.mjs";

// Longer than any buffer, packed too, with characters of one to four bytes at every offset.
const TEXT = Array.from({ length: 20000 }, (_, i) => `é${"→😀".repeat(i % 4)};f${Math.sin(i)} 1\n`).join("");
const SMALL = "main;work 3\n";

const through = (command) => (input) => execFileSync("sh", ["-c", command], { input, maxBuffer: 1 << 26 });
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

const WRAPPINGS = {
	zstd: { pack: through("zstd"), skip: builtWithout("ZSTD"), isChecked: true },
	"zstd by pzstd": { pack: through("pzstd -q"), skip: builtWithout("ZSTD"), isChecked: true },
	xz: { pack: through("xz -1"), skip: builtWithout("LZMA"), isChecked: true },
	"gzip in gzip": { pack: through("gzip | gzip"), isChecked: true },
	"UTF-16": { pack: utf16 },
	"UTF-16 with the high byte first": { pack: (text) => utf16(text).swap16() },
	"UTF-16 in gzip": { pack: (text) => through("gzip")(utf16(text)), isChecked: true },
};

function assertRefused(input, cause, command = "collapse-generic") {
	const { status, stdout, stderr } = bash(command, { input });

	assert.deepEqual([status, stdout], [1, ""]);
	assert.match(stderr, cause);
}

for (const [name, { pack, skip, isChecked }] of Object.entries(WRAPPINGS))
	test(name, { skip }, () => {
		for (const text of [SMALL, TEXT]) {
			const packed = pack(text);

			assert.equal(
				stdoutOf("collapse-generic", { input: Buffer.concat([packed, packed]) }),
				stdoutOf("collapse-generic", { input: text + text }),
			);
			assertRefused(packed.subarray(0, -3), /data is cut short/);
			packed[packed.length - 2] ^= 1;
			if (isChecked) assertRefused(packed, /data is corrupt/);
		}
	});

test("half of a surrogate pair is refused", () => {
	assertRefused(utf16("a\udc00b 1\n"), /UTF-16 data is corrupt/);
});

test("a window past the limit is refused", { skip: builtWithout("ZSTD") }, () => {
	assertRefused(through("zstd --long=28")(SMALL), /window past the limit of 128 MiB/);
});

test("the limit of growth holds for zstd too", { skip: builtWithout("ZSTD") }, () => {
	const spaced = `{ printf '[{"ph":"X","ts":0,"dur":1}'; yes "$(printf %4000s ',{}')" | head -n 40000; } | zstd -1`;

	assertRefused(through(spaced)(""), /zstd data grows past the limit.*zstdcat/);
});

test("the hole at the start of a truncated log is named, with a cure that works", () => {
	const input = "\0".repeat(5000) + SMALL;

	assertRefused(input, /starts with NUL bytes.* tr -d '\\0'/);
	assert.equal(stdoutOf("tr -d '\\0' | collapse-generic", { input }), SMALL);
});
