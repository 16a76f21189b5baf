// The axis of time of a flame chart, and of the timeline above it.

import { make } from "../base/dom.js";
/** @import { Mark } from "../base/clock.js" */
/** @import { Frame } from "../trees/frame.js" */
/** @import { Scene } from "./layout.js" */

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
	return chart.clock.marks([from, to], width);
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
	return chart.clock.spanText([from, to]);
}
