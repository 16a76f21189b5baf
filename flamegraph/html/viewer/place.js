// A place in a graph: the zoomed frame and the part of it in view. In the URL it is the frame's
// address, followed when magnified by _FROM_TO.

import { clamp } from "./dom.js";
import { locateFrame } from "./frame.js";
import { weigh } from "./weight.js";
/** @import { Frame, Tree } from "./frame.js" */
/** @import { Side } from "./weight.js" */

/** @typedef {{zoom: Frame, range: [number, number]}} Place */

const SMALLEST_RANGE = 1e-9;

/**
 * @param {Frame} zoom
 * @param {[number, number]} range
 */
export function writePlace(zoom, [from, to] = [0, 1]) {
	return to - from < 1 ? `${zoom.address}_${from}_${to}` : zoom.address;
}

/**
 * @param {string} text  anything at all: what makes no sense gives the whole graph
 * @param {Tree} tree
 * @param {Side} side
 * @returns {Place}
 */
export function readPlace(text, tree, side) {
	const [address, ...ends] = text.split("_");
	const [from, to] = ends.map(Number);
	const valid = from >= 0 && to <= 1 && to - from > SMALLEST_RANGE / 2;
	return { zoom: locateFrame(tree, address, side), range: valid ? [from, to] : [0, 1] };
}

/**
 * The place after magnifying about a point and then moving sideways.
 * @param {Place} place
 * @param {number} factor
 * @param {number} point  that stays still, as a fraction of the view's width
 * @param {number} shift  likewise a fraction
 */
export function magnifiedPlace({ zoom, range: [from, to] }, factor, point, shift) {
	const size = clamp((to - from) / factor, SMALLEST_RANGE, 1);
	const start = clamp(from + (to - from - size) * point + shift * size, 0, 1 - size);
	return writePlace(zoom, [start, start + size]);
}

/**
 * The widest place in which a frame takes up at least that share of the view.
 * @param {Frame} frame
 * @param {number} share
 * @param {Side} side
 */
export function placeShowing(frame, share, side) {
	const most = Number(weigh(frame, side)) / share;
	let zoom = frame;
	while (zoom.parent && weigh(zoom.parent, side) <= most) zoom = zoom.parent;
	return writePlace(zoom);
}
