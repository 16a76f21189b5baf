// Lines and instructions, by page faults, whose number for each line of lines.c is known.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

import { builtWithout } from "../support/shell.mjs";
import { WORKLOADS, cannotRecord, compile, folder, noElfutils, output, record, run, shell } from "./support.mjs";

const FAULTS = ["-e", "page-faults:u", "-c", "1"];
const skip = cannotRecord(...FAULTS);
const noCapstone = builtWithout("CAPSTONE");
const SOURCE = readFileSync(join(WORKLOADS, "lines.c"), "utf8").split("\n");
const lineOf = (text) => SOURCE.findIndex((line) => line.includes(text)) + 1;
const [OWN, INLINES, CALLS, LAST] = ["own 100", "touch_inlined(200)", "touch_called(300)", "own 1 "].map(lineOf);

const annotate = (pattern, ...words) => output("flamegraph", ["--annotate", pattern, ...words]);

/** Each line that has weight, as [number, self, total]. */
const weighed = (text) =>
	[...text.matchAll(/^ *(\d+) +[\d.]+% +(\d+) +[\d.]+% +(\d+)\b/gm)].map((m) => [m[3], m[1], m[2]].map(Number));

const UNWOUND = [
	[OWN, 100, 100],
	[INLINES, 0, 200],
	[CALLS, 0, 300],
	[LAST, 1, 1],
];

if (!skip) {
	compile("lines.c", "lines", "-O1");
	record("fp.data", [...FAULTS, "-g"], ["./lines"]);
	record("dwarf.data", [...FAULTS, "--call-graph", "dwarf,256"], ["./lines"]);
}

test("an inlined call counts on the line that makes it", { skip }, () => {
	const text = annotate("^work$", "fp.data");

	assert.deepEqual(weighed(text).slice(0, 2), [
		[OWN, 100, 100],
		[INLINES, 200, 200],
	]);
	assert.match(text, /^ +\d+ {2}static .* work\(void\)$[^]*% +\d+ +touch_inlined\(200\);$[^]* \}\n$/m);
	assert.doesNotMatch(text, /secret|interrupt/);
	assert.deepEqual(weighed(annotate("^main$", "fp.data"))[0].slice(0, 2), [lineOf("work();"), 0]);
});

test("where inlined calls are frames, each has its own lines", { skip }, () => {
	assert.deepEqual(weighed(annotate("^work$", "dwarf.data")), UNWOUND);
	for (const words of [["dwarf.data"], ["--inline", "fp.data"]])
		assert.deepEqual(weighed(annotate("touch_inlined", ...words)), [[lineOf("/* inlined"), 200, 200]]);
});

test("record's pprof and speedscope files have the lines, with no flag", { skip }, () => {
	output("record", ["-e", "page-faults", "-o", "own.pb.gz", "-o", "own.speedscope.json", "--", "./lines"]);
	for (const file of ["own.pb.gz", "own.speedscope.json"])
		assert.deepEqual(weighed(annotate("^work$", file)), UNWOUND);
});

test("a source outside the working folder is read only if a binary here names it", { skip }, () => {
	shell("flamegraph dwarf.data -o copy.pb.gz; flamegraph dwarf.data -o copy.speedscope.json");
	assert.match(annotate("^work$", "copy.pb.gz"), /own 100/);
	assert.match(annotate("^work$", "copy.speedscope.json"), /is outside the working folder/);

	// A binary vouches for no other file than its own. The forged name is as long as the true one.
	const copy = gunzipSync(readFileSync(join(folder, "copy.pb.gz"))).toString("latin1");
	const forged = copy.replace("workloads/lines.c", "workloads//busy.c");

	writeFileSync(join(folder, "forged.pb"), forged, "latin1");
	assert.match(annotate("^work$", "forged.pb"), /busy.c is outside the working folder/);
});

test("a source that has moved, or changed since the build", { skip }, () => {
	shell(`mkdir -p old/src; cp '${WORKLOADS}/lines.c' old/src; cd old; gcc -O1 -g src/lines.c -o ../moved`);
	record("moved.data", FAULTS, ["./moved"]);
	shell("mv old new");

	const missing = annotate("^work$", "moved.data");

	assert.match(missing, /old\/src\/lines.c was not found; see --source-dir/);
	assert.deepEqual(weighed(missing)[0], [OWN, 100, 100]);
	assert.match(annotate("^work$", "moved.data", "--source-dir", "new"), /^work in .*\/new\/src\/lines.c$[^]*own 100/m);
	shell("touch new/src/lines.c");

	const changed = annotate("^work$", "moved.data", "--source-dir", "new");

	assert.match(changed, /lines.c is newer than the binary/);
	assert.doesNotMatch(changed, /own 100/);
	assert.deepEqual(weighed(changed), weighed(missing));
});

test("a page has source only under --source, and then only of sampled functions", { skip }, () => {
	const plain = output("flamegraph", ["--html", "dwarf.data"]);
	const { stdout, stderr } = run("flamegraph", ["--html", "--source", "dwarf.data"]);
	const element = /<script id="source".*\n/;

	assert.doesNotMatch(plain, /own 100/);
	assert.match(element.exec(stdout)[0], /own 100/);
	assert.doesNotMatch(stdout, /a secret|#include/);
	assert.equal(stdout.replace(element, ""), plain);
	assert.match(stderr, /the page holds lines of '.*workloads\/lines.c'/);
	assert.equal(run("flamegraph", ["--html", "--asm", "dwarf.data"]).status, 2);
});

test("--asm weighs instructions, also without debug information", { skip: skip || noCapstone }, () => {
	const store = process.arch === "x64" ? "movb" : "strb";

	assert.match(annotate("^work$", "--asm", "fp.data"), new RegExp(`^ *200 .*% +${INLINES} +\\w+ +${store} `, "m"));
	assert.match(annotate("^work$", "--asm", "dwarf.data"), /^ +0 .* 300 .*(callq?|bl) .*<touch_called>$/m);
	compile("lines.c", "bare", "-O1", "-g0");
	record("bare.data", FAULTS, ["./bare"]);
	assert.match(run("flamegraph", ["--annotate", "^work$", "bare.data"]).stderr, /no lines for 'work'/);
	assert.match(annotate("^work$", "--asm", "bare.data"), new RegExp(`^ *200 .*% +\\w+ +${store} `, "m"));
});

test("--asm reads arm64 on any host, and warns of a timer's skid", { skip: noElfutils || noCapstone }, () => {
	const root = fileURLToPath(new URL("arm64", import.meta.url));
	const text = annotate("^(outer|leaf)$", "--asm", "--symfs", root, join(root, "fp.data.gz"));

	assert.match(text, / 70.00% +33 +4002b0 +bl +#0x400230 <middle>$/m);
	assert.match(text, / 55.00% +15 +400208 +ldr /);
	assert.match(text, /a sample may belong to the instruction before/);
});
