// Where each stack lies from left to right in a chart: at its time, or for input that has only an
// order, past the weight of those before it.

import { newColumns, pairAt } from "../base/weight.js";
/** @import { Pair } from "../base/weight.js" */
/** @import { Profile } from "../profile/profile.js" */

/** @typedef {{start: Pair, size: Pair}} Stretch */

export class Sequence {
	/** @param {Profile} profile */
	constructor({ stacks, sides, zero, whole, chart }) {
		const count = stacks.leaf.length;

		this.sides = sides;
		this.start = newColumns(count, zero);
		this.end = newColumns(count, zero);
		/** @type {Stretch} */
		this.whole = { start: { before: zero, after: zero }, size: whole };
		if (chart) {
			const [from, to] = chart.span;
			this.start.after = chart.start;
			this.end.after = chart.end;
			this.whole = {
				start: { before: 0, after: from },
				size: { before: 0, after: to - from },
			};
			return;
		}
		for (const side of sides)
			for (let stack = 0, sum = zero; stack < count; stack++) {
				this.start[side][stack] = sum;
				this.end[side][stack] = sum += stacks.weight[side][stack];
			}
	}

	/**
	 * From the start of one stack to the end of another.
	 * @param {number} first
	 * @param {number} last
	 * @returns {Stretch}
	 */
	between(first, last) {
		const [start, end] = [pairAt(this.start, first), pairAt(this.end, last)];
		return {
			start,
			size: { before: end.before - start.before, after: end.after - start.after },
		};
	}

	/**
	 * Whether nothing lies between two stacks, so that their frames may merge.
	 * @param {number} left
	 * @param {number} right
	 */
	adjoin(left, right) {
		return this.sides.every((side) => this.end[side][left] === this.start[side][right]);
	}
}
