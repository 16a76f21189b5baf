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
 * @property {Frame | null} selected
 * @property {Order} order
 * @property {Side} side
 * @property {Matches | null} matches
 */

/**
 * One frame, or a crowd: a run of siblings too narrow to tell apart.
 * @typedef {object} Box
 * @property {Frame} frame  the first of a crowd
 * @property {number} row  its depth, unless other lanes of a chart come before its own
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
const SLIVER = 1;

/**
 * Adds to a row the children of one box.
 * @param {Row} row  the one past the parent's
 * @param {Box} parent
 * @param {Scene} scene
 * @param {number} scale  pixels for a unit of size
 * @param {number} width
 */
function placeChildren(row, parent, { order, side, matches }, scale, width) {
	const { tree, stretch } = parent.frame;
	const origin = stretch ? weigh(stretch.start, side) : 0;
	/** @type {Box | null} */
	let crowd = null;
	let right = parent.left;

	for (const frame of parent.frame.sortedChildren(order, side)) {
		const size = frame.size(side) * scale;
		const left = frame.stretch
			? parent.left + Number(weigh(frame.stretch.start, side) - origin) * scale
			: right;
		right = left + size;
		if (left >= width) break;
		if (right <= 0 || !(weigh(frame, side) > 0)) continue;

		// Most calls in a chart of samples are narrow, so crowds would hide all of it. Instead the
		// first call in each sliver of time stands for the others.
		const latest = row.boxes.at(-1);
		const getsSliver = tree.profile.chart && !(latest && left < latest.left + SLIVER);
		if (size >= NARROWEST || getsSliver) {
			const end = getsSliver ? Math.max(right, left + SLIVER) : right;
			row.boxes.push({ frame, row: parent.row + 1, left, right: end, crowd: 0 });
			crowd = null;
			continue;
		}
		if (!tree.profile.chart) {
			if (!crowd || left - crowd.right > NARROWEST)
				row.boxes.push((crowd = { frame, row: parent.row + 1, left, right, crowd: 0 }));
			crowd.right = right;
			crowd.crowd++;
		}

		const traced = row.traces.at(-1) === Math.floor(left);
		if (matches && !traced && weigh(tree.matched(frame, matches), side) > 0)
			row.traces.push(Math.floor(left));
	}
}

/**
 * @param {Scene} scene
 * @param {number} width
 * @returns {Row[]} from the root's; the zoomed frame's ancestors fill theirs
 */
export function layOut(scene, width) {
	const { zoom, range, side } = scene;
	const span = width / (range[1] - range[0]);
	const scale = span / zoom.size(side);
	const left = -range[0] * span;
	const { chart, copies } = zoom.tree.profile;
	/** @type {Row[]} */
	const rows = [];

	/** @param {Frame} frame */
	const fillRow = (frame) => {
		const box = { frame, row: rows.length, left, right: left + span, crowd: 0 };
		rows.push({ boxes: [box], traces: [] });
	};
	const grow = () => {
		while (Number.isFinite(scale)) {
			/** @type {Row} */
			const row = { boxes: [], traces: [] };
			for (const box of rows[rows.length - 1].boxes)
				if (!box.crowd) placeChildren(row, box, scene, scale, width);
			if (row.boxes.length === 0) break;
			rows.push(row);
		}
	};

	zoom.path().forEach(fillRow);
	if (chart && copies?.head && !zoom.parent) {
		for (const lane of zoom.children) {
			fillRow(lane);
			grow();
		}
	} else {
		grow();
	}
	return rows;
}
