// Menus. Each is a modal dialog, which gives it the focus and lets Esc close it.

import { find } from "../base/dom.js";
import { clamp } from "../base/numbers.js";

const MENU_MARGIN = 6;

/**
 * @param {string} selector
 * @param {DOMRect} anchor  it opens below this, or above where there is no room
 */
export function openMenu(selector, anchor) {
	const menu = /** @type {HTMLDialogElement} */ (find(selector));
	menu.showModal();

	const { offsetWidth, offsetHeight } = menu;
	const below = anchor.bottom + offsetHeight + 2 * MENU_MARGIN < innerHeight;
	const top = below ? anchor.bottom + MENU_MARGIN : anchor.top - offsetHeight - MENU_MARGIN;
	menu.style.left = `${clamp(anchor.left, 0, innerWidth - offsetWidth - MENU_MARGIN)}px`;
	menu.style.top = `${Math.max(0, top)}px`;
}

/** @param {HTMLDialogElement} menu */
export function connectMenu(menu) {
	// Before the item acts, since nothing outside an open dialog can take the focus.
	menu.addEventListener("click", () => menu.close(), { capture: true });
	menu.addEventListener("keydown", (event) => {
		const items = [...menu.querySelectorAll("button")];
		const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
		const at = items.findIndex((item) => item === document.activeElement);
		if (step) items.at((at + step) % items.length)?.focus();
	});
}
