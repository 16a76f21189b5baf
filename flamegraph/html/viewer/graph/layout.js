// Places the frames that are wide enough to see, row by row, in CSS pixels.

import { weigh } from "../base/weight.js";
/** @import { Side } from "../base/weight.js" */
/** @import { Matches } from "../search/matches.js" */
/** @import { Frame, Order } from "../trees/frame.js" */

/**
 * What a graph shows.
 * @typedef {object} Scene
 * @property {Frame} zoom
 * @property {[number, number]} range  the part of the zoomed frame in view, within 0 to 1
 * @property {number | null} scroll  in pixels, if it is not where zooming leaves it
 * @property {Order} order
 * @property {Side} side
 * @property {Matches | null} matches
 */

/**
 * One frame, or a crowd: a run of siblings too narrow to tell apart.
 * @typedef {object} Box
 * @property {Frame} frame  the first of a crowd
 * @property {number} left
 * @property {number} right
 * @property {number} crowd  how many frames it holds; 0 for a frame of its own
 */

/**
 * @typedef {object} Row
 * @property {Box[]} boxes  from left to right
 * @property {number[]} traces  where narrow frames hide a match, in themselves or past them
 */

const NARROWEST = 0.5;

/**
 * Adds to a row the children of one box.
 * @param {Row} row
 * @param {Box} parent
 * @param {Scene} scene
 * @param {number} scale  pixels for a unit of weight
 * @param {number} width
 */
function placeChildren(row, parent, { order, side, matches }, scale, width) {
	const { tree } = parent.frame;
	const origin = tree.start ? weigh(tree.start(parent.frame), side) : 0;
	/** @type {Box | null} */
	let crowd = null;
	let right = parent.left;

	for (const frame of parent.frame.sortedChildren(order, side)) {
		const size = Number(weigh(frame, side)) * scale;
		const left = tree.start
			? parent.left + Number(weigh(tree.start(frame), side) - origin) * scale
			: right;
		right = left + size;
		if (left >= width) break;
		if (right <= 0 || size === 0) continue;

		if (size >= NARROWEST) {
			row.boxes.push({ frame, left, right, crowd: 0 });
			crowd = null;
			continue;
		}
		if (!crowd || left - crowd.right > NARROWEST)
			row.boxes.push((crowd = { frame, left, right, crowd: 0 }));
		crowd.right = right;
		crowd.crowd++;

		const traced = row.traces.at(-1) === Math.floor(left);
		if (matches && !traced && weigh(tree.matched(frame, matches), side) > 0)
			row.traces.push(Math.floor(left));
	}
}

/**
 * @param {Scene} scene
 * @param {number} width
 * @returns {Row[]} by depth; the zoomed frame's ancestors fill their rows
 */
export function layOut(scene, width) {
	const [from, to] = scene.range;
	const span = width / (to - from);
	const scale = span / Number(weigh(scene.zoom, scene.side));
	const left = -from * span;
	/** @type {Row[]} */
	const rows = scene.zoom.path().map((frame) => ({
		boxes: [{ frame, left, right: left + span, crowd: 0 }],
		traces: [],
	}));

	while (Number.isFinite(scale)) {
		/** @type {Row} */
		const row = { boxes: [], traces: [] };
		for (const box of rows[rows.length - 1].boxes)
			if (!box.crowd) placeChildren(row, box, scene, scale, width);
		if (row.boxes.length === 0) break;
		rows.push(row);
	}
	return rows;
}
