// Takes frames and stacks out of the tree, as flamegraph's shaping options do. Stacks keep their
// numbers, so samples still find them. In the URL the steps read like `hide.12,fold`.

import { reachFrom } from "./functions.js";
import { ROOT_NAME } from "./names.js";
/** @import { Recording, Shape } from "./decode.js" */
/** @import { Names } from "./names.js" */

/** @typedef {{verb: string, name: number}} Step */
/** @typedef {{shape: Shape, kept: Uint8Array}} Reshaped  kept is 1 for each stack that stays */

/**
 * What each step does, given the nodes that are its function or lie past it. It says which nodes
 * stay, or which stacks do by their last node.
 * @type {Record<string, {words: string, node?: Rule, stack?: Rule}>}
 * @typedef {(node: number, reach: Int32Array, shape: Shape, name: number) => boolean} Rule
 */
export const VERBS = {
	focus: { words: "Focus on", stack: (leaf, reach) => reach[leaf] > 0 },
	drop: { words: "Drop", stack: (leaf, reach) => reach[leaf] === 0 },
	root: {
		words: "Root at",
		node: (node, reach) => reach[node] > 0,
		stack: (leaf, reach) => reach[leaf] > 0,
	},
	hide: { words: "Hide", node: (node, _, shape, name) => shape.name[node] !== name },
	fold: {
		words: "Fold recursion",
		node: (node, _, { name, parent }) => name[node] !== name[parent[node]],
	},
};

/**
 * @param {string} text  anything at all: what makes no sense is left out
 * @param {Names} names
 * @returns {Step[]}
 */
export function readSteps(text, names) {
	return text
		.split(",")
		.map((step) => step.split("."))
		.map(([verb, name = ""]) => ({ verb, name: names.read(name) }))
		.filter(
			({ verb, name }) =>
				Object.hasOwn(VERBS, verb) && (verb === "fold") === (name === ROOT_NAME),
		);
}

/** @param {Step[]} steps */
export function writeSteps(steps) {
	return steps.map(({ verb, name }) => (name === ROOT_NAME ? verb : `${verb}.${name}`)).join();
}

/** @param {string} text  of steps */
export function withoutFolding(text) {
	return text
		.split(",")
		.filter((step) => step !== "fold")
		.join();
}

/**
 * The children of a node that goes pass to its parent, which leaves the order depth first.
 * @param {Shape} shape
 * @param {(node: number) => boolean} stays
 * @returns {Shape}
 */
function keepNodes(shape, stays) {
	const count = shape.name.length;
	const heir = new Int32Array(count);
	const keptBefore = new Int32Array(count + 1);
	const origins = new Int32Array(count);
	let kept = 1;

	for (let node = 1; node < count; node++) {
		keptBefore[node] = kept;
		if (stays(node)) origins[(heir[node] = kept++)] = node;
		else heir[node] = heir[shape.parent[node]];
	}
	keptBefore[count] = kept;

	const nodes = origins.subarray(0, kept);
	return {
		name: nodes.map((node) => shape.name[node]),
		site: nodes.map((node) => shape.site[node]),
		parent: nodes.map((node) => heir[shape.parent[node]]),
		depth: nodes.map((node) => shape.depth[node]),
		end: nodes.map((node) => keptBefore[shape.end[node]]),
		firstStack: nodes.map((node) => shape.firstStack[node]),
		leaf: shape.leaf.map((node) => heir[node]),
	};
}

/**
 * @param {Recording} recording
 * @param {Step[]} steps
 * @returns {Reshaped}
 */
export function reshape({ shape, names }, steps) {
	const kept = new Uint8Array(shape.leaf.length).fill(1);

	for (const { verb, name } of steps) {
		const { node, stack } = VERBS[verb];
		const reach = reachFrom(shape, names.flag(name));

		if (stack)
			shape.leaf.forEach((leaf, i) => (kept[i] &= Number(stack(leaf, reach, shape, name))));
		if (node) shape = keepNodes(shape, (each) => node(each, reach, shape, name));
	}
	return { shape, kept };
}
