// What a graph draws: a tree of frames, each of which merges some members of the profile.
// A frame's children are worked out when first asked for, so a view costs only what it shows.
// That matters most for a reversed tree, which in full is as large as the folded text.

import { heaviestFirst, weigh } from "../base/weight.js";
/** @import { Pair, Side } from "../base/weight.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Matches } from "../search/matches.js" */
/** @import { Sequence, Stretch } from "./sequence.js" */

/** @typedef {"time" | "name" | "width"} Order */

/**
 * What a frame is known by in any tree: a stack through it, and its depth there as recorded.
 * @typedef {{stack: number, depth: number}} Anchor
 */

/**
 * @typedef {object} Tree
 * @property {Profile} profile
 * @property {Frame} root
 * @property {boolean} reversed  whether a frame's children are its callers
 * @property {(frame: Frame) => Frame[]} expand
 * @property {(frame: Frame, member: number) => boolean} holds  in it or in a descendant
 * @property {(frame: Frame) => Anchor} anchorOf  any frame but the root
 * @property {(anchor: Anchor) => {member: number, depth: number}} routeTo  where it is here
 * @property {(frame: Frame) => Pair | null} self  null where it has no meaning
 * @property {(frame: Frame, matches: Matches) => Pair} matched  in it or in a descendant
 * @property {(frame: Frame) => number[]} stacksOf  only in a tree of the whole profile
 * @property {Sequence | null} sequence  for a tree in the order of time
 * @property {(frame: Frame) => [first: number, last: number]} endsOf  its stacks in that order
 */

export class Frame {
	/** @type {Frame[] | null} */
	#children = null;
	/** @type {Stretch | undefined} */
	#stretch;
	#sortedFor = "";

	/**
	 * @param {Tree} tree
	 * @param {Frame | null} parent
	 * @param {number} name
	 * @param {number[]} members  rising; what they number is the tree's affair
	 * @param {Pair} weight
	 */
	constructor(tree, parent, name, members, weight) {
		this.tree = tree;
		this.parent = parent;
		this.name = name;
		this.members = members;
		this.before = weight.before;
		this.after = weight.after;
		/** @type {number} */
		this.depth = parent ? parent.depth + 1 : 0;
	}

	/** In no particular order. */
	get children() {
		return (this.#children ??= this.tree.expand(this));
	}

	/** Where it lies in a chart. The root and the heads of lanes fill it. */
	get stretch() {
		const { sequence, profile } = this.tree;
		if (!sequence) return null;
		if (!this.parent || profile.names.isLabel(this.name)) return sequence.whole;
		return (this.#stretch ??= sequence.between(...this.tree.endsOf(this)));
	}

	/**
	 * What its width stands for: its weight, or in a chart of samples its time.
	 * @param {Side} side
	 */
	size(side) {
		return Number(weigh(this.stretch?.size ?? this, side));
	}

	/**
	 * @param {Order} order
	 * @param {Side} side
	 */
	sortedChildren(order, side) {
		const key = order === "width" ? side : order;
		if (order !== "time" && this.#sortedFor !== key) {
			this.#sortedFor = key;
			this.children.sort(
				(a, b) =>
					(order === "width" && heaviestFirst(weigh(a, side), weigh(b, side))) ||
					a.name - b.name,
			);
		}
		return this.children;
	}

	/** From the tree's root to this frame. */
	path() {
		/** @type {Frame[]} */
		const frames = [this];
		for (let frame = this.parent; frame; frame = frame.parent) frames.push(frame);
		return frames.reverse();
	}

	/**
	 * A short name for the URL, however deep the frame lies; "" for the root. It outlasts
	 * reshaping, and a change of span, labels or metric.
	 */
	get address() {
		if (!this.parent) return "";
		const { stack, depth } = this.tree.anchorOf(this);
		return `${this.tree.profile.writeStack(stack)}.${depth}`;
	}
}

/**
 * The frame at that address, or else its nearest ancestor with some weight on this side.
 * @param {Tree} tree
 * @param {string} address
 * @param {Side} side
 */
export function locateFrame(tree, address, side) {
	const [stackText, depthText] = address.split(".");
	const stack = tree.profile.readStack(stackText);
	let frame = tree.root;
	if (stack < 0) return frame;

	const { member, depth } = tree.routeTo({ stack, depth: Number(depthText) });
	while (frame.depth < depth) {
		const child = frame.children.find((each) => tree.holds(each, member));
		if (!child || !(weigh(child, side) > 0)) break;
		frame = child;
	}
	return frame;
}
