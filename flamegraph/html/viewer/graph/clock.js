// The clock of a flame chart, and of the timeline above it.

import { make } from "../base/dom.js";
import { spanText, timeText } from "../base/format.js";
import { roundStep } from "../base/numbers.js";
/** @import { Span } from "../profile/samples.js" */
/** @import { Frame } from "../trees/frame.js" */
/** @import { Scene } from "./layout.js" */

/** @typedef {{x: number, text: string}} Mark */

const MARK_SPACING = 80;

/**
 * Marks at round times.
 * @param {Span} span
 * @param {number} width
 * @param {(tick: number) => string} textOf
 * @returns {Mark[]}
 */
export function marksOver([from, to], width, textOf) {
	const step = roundStep(((to - from) * MARK_SPACING) / Math.max(width, 1));
	const xOf = (/** @type {number} */ tick) => ((tick - from) / (to - from)) * width;
	const marks = [];

	for (let tick = Math.ceil(from / step) * step; tick < to; tick += step)
		if (xOf(tick) < width - MARK_SPACING / 2) marks.push({ x: xOf(tick), text: textOf(tick) });
	return marks;
}

/**
 * @param {HTMLElement} axis
 * @param {Mark[]} marks
 */
export function showMarks(axis, marks) {
	axis.replaceChildren(
		...marks.map(({ x, text }) => {
			const mark = make("span", "", text);
			mark.style.left = `${x}px`;
			return mark;
		}),
	);
}

/**
 * The marks of a chart of samples. Any other graph has none.
 * @param {Scene} scene
 * @param {number} width
 */
export function clockOf({ zoom, range }, width) {
	const { chart } = zoom.tree.profile;
	const { stretch } = zoom;
	if (!chart || !stretch) return [];

	const [from, to] = range.map((part) => stretch.start.after + part * stretch.size.after);
	return marksOver([from, to], width, (tick) => timeText(tick, chart.perSecond));
}

/**
 * When a call in a chart of samples began and ended, or else "".
 * @param {Frame} frame
 */
export function timesOf({ tree, stretch }) {
	const { chart } = tree.profile;
	if (!chart || !stretch || stretch === tree.sequence?.whole) return "";

	const { start, size } = stretch;
	const [from, to] = [start.after, start.after + size.after].map(Math.round);
	return from === to ? timeText(from, chart.perSecond) : spanText([from, to], chart.perSecond);
}
