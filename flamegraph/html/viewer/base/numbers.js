// Small arithmetic.

/** @import { Column } from "./weight.js" */

/**
 * @param {number} value
 * @param {number} least  wins over most
 * @param {number} most
 */
export function clamp(value, least, most) {
	return Math.max(least, Math.min(value, most));
}

/**
 * The first index in a range at which a rising column reaches a value, or else the range's end.
 * @param {Column} column
 * @param {number} value
 */
export function firstReaching(column, value, from = 0, to = column.length) {
	while (from < to) {
		const middle = (from + to) >>> 1;
		if (column[middle] < value) from = middle + 1;
		else to = middle;
	}
	return from;
}

/**
 * The first of 1, 2, 5, 10, 20, 50... that is at least this much.
 * @param {number} least
 */
export function roundStep(least) {
	let power = 1;
	while (5 * power < least) power *= 10;
	return power >= least ? power : 2 * power >= least ? 2 * power : 5 * power;
}

/** @param {Float64Array} values */
export function sumOf(values) {
	let sum = 0;
	for (let i = 0; i < values.length; i++) sum += values[i];
	return sum;
}

/** @param {Float64Array} values  none below zero */
export function peakOf(values) {
	return values.reduce((peak, value) => Math.max(peak, value), 0);
}
