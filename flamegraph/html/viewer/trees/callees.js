// Trees that grow from caller to callee. A frame's members are nodes of the profile.

import { heaviestAt, sumAt } from "../base/weight.js";
import { outermostCalls, pathTo } from "../profile/functions.js";
import { ROOT_NAME } from "../profile/names.js";
import { Frame } from "./frame.js";
/** @import { Shape } from "../profile/decode.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Matches } from "../search/matches.js" */
/** @import { Anchor, Tree } from "./frame.js" */
/** @import { Sequence } from "./sequence.js" */

/**
 * For each node, the last stack that passes through it.
 * @param {Shape} shape
 */
function lastStacks({ parent, leaf }) {
	const last = new Int32Array(parent.length);
	leaf.forEach((node, stack) => (last[node] = stack));
	for (let node = last.length - 1; node > 0; node--)
		last[parent[node]] = Math.max(last[parent[node]], last[node]);
	return last;
}

/** @implements {Tree} */
export class CalleeTree {
	reversed = false;

	/**
	 * @param {Profile} profile
	 * @param {number} name  the function whose calls are merged at the root
	 * @param {Sequence | null} sequence  to keep the order of time
	 */
	constructor(profile, name, sequence) {
		const { nodes } = profile;
		const calls = outermostCalls(profile, name);
		const weight = name === ROOT_NAME ? profile.whole : sumAt(nodes.total, calls);

		this.profile = profile;
		this.nodes = nodes;
		this.sequence = sequence;
		this.lastStack = sequence ? lastStacks(nodes) : [];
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
				if (!this.sequence || total.before[child] + total.after[child] > 0)
					children.push(child);
		if (!this.sequence) children.sort((a, b) => name[a] - name[b]);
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
	anchorOf({ members }) {
		const { firstStack, depth, total } = this.nodes;
		const node = heaviestAt(total, members);
		return { stack: firstStack[node], depth: depth[node] };
	}

	/** @param {Anchor} anchor */
	routeTo(anchor) {
		const path = pathTo(this.nodes, this.nodes.leaf[anchor.stack]);
		const call = path.findIndex((node) => this.nodes.name[node] === this.root.name);
		const route = path.slice(call + 1).filter((node) => this.nodes.depth[node] <= anchor.depth);
		return { member: route.at(-1) ?? 0, depth: route.length };
	}

	/**
	 * @param {Frame} frame
	 * @returns {[number, number]}
	 */
	endsOf({ members }) {
		return [this.nodes.firstStack[members[0]], this.lastStack[members[members.length - 1]]];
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
	 * In time order, only nodes with nothing between them merge.
	 * @param {number} left
	 * @param {number} right
	 */
	#adjoin(left, right) {
		return this.sequence?.adjoin(this.lastStack[left], this.nodes.firstStack[right]) ?? true;
	}
}
