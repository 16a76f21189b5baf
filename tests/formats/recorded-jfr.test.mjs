// What the JDK records is read as its own jfr reads it.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { bash, folderWith, stdoutOf } from "../support/shell.mjs";
import { folded, summed, weightOf } from "./folded.mjs";

const skip = bash("type java javac jfr").status !== 0 && "no JDK is installed";
const QUICKLY = "-XX:TieredStopAtLevel=1";

const nameOf = ({ method }) => `${method.type.name.replaceAll("/", ".").replace(/(\$\d+)?\+0x.*/, "")}.${method.name}`;

function stackOf({ stackTrace }) {
	const frames = stackTrace ? stackTrace.frames.map(nameOf) : ["[no stack]"];

	return [...frames, ...(stackTrace?.truncated ? ["[truncated]"] : [])].reverse().join(";");
}

const nanoseconds = ({ duration }) => Math.round(1e9 * parseFloat(duration.slice(2)));

test("the JDK's recording", { skip }, async (t) => {
	const cwd = folderWith(t);
	const env = { SOURCE: resolve("tests/formats/workloads/Recorded.java") };

	stdoutOf(`javac -J${QUICKLY} -d . "$SOURCE" && java ${QUICKLY} demo.Recorded a.jfr`, { cwd, env });

	const { events } = JSON.parse(stdoutOf(`jfr -J${QUICKLY} print --json --stack-depth 2048 a.jfr`, { cwd })).recording;
	const weighed = (type, weight) =>
		events.filter((event) => event.type === `jdk.${type}`).map(({ values }) => [stackOf(values), weight(values)]);

	await t.test("samples and allocations have the stacks and weights that jfr prints", () => {
		const running = weighed("ExecutionSample", () => 1);

		assert.deepEqual(folded("a.jfr", cwd), summed(running));
		assert.deepEqual(folded("--metric wall a.jfr", cwd), summed([...running, ...weighed("NativeMethodSample", () => 1)]));
		assert.deepEqual(
			folded("--metric alloc a.jfr", cwd),
			summed([
				...weighed("ObjectAllocationInNewTLAB", (event) => event.tlabSize),
				...weighed("ObjectAllocationOutsideTLAB", (event) => event.allocationSize),
			]),
		);
	});
	await t.test("locks and parks have its durations, but for rounding", () => {
		const ours = summed([...folded("--metric lock a.jfr", cwd), ...folded("--metric park a.jfr", cwd)]);
		const theirs = summed([...weighed("JavaMonitorEnter", nanoseconds), ...weighed("ThreadPark", nanoseconds)]);

		assert.deepEqual([...ours.keys()].sort(), [...theirs.keys()].sort());
		for (const [stack, weight] of theirs) assert.ok(Math.abs(ours.get(stack) - weight) < 100, stack);
	});
	await t.test("it shows what the program did", () => {
		const locks = folded("--by-thread --metric lock a.jfr", cwd);

		assert.ok(weightOf(folded("--metric alloc a.jfr", cwd), /Recorded\.allocate$/) >= 128 << 20);
		assert.ok(weightOf(locks, /^enterer;.*Recorded\.enter$/) > 50e6);
		assert.ok(weightOf(locks, /^acquirer;.*Recorded\.acquire;/) > 50e6);
		assert.equal(weightOf(locks, /^idler;.*park$/), 0);
	});
});
