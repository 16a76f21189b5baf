// Makes the tree for each view, and keeps the latest so that going back to one is free.

import { CalleeTree } from "./callees.js";
import { CallerTree } from "./callers.js";
import { Sequence } from "./sequence.js";
/** @import { Profile } from "../profile/profile.js" */
/** @import { Tree } from "./frame.js" */

const TREES_KEPT = 8;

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
			new Kind(this.profile, name, inTimeOrder ? new Sequence(this.profile) : null);

		this.#kept.delete(key);
		this.#kept.set(key, tree);
		if (this.#kept.size > TREES_KEPT) this.#kept.delete([...this.#kept.keys()][0]);
		return tree;
	}
}
