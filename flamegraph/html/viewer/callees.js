// Trees that grow from caller to callee. A frame's members are nodes of the profile.

import { Frame } from "./frame.js";
import { outermostCalls } from "./functions.js";
import { ROOT_NAME } from "./names.js";
import { pairAt, sumAt } from "./weight.js";
/** @import { Profile } from "./decode.js" */
/** @import { Tree } from "./frame.js" */
/** @import { Matches } from "./matches.js" */
/** @import { Columns } from "./weight.js" */

/** @implements {Tree} */
export class CalleeTree {
	reversed = false;

	/**
	 * @param {Profile} profile
	 * @param {number} name  the function whose calls are merged at the root
	 * @param {Columns | null} timeline  to keep time order: the weight before each stack
	 */
	constructor(profile, name, timeline) {
		const { nodes } = profile;
		const calls = outermostCalls(profile, name);
		const weight = name === ROOT_NAME ? profile.whole : sumAt(nodes.total, calls);

		this.nodes = nodes;
		this.start =
			timeline &&
			((/** @type {Frame} */ frame) => pairAt(timeline, nodes.firstStack[frame.members[0]]));
		/** @type {Frame} */
		this.root = new Frame(this, null, name, calls, weight);
	}

	/**
	 * @param {Frame} frame
	 * @returns {Frame[]}
	 */
	expand(frame) {
		const { name, end, total } = this.nodes;
		const children = [];
		/** @type {number[][]} */
		const groups = [];

		for (const node of frame.members)
			for (let child = node + 1; child < end[node]; child = end[child]) children.push(child);
		if (!this.start) children.sort((a, b) => name[a] - name[b]);
		for (const child of children) {
			const last = groups.at(-1);
			if (last && !this.start && name[last[0]] === name[child]) last.push(child);
			else groups.push([child]);
		}
		return groups.map(
			(group) => new Frame(this, frame, name[group[0]], group, sumAt(total, group)),
		);
	}

	/**
	 * @param {Frame} frame
	 * @param {number} member
	 */
	holds(frame, member) {
		return frame.members.some((node) => node <= member && member < this.nodes.end[node]);
	}

	/** @param {Frame} frame */
	self(frame) {
		return sumAt(this.nodes.self, frame.members);
	}

	/**
	 * @param {Frame} frame
	 * @param {Matches} matches
	 */
	matched(frame, matches) {
		return sumAt(matches.inSubtree, frame.members);
	}
}
