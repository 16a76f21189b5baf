// Copies a frame's name or stack, as the input spelled it.

import { notify } from "../base/dom.js";
import { ROOT_NAME } from "../profile/names.js";
/** @import { Frame } from "../trees/frame.js" */

/**
 * The frames from the graph's root to this one, as in a folded line: callers first.
 * @param {Frame} frame
 */
export function stackText(frame) {
	const { names } = frame.tree.profile;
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
	const supply = (/** @type {ClipboardEvent} */ event) => {
		event.clipboardData?.setData("text/plain", text);
		event.preventDefault();
	};
	document.addEventListener("copy", supply);
	const copied = document.execCommand("copy");
	document.removeEventListener("copy", supply);
	notify(copied ? `Copied the ${what}` : "The browser refused to copy");
}
