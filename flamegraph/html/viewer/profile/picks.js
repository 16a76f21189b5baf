// The part of the samples that is picked. In the URL a span is FROM,TO in seconds.

import { seriesPassing, withValues } from "./labels.js";
import { ALL_TIME } from "./samples.js";
/** @import { Span } from "../base/clock.js" */
/** @import { State } from "../page/state.js" */
/** @import { Filter, LabelKey } from "./labels.js" */
/** @import { Samples, Series } from "./samples.js" */

/**
 * @typedef {object} Picks
 * @property {Samples} samples
 * @property {Filter} filter
 * @property {Series[]} series  those that pass it
 * @property {Span | null} span
 * @property {Span | "rest" | null} against  what the span is compared with
 */

/**
 * @param {string} text  an end that is left out is the recording's
 * @param {Samples} samples
 * @returns {Span | null} null for what makes no sense
 */
export function readSpan(text, { clock: { perSecond }, length }) {
	const ends = text.split(",");
	// A tick is in the span if its start is, whichever way the product was rounded.
	const tick = (/** @type {string} */ seconds) => Math.ceil(Number(seconds) * perSecond - 1e-6);
	if (ends.length !== 2) return null;

	const from = Math.max(0, tick(ends[0]));
	const to = ends[1] ? tick(ends[1]) : length;
	return from < to && Number.isSafeInteger(to) ? [from, to] : null;
}

/**
 * @param {Span} span
 * @param {Samples} samples
 */
export function writeSpan(span, { clock: { perSecond } }) {
	return span.map((tick) => tick / perSecond).join();
}

/**
 * @param {State} state
 * @param {Samples} samples
 * @param {Filter} filter
 * @returns {Picks}
 */
export function readPicks(state, samples, filter) {
	const span = samples.timed ? readSpan(state.time, samples) : null;
	const against = span && (state.against === "rest" ? "rest" : readSpan(state.against, samples));

	return { samples, filter, series: seriesPassing(samples.series, filter), span, against };
}

/**
 * Whether they may leave some samples out.
 * @param {Picks} picks
 */
export function narrows({ span, filter }) {
	return span !== null || filter.size > 0;
}

/**
 * The weight of each value of a key, in the span and under what is picked of the other keys.
 * @param {Picks} picks
 * @param {LabelKey} key
 * @param {Uint8Array} kept  1 for each stack that counts
 */
export function weighValues({ samples, filter, span }, key, kept) {
	const weights = new Float64Array(key.values.length);

	for (const series of seriesPassing(samples.series, withValues(filter, key, [])))
		weights[key.ofSet[series.labels]] += samples.weigh(series, span ?? ALL_TIME, kept);
	return weights;
}
