// Weights by function, wherever in the tree it was called.

import { ROOT_NAME } from "./names.js";
import { newColumns } from "./weight.js";
/** @import { Profile } from "./decode.js" */

/** @typedef {ReturnType<typeof weighFunctions>} Functions */

/**
 * Self and total weight for each name. A recursive call is already in its caller's total.
 * @param {Profile} profile
 */
export function weighFunctions({ nodes, names, sides, zero }) {
	const weights = { self: newColumns(names.count, zero), total: newColumns(names.count, zero) };
	const { name, end } = nodes;

	for (const side of sides) {
		const [self, total] = [weights.self[side], weights.total[side]];
		const [nodeSelf, nodeTotal] = [nodes.self[side], nodes.total[side]];
		const countedUntil = new Int32Array(names.count);

		for (let node = 1; node < name.length; node++) {
			self[name[node]] += nodeSelf[node];
			if (node < countedUntil[name[node]]) continue;
			total[name[node]] += nodeTotal[node];
			countedUntil[name[node]] = end[node];
		}
	}
	return weights;
}

/**
 * The nodes of that name, but for those that another of them called.
 * @param {Profile} profile
 * @param {number} name
 */
export function outermostCalls({ nodes }, name) {
	if (name === ROOT_NAME) return [0];
	const calls = [];
	for (let at = nodes.name.indexOf(name); at > 0; at = nodes.name.indexOf(name, nodes.end[at]))
		calls.push(at);
	return calls;
}
