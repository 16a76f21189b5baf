// The part of the samples that is picked. In the URL a span is FROM,TO in seconds.

/** @import { State } from "../page/state.js" */
/** @import { Samples, Span, Thread } from "./samples.js" */

/**
 * @typedef {object} Picks
 * @property {Samples} samples
 * @property {Thread[]} threads  all of them, unless some are picked
 * @property {Span | null} span
 * @property {Span | "rest" | null} against  what the span is compared with
 */

/**
 * @param {string} text  an end that is left out is the recording's
 * @param {Samples} samples
 * @returns {Span | null} null for what makes no sense
 */
export function readSpan(text, { perSecond, length }) {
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
export function writeSpan(span, { perSecond }) {
	return span.map((tick) => tick / perSecond).join();
}

/**
 * @param {State} state
 * @param {Samples} samples
 * @returns {Picks}
 */
export function readPicks(state, samples) {
	const keys = new Set(state.threads.split(","));
	const picked = samples.threads.filter(({ key }) => keys.has(key));
	const span = readSpan(state.time, samples);
	const against = span && (state.against === "rest" ? "rest" : readSpan(state.against, samples));

	return { samples, threads: picked.length > 0 ? picked : samples.threads, span, against };
}
