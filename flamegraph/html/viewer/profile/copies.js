// Trees in which one of the recording's stacks may come several times: under each value of a
// label, or for each of its samples in a chart.

import { Samples } from "./samples.js";
/** @import { Shape } from "./decode.js" */
/** @import { LabelKey } from "./labels.js" */
/** @import { Reshaped } from "./reshape.js" */

/**
 * For each stack of such a tree:
 * @typedef {object} Copies
 * @property {Int32Array} stack  the recording's stack that it is a copy of
 * @property {Int32Array} mark  what tells it from the other copies of that
 * @property {Int32Array} [head]  the name of the label that it is rooted in
 * @property {Uint8Array} [apart]  1 if it shares no frame with the stack before
 */

/** @typedef {Reshaped & {copies: Copies, samples: Samples}} Grouped */

/**
 * The tree of these copies, in which only neighbours share nodes.
 * @param {Shape} shape
 * @param {Copies} copies
 * @param {Uint8Array} [interrupts]  1 for each lone frame that goes on top of the stack before it
 * @returns {Shape}
 */
export function unroll(shape, { stack, head, apart }, interrupts) {
	const [origins, name, parent, depth, end, firstStack] = [[0], [0], [0], [0], [0], [0]];
	let top = 0;

	/** @type {(origin: number, itsName: number, copy: number) => void} */
	const open = (origin, itsName, copy) => {
		name.push(itsName);
		parent.push(top);
		depth.push(interrupts?.[copy] ? depth[top] + 1 : shape.depth[origin]);
		end.push(0);
		firstStack.push(copy);
		top = origins.push(origin) - 1;
	};
	/** @param {(origin: number) => boolean} stays */
	const closeUntil = (stays) => {
		for (; top > 0 && !stays(origins[top]); top = parent[top]) end[top] = origins.length;
	};

	const leaf = stack.map((recorded, copy) => {
		const last = shape.leaf[recorded];
		const path = [];

		if (interrupts?.[copy - 1]) {
			if (interrupts[copy] && origins[top] === last) return top;
			closeUntil((node) => node !== shape.leaf[stack[copy - 1]]);
		}
		if (interrupts?.[copy]) {
			open(last, shape.name[last], copy);
			return top;
		}
		if (head && head[copy] !== head[copy - 1]) {
			closeUntil(() => false);
			open(0, head[copy], copy);
		}
		closeUntil((node) => (apart?.[copy] ? node === 0 : node <= last && last < shape.end[node]));
		for (let node = last; node !== origins[top]; node = shape.parent[node]) path.push(node);
		for (const node of path.reverse()) open(node, shape.name[node], copy);
		return top;
	});
	const nodes = Int32Array.from(origins);
	return {
		name: Int32Array.from(name),
		site: nodes.map((node) => shape.site[node]),
		parent: Int32Array.from(parent),
		depth: Int32Array.from(depth),
		end: Int32Array.from(end).map((past) => past || nodes.length),
		firstStack: Int32Array.from(firstStack),
		leaf,
	};
}

/**
 * Roots each stack in its label, as `--group-by` does. The samples then refer to the copies.
 * @param {Reshaped} reshaped
 * @param {Samples} samples
 * @param {LabelKey} key
 * @returns {Grouped}
 */
export function groupBy({ shape, kept }, samples, key) {
	const copyOfSample = new Int32Array(samples.stack.length);
	const copyOfStack = new Int32Array(samples.stackCount);
	const [stacks, heads] = /** @type {number[][]} */ ([[], []]);

	for (const [value, group] of key.split(samples.series)) {
		const met = new Set();
		for (const { first, end } of group)
			for (let i = first; i < end; i++) met.add(samples.stack[i]);
		for (const stack of Int32Array.from(met).sort()) {
			copyOfStack[stack] = stacks.push(stack) - 1;
			heads.push(key.firstName + value);
		}
		for (const { first, end } of group)
			for (let i = first; i < end; i++) copyOfSample[i] = copyOfStack[samples.stack[i]];
	}
	const head = Int32Array.from(heads);
	const copies = { stack: Int32Array.from(stacks), mark: head, head };
	const regrouped = { ...samples, stack: copyOfSample, stackCount: stacks.length };

	return {
		shape: unroll(shape, copies),
		kept: Uint8Array.from(stacks, (stack) => kept[stack]),
		copies,
		samples: new Samples(samples.series, regrouped, regrouped),
	};
}
