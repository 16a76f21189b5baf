// Exact weights. A weight is a whole number of the profile's smallest unit. Where every sum fits
// in 53 bits it is a number, and otherwise a bigint. Addition, subtraction and comparison read the
// same for both, so the type below says number; any other arithmetic goes through Number() first.

/** @typedef {number} Weight */
/** @typedef {{[index: number]: Weight, length: number}} Column */
/** @typedef {{before: Weight, after: Weight}} Pair  before is 0 unless the profile is a diff */
/** @typedef {{before: Column, after: Column}} Columns */
/** @typedef {"before" | "after" | "diff"} Side */

/**
 * @param {number} length
 * @param {Weight} zero  0 or 0n
 * @returns {Columns}
 */
export function newColumns(length, zero) {
	const column = () => (zero === 0 ? new Float64Array(length) : new Array(length).fill(zero));
	return { before: column(), after: column() };
}

/**
 * @param {Columns} columns
 * @param {number} at
 * @returns {Pair}
 */
export function pairAt(columns, at) {
	return { before: columns.before[at], after: columns.after[at] };
}

/**
 * @param {Columns} columns
 * @param {number[]} indexes  one or more
 */
export function sumAt(columns, indexes) {
	const sum = pairAt(columns, indexes[0]);
	for (let i = 1; i < indexes.length; i++) {
		sum.before += columns.before[indexes[i]];
		sum.after += columns.after[indexes[i]];
	}
	return sum;
}

/**
 * What decides a width. The difference view takes both sides, so that neither new code nor
 * vanished code is hidden.
 * @param {Pair} pair
 * @param {Side} side
 */
export function weigh(pair, side) {
	return side === "diff" ? pair.before + pair.after : pair[side];
}

/** @param {Pair} pair */
export function changeOf(pair) {
	return pair.after - pair.before;
}

/**
 * Which way it changed, as the style sheets name that.
 * @param {Pair} pair
 */
export function toneOf({ before, after }) {
	return after > before ? "grew" : after < before ? "shrank" : "none";
}

/** @param {Weight} weight */
export function magnitude(weight) {
	return weight < 0 ? -weight : weight;
}

/**
 * A comparator for sort(), which takes no bigint for an answer.
 * @param {Weight} a
 * @param {Weight} b
 */
export function heaviestFirst(a, b) {
	return a > b ? -1 : a < b ? 1 : 0;
}

/**
 * The largest change in any of these columns' cells.
 * @param {Columns[]} tables
 */
export function largestChange(...tables) {
	let largest = 0;
	for (const { before, after } of tables)
		for (let i = 0; i < after.length; i++)
			largest = Math.max(largest, Math.abs(Number(after[i] - before[i])));
	return largest;
}

/**
 * The index at which both sides together weigh the most.
 * @param {Columns} columns
 * @param {number[]} indexes  one or more
 */
export function heaviestAt({ before, after }, indexes) {
	return indexes.reduce((a, b) => (before[b] + after[b] > before[a] + after[a] ? b : a));
}
