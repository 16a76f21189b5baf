// What a search found: from the names that match to the weight and the frames that do.

import { Heap } from "../base/heap.js";
import { newColumns, weigh } from "../base/weight.js";
import { reachFrom } from "../profile/functions.js";
/** @import { Side } from "../base/weight.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Frame } from "../trees/frame.js" */

export class Matches {
	/** @type {Int32Array | null} */
	#reach = null;

	/**
	 * @param {Profile} profile
	 * @param {Uint8Array} flags  1 for each name that matches
	 */
	constructor({ nodes, sides, zero }, flags) {
		const { name, parent } = nodes;

		this.nodes = nodes;
		this.flags = flags;
		const present = new Uint8Array(flags.length);

		/** For each node, the weight of the stacks that match at it or past it, each once. */
		this.inSubtree = newColumns(name.length, zero);
		for (const side of sides) {
			const [matched, total] = [this.inSubtree[side], nodes.total[side]];
			for (let node = name.length - 1; node > 0; node--) {
				if (flags[name[node]] && total[node] > 0) {
					matched[node] = total[node];
					present[name[node]] = 1;
				}
				matched[parent[node]] += matched[node];
			}
		}
		/** How many of the names have some weight in this profile. */
		this.nameCount = present.reduce((sum, flag) => sum + flag, 0);
	}

	/** For each node, how many frames lead to it from the outermost match, or 0. */
	get reach() {
		return (this.#reach ??= reachFrom(this.nodes, this.flags));
	}

	/** @param {number} name */
	has(name) {
		return this.flags[name] === 1;
	}

	/**
	 * The heaviest matching frames of a tree, in falling order. No match in a subtree outweighs
	 * the subtree's matched weight, so lighter subtrees are never opened.
	 * @param {Frame} root
	 * @param {Side} side
	 * @param {number} limit
	 */
	heaviest(root, side, limit) {
		/** @type {Heap<Frame>} */
		const waiting = new Heap();
		const found = [];

		waiting.add(root, 0);
		for (let frame; found.length < limit && (frame = waiting.take());) {
			if (this.has(frame.name)) found.push(frame);
			for (const child of frame.children) {
				const bound = weigh(root.tree.matched(child, this), side);
				if (bound > 0) waiting.add(child, bound);
			}
		}
		return found;
	}
}
