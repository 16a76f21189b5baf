// Which function a report names, on runs with 1% noise.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pprofFile } from "../formats/pprof-file.mjs";
import { folderWith, stdoutOf } from "../support/shell.mjs";
import { dice, judge } from "./simulate.mjs";

/** Each stack has its samples before and after. `scale` multiplies those after. */
function writeRuns(t, stacks, scale = 1) {
	const folder = folderWith(t);
	const { normal, poisson } = dice(7);

	["before", "after"].forEach((name, side) => {
		mkdirSync(join(folder, name));
		for (let run = 0; run < 5; run++) {
			const lines = Object.entries(stacks)
				.map(([stack, means]) => [stack, means[side] * (side ? scale : 1)])
				.map(([stack, mean]) => [stack, poisson(mean * (1 + 0.01 * normal()))])
				.filter(([, count]) => count);

			writeFileSync(join(folder, name, `${run}`), lines.map((l) => `${l.join(" ")}\n`).join(""));
		}
	});
	return folder;
}

const named = ({ changes }) => changes.map((c) => `${c.function} ${c.weight} ${c.part_of ?? ""}`.trim());
const callers = ({ changes }) => changes.filter((c) => c.weight === "total").map((c) => c.function);
const rest = { "app;main;idle": [60000, 60000] };
const many = (count, stack, means) =>
	Object.fromEntries(Array.from({ length: count }, (_, i) => [`${stack}${i}`, means]));

test("a slower function is named, and none of its callers", (t) => {
	const report = judge(writeRuns(t, { ...rest, "app;main;a;b": [50, 50], "app;main;a;b;f": [8000, 12000] }));

	assert.deepEqual(named(report), ["f self"]);
	assert.deepEqual(report.changes[0].path, ["app", "main", "a", "b", "f"]);
});

test("a function that does more of everything comes before its callees", (t) => {
	const report = judge(writeRuns(t, { ...rest, ...many(3, "app;main;wrap;handle;step", [4000, 6000]) }));

	assert.equal(named(report)[0], "handle total");
	assert.deepEqual(named(report).slice(1).sort(), [0, 1, 2].map((i) => `step${i} self handle`));
});

test("a callee that is only called more often is laid to that caller", (t) => {
	const stacks = { "app;main;parse;copy": [3000, 9000], "app;main;parse": [500, 500] };
	const report = judge(writeRuns(t, { ...rest, ...stacks, "app;main;send;copy": [20000, 20000] }));

	assert.deepEqual(named(report), ["parse total", "copy self parse"]);
	assert.deepEqual(report.changes[1].path, ["app", "main", "parse", "copy"]);
});

test("a callee that is slower for every caller is named itself", (t) => {
	const stacks = { "app;main;parse;copy": [3000, 4500], "app;main;send;copy": [9000, 13500] };
	const report = judge(writeRuns(t, { ...rest, ...stacks }));

	assert.deepEqual(named(report), ["copy self"]);
	assert.equal(report.changes[0].path.at(-2), "send");
	assert.ok(Math.abs(report.changes[0].by_path - 75) < 5);
});

test("start-up code is not blamed for what lies under it, though cut stacks make it lighter", (t) => {
	const whole = many(300, "app;_start;start_main;main;step", [60, 78]);
	const report = judge(writeRuns(t, { ...whole, ...many(20, "app;main;step", [60, 78]) }));

	assert.deepEqual(callers(report), ["main"]);
});

test("nor is it where main has no name", (t) => {
	const report = judge(writeRuns(t, { ...many(300, "app;[app];start_main;[app];step", [60, 78]), "app;[app];x": [50, 50] }));

	assert.deepEqual(callers(report), ["[app]"]);
});

test("growth that no one callee shows is found in their caller", (t) => {
	const report = judge(writeRuns(t, { ...rest, ...many(1000, "app;main;gc;scan", [5, 8]) }));

	assert.deepEqual(named(report), ["gc total"]);
	assert.ok(report.fails);
});

test("changes within the limit fail where they add up past it", (t) => {
	const fresh = many(2, "app;main;load;fresh", [0, 1400]);
	const stacks = { ...rest, ...fresh, "app;main;load": [9000, 9000], "app;main;old": [3000, 0] };
	const report = judge(writeRuns(t, stacks));

	assert.deepEqual(report.changes.filter((c) => c.fails).map((c) => c.function), ["load"]);
});

test("what fails comes before a larger gain, and recursion counts once", (t) => {
	const stacks = { "app;main;f;f;f": [5000, 9000], "app;main;g": [30000, 10000] };
	const report = judge(writeRuns(t, { ...rest, ...stacks }));

	assert.deepEqual(named(report), ["f self", "g self"]);
	assert.ok(Math.abs(report.changes[0].after - 9000) < 200);
	assert.ok(report.fails && !report.whole.fails);
});

test("longer runs fail as a whole, but not as shares", (t) => {
	const folder = writeRuns(t, many(10, "app;main;f", [5000, 5000]), 1.5);

	assert.ok(judge(folder).whole.fails);
	assert.equal(named(judge(folder))[0], "main total");
	assert.deepEqual(named(judge(folder, ["-n"])), []);
});

test("rows that each hold several samples do not widen the interval", (t) => {
	const file = (run) => pprofFile(
		Array.from({ length: 200 }, (_, i) => ({
			stack: ["main", { lines: [i < 100 + run ? "f" : "g"], address: i }],
			values: [i % 3 ? 1 : 2, i % 3 ? 1e7 : 2e7],
		})),
		{ types: ["samples/count", "cpu/nanoseconds"] },
	);
	const folder = folderWith(t, { before: file(0), after: file(60) });
	const report = (metric) => stdoutOf(`difffolded --report text --metric ${metric} before after | grep '% to '`, { cwd: folder });

	assert.equal(report("cpu"), report("samples"));
});

test("a function that one run alone has is no change", (t) => {
	const folder = writeRuns(t, { ...rest, "app;main;f": [8000, 8000] });

	stdoutOf("echo 'app;main;compact 30000' >>after/2", { cwd: folder });
	assert.deepEqual(named(judge(folder)), []);
});

test("a long report fits a comment, and is the same on any number of threads", (t) => {
	const path = Array.from({ length: 9 }, (_, i) => `${i}${"|`".repeat(500)}`).join(";");
	const cwd = writeRuns(t, many(150, `${path};${"|".repeat(999)}`, [1000, 3000]));
	const report = (threads) =>
		stdoutOf(`difffolded --report markdown --threads ${threads} before after`, {
			cwd,
			env: { FLAMEKIT_CHUNK_SIZE: "20000" },
		});

	assert.ok(report(1).length < 65536);
	assert.match(report(1), /131 smaller changes are left out/);
	assert.equal(report(4), report(1));
});
