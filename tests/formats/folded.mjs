// Folded stacks as a Map, to compare ours with an oracle's.

import { stdoutOf } from "../support/shell.mjs";

/** Sums pairs of a stack and a weight, leaving out those of no weight. */
export function summed(pairs) {
	const sums = new Map();

	for (const [stack, weight] of pairs) if (weight) sums.set(stack, (sums.get(stack) ?? 0) + weight);
	return sums;
}

export const folded = (operands, cwd) =>
	summed(
		[...stdoutOf(`flamegraph --format folded ${operands}`, { cwd }).matchAll(/^(.*) (\d+)$/gm)].map(
			([, stack, weight]) => [stack, Number(weight)],
		),
	);

export const weightOf = (stacks, pattern) =>
	[...stacks].reduce((sum, [stack, weight]) => sum + (pattern.test(stack) ? weight : 0), 0);
