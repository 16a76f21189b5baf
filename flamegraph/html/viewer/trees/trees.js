// Makes the tree for each view, and keeps the latest so that going back to one is free.

import { newColumns } from "../base/weight.js";
import { CalleeTree } from "./callees.js";
import { CallerTree } from "./callers.js";
/** @import { Profile } from "../profile/profile.js" */
/** @import { Tree } from "./frame.js" */

const TREES_KEPT = 8;

/**
 * The weight that comes before each stack.
 * @param {Profile} profile
 */
function timelineOf({ stacks, sides, zero }) {
	const timeline = newColumns(stacks.leaf.length, zero);
	for (const side of sides)
		for (let stack = 1; stack < stacks.leaf.length; stack++)
			timeline[side][stack] = timeline[side][stack - 1] + stacks.weight[side][stack - 1];
	return timeline;
}

export class Trees {
	/** @type {Map<string, Tree>} from the least recently used */
	#kept = new Map();

	/** @param {Profile} profile */
	constructor(profile) {
		this.profile = profile;
	}

	/**
	 * @param {number} name  the function at the root
	 * @param {boolean} reversed
	 * @param {boolean} inTimeOrder  only for the whole profile
	 */
	get(name, reversed, inTimeOrder) {
		const key = `${name} ${reversed} ${inTimeOrder}`;
		const Kind = reversed ? CallerTree : CalleeTree;
		const tree =
			this.#kept.get(key) ??
			new Kind(this.profile, name, inTimeOrder ? timelineOf(this.profile) : null);

		this.#kept.delete(key);
		this.#kept.set(key, tree);
		if (this.#kept.size > TREES_KEPT) this.#kept.delete([...this.#kept.keys()][0]);
		return tree;
	}
}
