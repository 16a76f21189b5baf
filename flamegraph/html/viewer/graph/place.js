// A place in a graph: the zoomed frame and the part of it in view. In the URL it is the frame's
// address, followed when magnified by _FROM_TO, and when scrolled by *PIXELS.

import { magnifyRange } from "../base/magnify.js";
import { locateFrame } from "../trees/frame.js";
/** @import { Move } from "../base/magnify.js" */
/** @import { Side } from "../base/weight.js" */
/** @import { Frame, Tree } from "../trees/frame.js" */
/** @import { Scene } from "./layout.js" */

/** @typedef {Pick<Scene, "zoom" | "range" | "scroll">} Place */

const SMALLEST_RANGE = 1e-9;

/**
 * @param {Frame} zoom
 * @param {[number, number]} range
 * @param {number | null} scroll
 */
export function writePlace(zoom, [from, to] = [0, 1], scroll = null) {
	const range = to - from < 1 ? `_${from}_${to}` : "";
	return zoom.address + range + (scroll === null ? "" : `*${scroll}`);
}

/**
 * @param {string} text  anything at all: what makes no sense gives the whole graph
 * @param {Tree} tree
 * @param {Side} side
 * @returns {Place}
 */
export function readPlace(text, tree, side) {
	const [view, pixels] = text.split("*");
	const [address, ...ends] = view.split("_");
	const [from, to] = ends.map(Number);
	const valid = from >= 0 && to <= 1 && to - from > SMALLEST_RANGE / 2;
	return {
		zoom: locateFrame(tree, address, side),
		range: valid ? [from, to] : [0, 1],
		scroll: Number(pixels) >= 0 ? Number(pixels) : null,
	};
}

/**
 * The same place in a tree whose rows may have moved.
 * @param {string} text
 */
export function unscrolled(text) {
	return text.split("*")[0];
}

/**
 * A selected frame is written as its name and its address, so no other can stand in for it.
 * @param {Frame | null} frame
 */
export function writeSelection(frame) {
	return frame ? `${frame.name}_${frame.address}` : "";
}

/**
 * @param {string} text  anything at all
 * @param {Tree} tree
 * @param {Side} side
 */
export function readSelection(text, tree, side) {
	const [name, address = ""] = text.split("_");
	const frame = locateFrame(tree, address, side);
	return String(frame.name) === name ? frame : null;
}

/**
 * @param {Place} place
 * @param {Move} move
 */
export function magnifiedPlace({ zoom, range, scroll }, ...move) {
	return writePlace(zoom, magnifyRange(range, SMALLEST_RANGE, 1, move), scroll);
}

/**
 * The widest place in which a frame takes up at least that share of the view.
 * @param {Frame} frame
 * @param {number} share
 * @param {Side} side
 */
export function placeShowing(frame, share, side) {
	const most = frame.size(side) / share;
	let zoom = frame;
	while (zoom.parent && zoom.parent.size(side) <= most) zoom = zoom.parent;
	return writePlace(zoom);
}
