// The labels of samples, such as their thread or CPU, and which values of them are picked. In the
// URL that reads `where=cpu=0,cpu=1,state=R`, and for threads `threads=812,815`.

/** @import { State } from "../page/state.js" */
/** @import { Names } from "./names.js" */
/** @import { Series } from "./samples.js" */

/**
 * The values that are picked, for each key that has some. A sample must have one of each key's.
 * @typedef {Map<LabelKey, Set<number>>} Filter
 */

const THREAD_KEY = "thread";

export class LabelKey {
	/**
	 * @param {string} name
	 * @param {string[]} values
	 * @param {Int32Array} ofSet  for each set of labels, its value: from 1, or 0 if it has none
	 * @param {Names} names  gets a name for each value
	 */
	constructor(name, values, ofSet, names) {
		this.name = name;
		this.values = ["(none)", ...values];
		this.ofSet = ofSet;
		/** The name of value 0, which those of the others follow. */
		this.firstName = names.addLabels(name, this.values);
	}

	/**
	 * The series that have each value.
	 * @param {Series[]} series
	 */
	split(series) {
		/** @type {Map<number, Series[]>} */
		const groups = new Map();
		for (const each of series) {
			const value = this.ofSet[each.labels];
			if (!groups.get(value)?.push(each)) groups.set(value, [each]);
		}
		return groups;
	}
}

/** @param {LabelKey[]} keys */
export function threadKeyOf(keys) {
	return keys.find(({ name }) => name === THREAD_KEY);
}

/**
 * A thread's id ends its name.
 * @param {string} thread
 */
function idOf(thread) {
	return /(?<=^| )\d+$/.exec(thread)?.[0];
}

/** @param {string} text  with its separators out of the way */
function escapeLabel(text) {
	return text.replace(/[%,=]/g, encodeURIComponent);
}

/**
 * @param {State} state  what names no label of the recording is left out
 * @param {LabelKey[]} keys
 * @returns {Filter}
 */
export function readFilter(state, keys) {
	const [pairs, ids] = [state.where, state.threads].map((text) => new Set(text.split(",")));
	/** @type {Filter} */
	const filter = new Map();

	for (const key of state.where || state.threads ? keys : []) {
		const picked = [...key.values.keys()].filter(
			(value) =>
				pairs.has(`${escapeLabel(key.name)}=${escapeLabel(key.values[value])}`) ||
				(key.name === THREAD_KEY && ids.has(idOf(key.values[value]) ?? ",")),
		);
		if (picked.length > 0) filter.set(key, new Set(picked));
	}
	return filter;
}

/**
 * A thread goes by its id alone, unless another of the recording has the same.
 * @param {Filter} filter
 */
export function writeFilter(filter) {
	const [pairs, ids] = /** @type {string[][]} */ ([[], []]);

	for (const [{ name, values }, picked] of filter) {
		const every = name === THREAD_KEY ? values.map(idOf) : [];
		for (const value of picked) {
			const id = every[value];
			if (id && every.indexOf(id) === every.lastIndexOf(id)) ids.push(id);
			else pairs.push(`${escapeLabel(name)}=${escapeLabel(values[value])}`);
		}
	}
	return { where: pairs.join(), threads: ids.join() };
}

/**
 * The same filter with other values for one key; none lifts it from that key.
 * @param {Filter} filter
 * @param {LabelKey} key
 * @param {number[]} values
 */
export function withValues(filter, key, values) {
	const changed = new Map(filter).set(key, new Set(values));
	if (values.length === 0) changed.delete(key);
	return changed;
}

/**
 * The same filter with one value picked, or no longer so.
 * @param {Filter} filter
 * @param {LabelKey} key
 * @param {number} value
 */
export function withToggled(filter, key, value) {
	const picked = new Set(filter.get(key));
	if (!picked.delete(value)) picked.add(value);
	return withValues(filter, key, [...picked]);
}

/**
 * @param {Series[]} series
 * @param {Filter} filter
 */
export function seriesPassing(series, filter) {
	const rules = [...filter];
	return series.filter(({ labels }) =>
		rules.every(([key, picked]) => picked.has(key.ofSet[labels])),
	);
}
