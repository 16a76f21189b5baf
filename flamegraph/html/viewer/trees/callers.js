// Trees that grow from callee to caller. A frame's members are stacks, each followed from its leaf
// as many steps toward the profile's root as the frame is deep.

import { newColumns, pairAt, sumAt } from "../base/weight.js";
import { outermostCalls } from "../profile/functions.js";
import { ROOT_NAME } from "../profile/names.js";
import { Frame } from "./frame.js";
/** @import { Columns } from "../base/weight.js" */
/** @import { Profile, Stacks } from "../profile/profile.js" */
/** @import { Matches } from "../search/matches.js" */
/** @import { Tree } from "./frame.js" */

/**
 * The stacks that lead to a function, cut where they first reach it.
 * @param {Profile} profile
 * @param {number} name
 * @returns {Stacks}
 */
function stacksLeadingTo(profile, name) {
	const calls = outermostCalls(profile, name);
	const weight = newColumns(calls.length, profile.zero);
	for (const side of profile.sides)
		calls.forEach((node, stack) => (weight[side][stack] = profile.nodes.total[side][node]));
	return { leaf: Int32Array.from(calls, (node) => profile.nodes.parent[node]), weight };
}

/** @implements {Tree} */
export class CallerTree {
	reversed = true;

	/**
	 * @param {Profile} profile
	 * @param {number} name  the function whose callers are wanted; ROOT_NAME reverses every stack
	 * @param {Columns | null} timeline  to keep time order: the weight before each stack
	 */
	constructor(profile, name, timeline) {
		const stacks = name === ROOT_NAME ? profile.stacks : stacksLeadingTo(profile, name);
		const members = Array.from(stacks.leaf, (_, stack) => stack);
		const weight = name === ROOT_NAME ? profile.whole : sumAt(stacks.weight, members);

		this.profile = profile;
		this.timeline = timeline;
		this.weight = stacks.weight;
		/** How far each stack has been followed: the node that comes next. A stack is in one
		 * unexpanded frame at a time, so one place for each is enough. */
		this.next = stacks.leaf.slice();
		this.leaf = stacks.leaf;
		this.start =
			timeline && ((/** @type {Frame} */ frame) => pairAt(timeline, frame.members[0]));
		/** @type {Frame} */
		this.root = new Frame(this, null, name, members, weight);
	}

	/**
	 * @param {Frame} frame
	 * @returns {Frame[]}
	 */
	expand(frame) {
		const { name, parent } = this.profile.nodes;
		/** @type {Map<number, number[]>} */
		const latest = new Map();
		const groups = [];

		for (const stack of frame.members) {
			const node = this.next[stack];
			if (node === 0) continue;
			this.next[stack] = parent[node];

			const members = latest.get(name[node]);
			// In time order, only stacks that follow each other merge.
			if (members && (!this.start || members.at(-1) === stack - 1)) {
				members.push(stack);
			} else {
				const group = { name: name[node], members: [stack] };
				groups.push(group);
				latest.set(group.name, group.members);
			}
		}
		return groups.map(
			({ name, members }) =>
				new Frame(this, frame, name, members, sumAt(this.weight, members)),
		);
	}

	/**
	 * @param {Frame} frame
	 * @param {number} member
	 */
	holds(frame, member) {
		return frame.members.includes(member);
	}

	/** @param {Frame} frame */
	stacksOf(frame) {
		return frame.members;
	}

	self() {
		return null;
	}

	/**
	 * @param {Frame} frame
	 * @param {Matches} matches
	 */
	matched(frame, matches) {
		const { zero } = this.profile;
		const { reach } = matches;
		const sum = { before: zero, after: zero };
		const least = matches.has(frame.name) ? 0 : Math.max(frame.depth, 1);

		for (const stack of frame.members) {
			if (reach[this.leaf[stack]] >= least) {
				sum.before += this.weight.before[stack];
				sum.after += this.weight.after[stack];
			}
		}
		return sum;
	}
}
