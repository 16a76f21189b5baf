// Lays samples side by side in the order of time, for a flame chart.

/** @import { Shape } from "./decode.js" */
/** @import { Samples, Span, Thread } from "./samples.js" */

/** More would take seconds and gigabytes, to draw what no screen can tell apart. */
export const LONGEST_CHART = 300000;

/**
 * The samples of a span by time, or null if they are too many.
 * @param {Samples} samples
 * @param {Thread[]} threads
 * @param {Span} span
 * @param {Uint8Array} kept  1 for each stack that counts
 */
export function samplesInOrder(samples, threads, span, kept) {
	const order = [];

	for (const thread of threads) {
		const [first, end] = samples.within(thread, span);
		for (let i = first; i < end; i++)
			if (kept[samples.stack[i]] && order.push(i) > LONGEST_CHART) return null;
	}
	return order.sort((a, b) => samples.time[a] - samples.time[b]);
}

/**
 * A tree with a stack for each of these leaves, in which only neighbours share nodes.
 * @param {Shape} shape
 * @param {Int32Array} leaves  nodes of that shape
 * @returns {Shape}
 */
export function unroll(shape, leaves) {
	const [origins, parent, end, firstStack] = [[0], [0], [0], [0]];
	/** @type {(node: number, leaf: number) => boolean} */
	const holds = (node, leaf) => origins[node] <= leaf && leaf < shape.end[origins[node]];
	let top = 0;

	const leaf = leaves.map((last, stack) => {
		const path = [];
		for (; !holds(top, last); top = parent[top]) end[top] = origins.length;
		for (let node = last; node !== origins[top]; node = shape.parent[node]) path.push(node);
		for (const node of path.reverse()) {
			parent.push(top);
			end.push(0);
			firstStack.push(stack);
			top = origins.push(node) - 1;
		}
		return top;
	});
	const nodes = Int32Array.from(origins);
	return {
		name: nodes.map((node) => shape.name[node]),
		site: nodes.map((node) => shape.site[node]),
		parent: Int32Array.from(parent),
		end: Int32Array.from(end).map((past) => past || nodes.length),
		firstStack: Int32Array.from(firstStack),
		leaf,
	};
}
