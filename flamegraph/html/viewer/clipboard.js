// Copies a frame's name or stack, as the input spelled it.

import { find } from "./dom.js";
import { ROOT_NAME } from "./names.js";
/** @import { Frame } from "./frame.js" */
/** @import { Names } from "./names.js" */

/**
 * The frames from the graph's root to this one, as in a folded line: callers first.
 * @param {Frame} frame
 * @param {Names} names
 */
export function stackText(frame, names) {
	const path = frame.path().filter(({ name }) => name !== ROOT_NAME);
	if (frame.tree.reversed) path.reverse();
	return path.map(({ name }) => names.full[name]).join(";");
}

/**
 * @param {string} text
 * @param {string} what  it is, for the notice
 */
export function copyText(text, what) {
	// navigator.clipboard is missing from pages served by plain HTTP, as CI artifacts often are.
	const focused = /** @type {HTMLElement} */ (document.activeElement);
	const field = /** @type {HTMLTextAreaElement} */ (find("#copier"));
	field.hidden = false;
	field.value = text;
	field.select();
	const copied = document.execCommand("copy");
	field.hidden = true;
	focused.focus();

	const notice = find("#notice");
	notice.textContent = copied ? `Copied the ${what}` : "The browser refused to copy";
	notice.animate({ opacity: [1, 1, 0], offset: [0, 0.8] }, 1600);
}
