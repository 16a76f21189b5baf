// Trees that grow from caller to callee. A frame's members are nodes of the profile.

import { pairAt, sumAt } from "../base/weight.js";
import { outermostCalls } from "../profile/functions.js";
import { ROOT_NAME } from "../profile/names.js";
import { Frame } from "./frame.js";
/** @import { Columns } from "../base/weight.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Matches } from "../search/matches.js" */
/** @import { Tree } from "./frame.js" */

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

		this.profile = profile;
		this.nodes = nodes;
		this.timeline = timeline;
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
			for (let child = node + 1; child < end[node]; child = end[child])
				if (!this.start || total.before[child] + total.after[child] > 0)
					children.push(child);
		if (!this.start) children.sort((a, b) => name[a] - name[b]);
		for (const child of children) {
			const last = groups.at(-1);
			if (last && name[last[0]] === name[child] && this.#adjoin(last[last.length - 1], child))
				last.push(child);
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
	stacksOf({ members }) {
		const { leaf, end } = this.nodes;
		const inside = new Uint8Array(end.length);
		for (const node of members) inside.fill(1, node, end[node]);
		return [...leaf.keys()].filter((stack) => inside[leaf[stack]]);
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

	/**
	 * In time order, only nodes with no weight between them merge.
	 * @param {number} left
	 * @param {number} right
	 */
	#adjoin(left, right) {
		const { timeline, nodes } = this;
		const { firstStack, total } = nodes;
		return (
			!timeline ||
			this.profile.sides.every(
				(side) =>
					timeline[side][firstStack[left]] + total[side][left] ===
					timeline[side][firstStack[right]],
			)
		);
	}
}
