// Judges profiles of workloads/shares.*, in which heavy() does three times the work of light().

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { stdoutOf } from "../support/shell.mjs";

export const workload = (suffix) => resolve(`tests/formats/workloads/shares.${suffix}`);

/** The stacks of a file, each as its frames and its weight. */
export const stacksOf = (file, cwd, options = "") =>
	stdoutOf(`flamegraph --format folded ${options} ${file}`, { cwd })
		.trimEnd()
		.split("\n")
		.map((line) => line.match(/(.*) (.*)/))
		.map(([, stack, weight]) => ({ frames: stack.split(";"), weight: Number(weight) }));

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** The weight of the stacks that hold a frame, or of all. */
export const weightUnder = (stacks, name) =>
	sum(stacks.filter(({ frames }) => !name || frames.includes(name)).map(({ weight }) => weight));

/** On a busy machine the sampler itself is kept waiting, so the bounds are wide. */
export function assertShares(stacks) {
	const [heavy, light] = ["heavy", "light"].map((name) => weightUnder(stacks, name));

	assert.ok(heavy > 1.2 * light && heavy < 8 * light, `heavy has ${heavy}, and light ${light}`);
}

/** The time from each of V8's samples to the next, where the clock never runs backwards. */
export function durationsOf(timeDeltas, end = 0) {
	let stated = 0;
	let now = -Infinity;
	const times = timeDeltas.map((delta) => (now = Math.max(now, (stated += delta))));

	return times.map((time, i) => (times[i + 1] ?? Math.max(end, time)) - time);
}
