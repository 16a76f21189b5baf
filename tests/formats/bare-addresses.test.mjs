// The profiles whose addresses are named from the binaries: jemalloc's, gperftools' and samply's.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { bash, builtWithout, folderWith, stdoutOf } from "../support/shell.mjs";
import { lacking, workload } from "./stuck.mjs";

const library = (name) => stdoutOf(`gcc -print-file-name=${name}`).trim();
const without = (name) => !existsSync(library(name)) && `${name} is not installed`;
const skip = builtWithout("ELFUTILS");
const FOLD = "collapse-generic --root-at '^main$'";

/** Builds the workload as ./heap, and returns a way to run commands beside it. */
function built(t, flags = "") {
	const options = { cwd: folderWith(t), env: { DEBUGINFOD_URLS: "" } };

	stdoutOf(`gcc -g -O1 -fno-omit-frame-pointer ${flags} -o heap '${workload("heap.c")}'`, options);
	return { run: (command) => stdoutOf(command, options), attempt: (command) => bash(command, options) };
}

const weightWith = (folded, name) =>
	folded
		.split("\n")
		.filter((line) => line.includes(name))
		.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);

test("jemalloc's heap", { skip: skip || without("libjemalloc.so.2") || lacking("jeprof") }, (t) => {
	const { run } = built(t);

	run("MALLOC_CONF=prof:true,prof_final:true,prof_accum:true LD_PRELOAD=libjemalloc.so.2 ./heap");
	for (const metric of ["inuse_space", "alloc_objects"]) {
		const ours = run(`${FOLD} --metric ${metric} *.heap`);
		const theirs = run(`jeprof --collapsed --${metric} heap *.heap`);

		for (const name of ["small", "large", "freed"])
			assert.equal(weightWith(ours, `;${name}`), weightWith(theirs, `;${name}`), `${metric} ${name}`);
	}
	assert.match(run(`${FOLD} *.heap`), /^main;large \d+\nmain;small;inlined \d+\n$/);
});

test("gperftools' heap", { skip: skip || without("libtcmalloc.so.4") }, (t) => {
	const { run, attempt } = built(t, "-no-pie");
	const expected = "main;large 20971520\nmain;small;inlined 10000000\n";

	run("HEAPPROFILE=out LD_PRELOAD=libtcmalloc.so.4 ./heap");
	assert.equal(run(`${FOLD} *.heap`), expected);
	assert.match(run("flamegraph --format speedscope *.heap"), /"inlined", ?"file": ?"[^"]*heap\.c", ?"line": ?11\b/);

	run('mkdir -p "copies$PWD" && mv heap "copies$PWD"');
	assert.match(attempt(`${FOLD} *.heap`).stderr, /heap' was not found/);

	const { stdout, stderr } = attempt(`${FOLD} --symfs copies *.heap`);

	assert.equal(stdout, expected);
	assert.doesNotMatch(stderr, /no effect/);

	// A file that is newer, or laid out otherwise, lends no names.
	for (const replace of ['cp "copies$PWD/heap" .', "cp /bin/bash heap && touch -d 2001-01-01 heap"]) {
		const { stdout: unnamed, stderr: why } = attempt(`${replace} && collapse-generic *.heap`);

		assert.match(unnamed, /;\[heap\];\[heap\] 30971520$/m);
		assert.match(why, /heap' is not the build that was profiled/);
	}
});

test("gperftools' CPU profile", { skip: skip || without("libprofiler.so.0") }, (t) => {
	const { run } = built(t);
	const told = run("CPUPROFILE=out CPUPROFILE_FREQUENCY=1000 LD_PRELOAD=libprofiler.so.0 ./heap spin 2>&1");
	const samples = Number(/bytes = (\d+)/.exec(told)[1]);

	assert.equal(weightWith(run("collapse-generic out"), " "), samples);
	assert.equal(weightWith(run("collapse-generic --metric cpu out"), " "), samples * 1000);
	assert.match(run(`${FOLD} out`), /^main;spin \d+$/m);
});

for (const flags of ["-pie", "-no-pie"])
	test(`the Firefox Profiler's addresses, in a program linked with ${flags}`, { skip }, (t) => {
		const { run, attempt } = built(t, `${flags} -Wl,--build-id`);
		const base = Number(run("readelf -lW heap | awk '$1 == \"LOAD\" { print $3; exit }'"));
		const [main, spin] = ["main", "spin"].map(
			(name) => Number(`0x${run(`nm heap | awk '$3 == "${name}" { print $1 }'`).trim()}`) - base,
		);
		const lib = { path: "heap", codeId: run("readelf -n heap | awk '/Build ID/ { print $3 }'").trim() };
		const processed = {
			meta: { preprocessedProfileVersion: 49 },
			libs: [lib],
			threads: [
				{
					samples: { stack: [1] },
					stackTable: { frame: [0, 1], prefix: [null, 0] },
					frameTable: { func: [0, 0], address: [main, spin] },
					funcTable: { name: [0], resource: [0] },
					resourceTable: { lib: [0] },
					stringArray: ["0x1"],
				},
			],
		};
		// A caller's address lies after its call, but a leaf's may be its function's first.
		const gecko = {
			meta: { stackwalk: 1 },
			libs: [{ ...lib, start: 0x10000, end: 0x20000 }],
			threads: [
				{
					samples: { schema: { stack: 0 }, data: [[1]] },
					stackTable: { schema: { frame: 0, prefix: 1 }, data: [[0], [1, 0]] },
					frameTable: { schema: { location: 0 }, data: [[0], [1]] },
					stringTable: [main + 1, spin].map((address) => `0x${(0x10000 + address).toString(16)}`),
				},
			],
		};
		const fold = (profile) => attempt(`collapse-generic <<<'${JSON.stringify(profile)}'`);

		assert.deepEqual([fold(processed).stdout, fold(gecko).stdout], ["main;spin 1\n", "main;spin 1\n"]);
		lib.codeId = "00".repeat(19) + "01";
		assert.equal(fold(processed).stdout, "[heap];[heap] 1\n");
	});
