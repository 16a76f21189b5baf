// Several inputs share one metric and one unit, in any order; labels choose and group their samples.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bash, folderWith, stdoutOf } from "../support/shell.mjs";
import { pprofFile } from "./pprof-file.mjs";

const pprof = (weights, preferred) =>
	pprofFile([{ stack: ["main"], values: Object.values(weights) }], { types: Object.keys(weights), preferred });

const speedscope = (unit, weight) =>
	JSON.stringify({
		shared: { frames: [{ name: "main" }] },
		profiles: [{ type: "sampled", name: "app", unit, startValue: 0, endValue: weight, samples: [[0]], weights: [weight] }],
	});

const perfSample = (event, period, { comm = "app", ids = "7/8", cpu = "001", leaf = "main" } = {}) =>
	`${comm} ${ids} [${cpu}] 1.000001: ${period} ${event}:\n\t${"11a5".padStart(16)} ${leaf}+0x1 (/app)\n\n`;

const FILES = {
	seconds: speedscope("seconds", 2),
	bytes: speedscope("bytes", 5),
	plain: "main 4\n",
	"default-map": "@[\n    main+1\n]: 3\n",
	"named-map": "@bytes[\n    main+1\n]: 4096\n",
	cpu: pprof({ "samples/count": 3, "cpu/nanoseconds": 3e9 }),
	pyroscope: pprof({ "process_cpu/milliseconds": 7 }),
	wall: pprof({ "wall/nanoseconds": 11 }),
	both: pprof({ "wall/nanoseconds": 13, "cpu/nanoseconds": 17 }),
	waits: pprof({ "delay/nanoseconds": 19, "samples/count": 1 }),
	freed: pprof({ "alloc_objects/count": 1, "alloc_space/bytes": 23, "inuse_objects/count": 0, "inuse_space/bytes": 0 }),
	held: pprof({ "alloc_objects/count": 1, "alloc_space/bytes": 31, "inuse_objects/count": 1, "inuse_space/bytes": 29 }),
	"copied-clock": pprof({ "cpu-clock:ppp/nanoseconds": 59 }),
	locks: pprof({ "lock/nanoseconds": 61, "cpu/nanoseconds": 67 }),
	empty: "",
	notes: "taken on the new host\nafter the upgrade\n",
	clock: perfSample("cpu-clock:u", 37),
	"faults-first": perfSample("page-faults", 41) + perfSample("cpu-clock", 43),
	"clock-first": perfSample("cpu-clock", 47) + perfSample("page-faults", 53),
};

test("a sum does not depend on the order of its files", (t) => {
	const cwd = folderWith(t, FILES);

	for (const [options, files, sum] of [
		["", "seconds cpu", 5e9],
		["--countname s", "seconds cpu plain", 9],
		["", "cpu pyroscope", 3007e6],
		["", "clock pyroscope", 7000037],
		["--metric cpu", "faults-first both", 60],
		["", "wall both", 24],
		["--metric samples", "cpu plain", 7],
		["", "freed", 23],
		["", "freed held", 29],
		["", "faults-first clock-first", 90],
		["", "clock copied-clock", 96],
		["--metric cpu", "copied-clock both", 76],
		["--metric cpu-clock:ppp", "copied-clock", 59],
		["", "cpu empty", 3e9],
	])
		for (const order of [files, files.split(" ").reverse().join(" ")])
			assert.equal(stdoutOf(`collapse-generic --no-comm ${options} ${order}`, { cwd }), `main ${sum}\n`, order);
});

test("what does not add up is refused, with the cause", (t) => {
	const cwd = folderWith(t, FILES);

	for (const [command, cause] of [
		["collapse-generic bytes plain seconds", /counts bytes, but/],
		["collapse-generic --countname ns bytes seconds", /do not add up/],
		["collapse-generic --countname bytes cpu", /counts nanoseconds, which --countname cannot convert/],
		["collapse-generic default-map named-map", /no metric in common/],
		["collapse-generic plain cpu", /the counts of plain have no unit/],
		["collapse-generic wall pyroscope", /no metric in common/],
		["collapse-generic waits seconds", /do not add up/],
		["collapse-generic --metric cpu both wall", /wall has no metric 'cpu'/],
		["collapse-generic --metric lock locks seconds", /seconds has no metric 'lock'/],
		["collapse-generic cpu notes", /no .* found in notes/],
		["flamegraph notes cpu", /no .* found in notes/],
		["difffolded --report text wall pyroscope", /no metric in common/],
	]) {
		const result = bash(command, { cwd });

		assert.deepEqual([result.status, result.stdout], [1, ""], command);
		assert.match(result.stderr, cause);
	}
});

