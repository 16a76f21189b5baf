// Magnifying about a point and moving sideways, which graphs and the timeline do alike.

import { clamp } from "./numbers.js";

/**
 * The point stays still. It and the shift are fractions of the view's width.
 * @typedef {[factor: number, point: number, shift: number]} Move
 */

/**
 * @param {[number, number]} range  what is in view, within 0 to whole
 * @param {number} least
 * @param {number} whole
 * @param {Move} move
 * @returns {[number, number]}
 */
export function magnifyRange([from, to], least, whole, [factor, point, shift]) {
	const size = Math.min(Math.max((to - from) / factor, least), whole);
	const start = clamp(from + (to - from - size) * point + shift * size, 0, whole - size);
	return [start, start + size];
}

/**
 * Keeps a wheel from the browser if it asks for a move. A pinch arrives with Ctrl held.
 * @param {WheelEvent} event
 * @param {number} width  of its target
 * @param {boolean} magnified
 * @returns {Move | null}
 */
export function takeWheel(event, width, magnified) {
	const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
	const pinching = event.ctrlKey || event.metaKey;
	if (!pinching && !(sideways && magnified)) return null;

	event.preventDefault();
	const factor = pinching ? 2 ** (-clamp(event.deltaY, -50, 50) / 80) : 1;
	const shift = pinching ? 0 : (event.deltaX || event.deltaY) / width;
	return [factor, event.offsetX / width, shift];
}
