// Reads what node's own profilers write of a program whose shares are known.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, stdoutOf } from "../support/shell.mjs";
import { assertShares, durationsOf, stacksOf, sum, weightUnder, workload } from "./shares.mjs";

function profiled(t, options) {
	const cwd = folderWith(t);

	stdoutOf(`node ${options} <"$JS"`, { cwd, env: { JS: workload("js") } });
	return { cwd, json: JSON.parse(readFileSync(join(cwd, "out"), "utf8")) };
}

test("a .cpuprofile gives each function the time from its samples to the next", (t) => {
	const { cwd, json } = profiled(t, "--cpu-prof --cpu-prof-name=out");
	const stacks = stacksOf("out", cwd);
	const durations = durationsOf(json.timeDeltas, json.endTime - json.startTime);
	const nameOf = new Map(json.nodes.map(({ id, callFrame }) => [id, callFrame.functionName]));
	const inSpin = stacks.filter(({ frames }) => frames.at(-1) === "spin");

	assertShares(stacks);
	assert.equal(weightUnder(stacks), sum(durations));
	assert.equal(weightUnder(inSpin), sum(durations.filter((_, i) => nameOf.get(json.samples[i]) === "spin")));
	assert.deepEqual(inSpin.map(({ frames }) => frames.at(-2)), ["heavy", "light"]);

	stdoutOf("flamegraph out -o out.speedscope.json", { cwd });
	assert.deepEqual(stacksOf("out.speedscope.json", cwd), stacks);
	assert.match(readFileSync(join(cwd, "out.speedscope.json"), "utf8"), /"heavy","file":"\[stdin\]","line":6}/);
});

test("a .heapprofile gives each function the bytes that it holds", (t) => {
	const { cwd, json } = profiled(t, "--heap-prof --heap-prof-interval=4096 --heap-prof-name=out");
	const stacks = stacksOf("out", cwd);
	const bytesOf = (node) => node.selfSize + sum(node.children.map(bytesOf));

	assertShares(stacks);
	assert.equal(weightUnder(stacks), bytesOf(json.head));
	assert.ok(Math.abs(weightUnder(stacks, "heavy") / (300 * 2000 * 8) - 1) < 0.25);
});

test("a trace of node gives its events their durations, in their threads", (t) => {
	const { cwd, json } = profiled(t, "--trace-event-categories v8 --trace-event-file-pattern out");
	const stacks = stacksOf("out", cwd, "--by-thread");
	const scavenges = json.traceEvents.filter(({ ph, name }) => ph === "X" && name === "V8.GCScavenger");

	assert.ok(scavenges.length > 0);
	assert.equal(weightUnder(stacks, "V8.GCScavenger"), sum(scavenges.map(({ dur }) => dur)));
	assert.ok(stacks.some(({ frames }) => frames[0] === "JavaScriptMainThread"));
});
