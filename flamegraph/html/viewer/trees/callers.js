// Trees that grow from callee to caller. A frame's members are stacks, each followed from its leaf
// toward the profile's root. A label that heads a stack still comes first.

import { heaviestAt, newColumns, sumAt } from "../base/weight.js";
import { outermostCalls, pathTo } from "../profile/functions.js";
import { ROOT_NAME } from "../profile/names.js";
import { Frame } from "./frame.js";
/** @import { Profile, Stacks } from "../profile/profile.js" */
/** @import { Matches } from "../search/matches.js" */
/** @import { Anchor, Tree } from "./frame.js" */
/** @import { Sequence } from "./sequence.js" */

/**
 * The stacks that lead to these calls, cut where they reach them.
 * @param {Profile} profile
 * @param {number[]} calls
 * @returns {Stacks}
 */
function stacksLeadingTo(profile, calls) {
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
	 * @param {Sequence | null} sequence  to keep the order of time
	 */
	constructor(profile, name, sequence) {
		const calls = name === ROOT_NAME ? null : outermostCalls(profile, name);
		const stacks = calls ? stacksLeadingTo(profile, calls) : profile.stacks;
		const members = Array.from(stacks.leaf, (_, stack) => stack);
		const weight = calls ? sumAt(stacks.weight, members) : profile.whole;

		this.profile = profile;
		this.sequence = sequence;
		this.calls = calls;
		this.heads = calls ? null : profile.copies?.head;
		this.weight = stacks.weight;
		/** How far each stack has been followed: the node that comes next. A stack is in one
		 * unexpanded frame at a time, so one place for each is enough. */
		this.next = stacks.leaf.slice();
		this.leaf = stacks.leaf;
		/** @type {Frame} */
		this.root = new Frame(this, null, name, members, weight);
	}

	/**
	 * @param {Frame} frame
	 * @returns {Frame[]}
	 */
	expand(frame) {
		const heads = frame.parent ? null : this.heads;
		const sequence = heads ? null : this.sequence;
		/** @type {Map<number, number[]>} */
		const latest = new Map();
		const groups = [];

		for (const stack of frame.members) {
			const name = heads ? heads[stack] : this.#follow(stack);
			if (name === ROOT_NAME) continue;

			const members = latest.get(name);
			if (members && (!sequence || sequence.adjoin(members[members.length - 1], stack))) {
				members.push(stack);
			} else {
				const group = { name, members: [stack] };
				groups.push(group);
				latest.set(name, group.members);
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
	anchorOf(frame) {
		const { nodes } = this.profile;
		const member = heaviestAt(this.weight, frame.members);
		return {
			stack: this.calls ? nodes.firstStack[this.calls[member]] : member,
			depth: nodes.depth[this.#nodesOf(member)[frame.depth - 1]],
		};
	}

	/** @param {Anchor} anchor */
	routeTo({ stack, depth }) {
		const { nodes } = this.profile;
		const leaf = nodes.leaf[stack];
		const member =
			this.calls?.findIndex((call) => call <= leaf && leaf < nodes.end[call]) ?? stack;
		if (this.heads && depth === 0) return { member, depth: 1 };

		const route = this.#nodesOf(member).filter(
			(node, i) => nodes.depth[node] >= depth || (this.heads && i === 0),
		);
		return { member, depth: route.length };
	}

	/**
	 * @param {Frame} frame
	 * @returns {[number, number]}
	 */
	endsOf({ members }) {
		return [members[0], members[members.length - 1]];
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
		const followed = this.heads ? frame.depth - 1 : frame.depth;
		const least = matches.has(frame.name) ? 0 : Math.max(followed, 1);

		for (const stack of frame.members) {
			if (reach[this.leaf[stack]] >= least) {
				sum.before += this.weight.before[stack];
				sum.after += this.weight.after[stack];
			}
		}
		return sum;
	}

	/**
	 * Takes a stack one step on. Gives the name there, or ROOT_NAME at its end.
	 * @param {number} stack
	 */
	#follow(stack) {
		const { name, parent } = this.profile.nodes;
		const node = this.next[stack];

		this.next[stack] = parent[node];
		return this.heads && parent[node] === 0 ? ROOT_NAME : name[node];
	}

	/**
	 * A member's nodes, in the order of the rows that they are drawn in.
	 * @param {number} member
	 */
	#nodesOf(member) {
		const path = pathTo(this.profile.nodes, this.leaf[member]);
		const head = this.heads ? path.splice(0, 1) : [];
		return [...head, ...path.reverse()];
	}
}
