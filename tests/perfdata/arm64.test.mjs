// Recordings from arm64 are read directly on any host. These were made by Debian 12's perf 6.1 and
// kernel under qemu-system-aarch64, on a CPU that signs return addresses:
//
//	gcc -O2 -g -static -nostdlib -mbranch-protection=pac-ret [-fomit-frame-pointer] bare.c
//	perf record -e cpu-clock:u -c 3000000 -g /app/bare
//	perf record -e cpu-clock:u -c 3000000 --call-graph dwarf,1024 /app/lean

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { compile, direct, folder, noElfutils as skip, run } from "./support.mjs";
import * as w from "./writer.mjs";

const ROOT = fileURLToPath(new URL("arm64", import.meta.url));
const fold = (name) => direct(join(ROOT, name), ["--symfs", ROOT, "--samples"]).split("\n").slice(0, -1);

test("with frame pointers, a leaf's caller comes from the link register", { skip }, () => {
	assert.deepEqual(fold("fp.data.gz"), [
		"bare;_start;outer;leaf 6",
		"bare;_start;outer;middle 3",
		"bare;_start;outer;middle;middle 4",
		"bare;_start;outer;middle;middle;middle 2",
		"bare;_start;outer;middle;middle;middle;leaf 5",
	]);
});

test("DWARF is unwound through signed return addresses", { skip }, () => {
	assert.deepEqual(fold("dwarf.data.gz"), [
		"lean;_start;outer;leaf;stir 3",
		"lean;_start;outer;middle 2",
		"lean;_start;outer;middle;middle 4",
		"lean;_start;outer;middle;middle;middle 4",
		"lean;_start;outer;middle;middle;middle;leaf;stir 7",
	]);
});

test("without the program, the cure is named", { skip }, () => {
	const { status, stdout, stderr } = run("collapse-perf", ["--samples", join(ROOT, "dwarf.data.gz")]);

	assert.deepEqual([status, stdout], [0, "lean;[lean] 20\n"]);
	assert.match(stderr, /'\/app\/lean' was not found.*--symfs/);
});

test("a file for another machine lends no names", { skip }, () => {
	compile("plugin.c", "local.so", "-shared", "-fPIC", "-DWORK=work");

	const named = (machine) => {
		const chain = Array.from({ length: 512 }, (_, i) => 16 * i);
		const records = [w.mmap(join(folder, "local.so"), 0, 1 << 20), w.sample(chain)];

		writeFileSync(join(folder, "other.data"), w.fileLayout(records, { features: { [w.FEATURE.arch]: w.string(machine) } }));
		return direct("other.data").includes(";work;");
	};

	assert.deepEqual([named("x86_64"), named("aarch64")], [process.arch === "x64", process.arch === "arm64"]);
});
