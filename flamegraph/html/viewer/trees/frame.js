// What a graph draws: a tree of frames, each of which merges some members of the profile.
// A frame's children are worked out when first asked for, so a view costs only what it shows.
// That matters most for a reversed tree, which in full is as large as the folded text.

import { heaviestFirst, weigh } from "../base/weight.js";
/** @import { Columns, Pair, Side } from "../base/weight.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Matches } from "../search/matches.js" */

/** @typedef {"time" | "name" | "width"} Order */

/**
 * @typedef {object} Tree
 * @property {Profile} profile
 * @property {Frame} root
 * @property {boolean} reversed  whether a frame's children are its callers
 * @property {(frame: Frame) => Frame[]} expand
 * @property {(frame: Frame, member: number) => boolean} holds  in it or in a descendant
 * @property {(frame: Frame) => Pair | null} self  null where it has no meaning
 * @property {(frame: Frame, matches: Matches) => Pair} matched  in it or in a descendant
 * @property {(frame: Frame) => number[]} stacksOf  only in a tree of the whole profile
 * @property {Columns | null} timeline  in time order, the weight before each stack
 * @property {((frame: Frame) => Pair) | null} start  in time order, the weight that came before
 */

export class Frame {
	/** @type {Frame[] | null} */
	#children = null;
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

	/** A short name for the URL, however deep the frame lies; "" for the root. */
	get address() {
		return this.parent ? `${this.members[0]}.${this.depth}` : "";
	}
}

/**
 * The frame at that address, or else its nearest ancestor with some weight on this side.
 * @param {Tree} tree
 * @param {string} address
 * @param {Side} side
 */
export function locateFrame(tree, address, side) {
	const [member, depth = 0] = address.split(".").map(Number);
	let frame = tree.root;
	while (frame.depth < depth) {
		const child = frame.children.find((each) => tree.holds(each, member));
		if (!child || !(weigh(child, side) > 0)) break;
		frame = child;
	}
	return frame;
}

/**
 * The frame that best stands for one of another tree: its path, less what this tree lacks.
 * @param {Tree} tree
 * @param {Frame} other
 * @param {Side} side
 */
export function counterpart(tree, other, side) {
	let frame = tree.root;
	for (const { name } of other.path())
		frame =
			frame.children.find((child) => child.name === name && weigh(child, side) > 0) ?? frame;
	return frame;
}
