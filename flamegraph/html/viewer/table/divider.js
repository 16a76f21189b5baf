// The line between the table and its graphs, which can be dragged or moved by the arrow keys.

import { clamp } from "../base/numbers.js";

const DIVIDER_STEP = 32;
const NARROWEST_PANE = 160;

/** @param {HTMLElement} divider  sets the width of the element before it */
export function connectDivider(divider) {
	const pane = /** @type {HTMLElement} */ (divider.previousElementSibling);
	/** @param {number} width */
	const resize = (width) => {
		const room = pane.parentElement?.clientWidth ?? 0;
		const share = (100 * clamp(width, NARROWEST_PANE, room - NARROWEST_PANE)) / room;
		pane.style.setProperty("--split", `${share}%`);
		divider.ariaValueNow = share.toFixed();
	};

	divider.addEventListener("pointerdown", (event) => divider.setPointerCapture(event.pointerId));
	divider.addEventListener("pointermove", ({ pointerId, clientX }) => {
		if (divider.hasPointerCapture(pointerId)) resize(clientX - pane.offsetLeft);
	});
	divider.addEventListener("keydown", (event) => {
		const step = { ArrowLeft: -DIVIDER_STEP, ArrowRight: DIVIDER_STEP }[event.key];
		if (!step) return;
		event.preventDefault();
		resize(pane.offsetWidth + step);
	});
}
