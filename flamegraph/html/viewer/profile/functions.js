// Weights by function or by line, wherever in the tree it was called.

import { newColumns } from "../base/weight.js";
import { ROOT_NAME } from "./names.js";
/** @import { Columns } from "../base/weight.js" */
/** @import { Shape } from "./decode.js" */
/** @import { Profile } from "./profile.js" */

/** @typedef {"self" | "total"} Measure */
/** @typedef {Record<Measure, Columns>} Functions */

/**
 * Self and total weight for each key. A recursive call is already in its caller's total.
 * @param {Profile} profile
 * @param {Int32Array} keys  one for each node, such as its name
 * @param {number} count  of possible keys
 * @returns {Functions}
 */
export function weighBy({ nodes, sides, zero }, keys, count) {
	const weights = { self: newColumns(count, zero), total: newColumns(count, zero) };
	const { end } = nodes;

	for (const side of sides) {
		const [self, total] = [weights.self[side], weights.total[side]];
		const [nodeSelf, nodeTotal] = [nodes.self[side], nodes.total[side]];
		const countedUntil = new Int32Array(count);

		for (let node = 1; node < keys.length; node++) {
			self[keys[node]] += nodeSelf[node];
			if (node < countedUntil[keys[node]]) continue;
			total[keys[node]] += nodeTotal[node];
			countedUntil[keys[node]] = end[node];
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

/**
 * For each node, how many frames lead to it from the outermost flagged one, or 0.
 * @param {Shape} shape
 * @param {Uint8Array} flags  1 for some names
 */
export function reachFrom({ name, parent }, flags) {
	const reach = new Int32Array(name.length);
	for (let node = 1; node < name.length; node++) {
		const above = reach[parent[node]];
		reach[node] = above > 0 ? above + 1 : flags[name[node]];
	}
	return reach;
}

/**
 * The nodes from the root, which is left out, to this one.
 * @param {Shape} shape
 * @param {number} last
 */
export function pathTo({ parent }, last) {
	const path = [];
	for (let node = last; node > 0; node = parent[node]) path.push(node);
	return path.reverse();
}