test("an empty file among others is named, and so is input that --state cannot sift", (t) => {
	const cwd = folderWith(t, { ...FILES, states: pprofFile([{ stack: ["main"], labels: { state: "BLOCKED" } }]) });

	assert.match(bash("collapse-generic cpu empty", { cwd }).stderr, /empty is empty/);
	assert.match(bash("collapse-generic --state blocked states plain", { cwd }).stderr, /keeps all of the input that tells no states/);
	assert.equal(bash("collapse-generic --state blocked states", { cwd }).stderr, "");
});

test("the sides of a difference share the metric and the unit, unless shares are compared", (t) => {
	const cwd = folderWith(t, FILES);

	assert.equal(stdoutOf("difffolded seconds cpu", { cwd }), "main 2000000000 3000000000\n");
	assert.equal(stdoutOf("difffolded both wall", { cwd }), "main 13 11\n");
	assert.equal(stdoutOf("difffolded faults-first clock-first", { cwd }), "app;main 43 47\n");
	assert.equal(stdoutOf("difffolded -n bytes wall", { cwd }), "main 11 11\n");
	assert.equal(JSON.parse(stdoutOf("difffolded --report json seconds cpu", { cwd })).unit, "ns");
});

test("labels", async (t) => {
	const cwd = folderWith(t, {
		perf:
			perfSample("cycles", 1, { comm: "io", cpu: "000" }) +
			perfSample("cycles", 2, { comm: "io", leaf: "read" }) +
			perfSample("cycles", 4, { ids: "9/9" }),
		tagged: pprofFile([
			{ stack: ["main"], values: [1], labels: { route: "/a;b", "thread name": "io" } },
			{ stack: ["main"], values: [2], labels: { route: "/c", size: 64 } },
			{ stack: ["main"], values: [4] },
		]),
		plain: "main 8\n",
	});
	const fold = (options) => stdoutOf(`collapse-generic ${options}`, { cwd });

	await t.test("perf's are its thread, process and CPU", () => {
		assert.equal(fold("--where cpu=^1$ --where thread=io perf"), "io;read 2\n");
		assert.equal(fold("--no-comm --group-by process --group-by cpu perf"), "7;0;main 1\n7;1;read 2\n9;1;main 4\n");
		assert.equal(fold("--group-by thread perf"), fold("perf"));
	});
	await t.test("they reach pprof, CPU 0 too", () => {
		stdoutOf("flamegraph perf -o perf.pb", { cwd });
		assert.equal(fold("--where cpu=0 perf.pb"), "io;main 1\n");
	});
	await t.test("weight without the label is dropped by --where, and kept by --group-by", () => {
		assert.equal(fold("--where route=. tagged plain"), "main 3\n");
		assert.equal(fold("--group-by route tagged plain"), "/a:b;main 1\n/c;main 2\n[no route];main 12\n");
		assert.equal(fold("--where size=64 tagged"), "main 2\n");
		assert.equal(fold("--where thread=io tagged"), "main 1\n");
	});
	await t.test("both sides of a difference have them", () => {
		assert.equal(stdoutOf("difffolded --where route=c --group-by size tagged tagged", { cwd }), "64;main 2 2\n");
	});
	await t.test("a key that no sample has is an error that lists the keys", () => {
		for (const option of ["--where rout=a", "--group-by rout"]) {
			const result = bash(`collapse-generic ${option} tagged`, { cwd });

			assert.equal(result.status, 1);
			assert.match(result.stderr, /no sample has the label 'rout'; the input has 'route', 'size', 'thread name'/);
		}
	});
});
