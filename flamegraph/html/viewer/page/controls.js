// Turns buttons, typing and keys into changes to the viewer. In page.html, a button with data-do
// runs that action, one with a name and a value sets that key of the state, and
// aria-keyshortcuts gives either a key.

import { find, findAll } from "../base/dom.js";
import { ACTIONS, stepBack, stepThroughMatches } from "./actions.js";
import { connectMenu } from "./menu.js";
/** @import { Viewer } from "../viewer.js" */

/**
 * @param {Viewer} viewer
 * @param {string} key
 * @param {string} value
 */
function choose(viewer, key, value) {
	const { store } = viewer;
	const leavesTable = key === "view" && store.state.view === "table" && value !== "table";

	store.update({ [key]: value });
	if (leavesTable) viewer.revealPicked();
}

/**
 * @param {Viewer} viewer
 * @param {HTMLButtonElement} button
 */
function pressButton(viewer, button) {
	const { name, value, dataset } = button;
	if (dataset.do) ACTIONS[dataset.do](viewer, button);
	else choose(viewer, name, "toggle" in dataset ? viewer.store.next(name) : value);
}

/**
 * The part of the page that takes the arrow keys.
 * @param {Viewer} viewer
 */
function focalPart(viewer) {
	const inGraph = viewer.graph.element === document.activeElement;
	return viewer.store.state.view === "table" && !inGraph ? viewer.tableView.table : viewer.graph;
}

/**
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was used
 */
function keyInSearch(viewer, { key, shiftKey }) {
	if (key === "Enter") stepThroughMatches(viewer, shiftKey ? -1 : 1);
	if (key === "Escape") viewer.store.update({ search: "" });
	if (key === "Escape" || key === "ArrowDown") focalPart(viewer).element.focus();
	return ["Enter", "Escape", "ArrowDown"].includes(key);
}

/**
 * Presses the button that has this key, if it is in sight or in a menu.
 * @param {KeyboardEvent} event
 * @param {ParentNode} within
 * @returns {boolean} whether there is one
 */
function pressShortcut({ key, shiftKey }, within) {
	const shortcut = (shiftKey && /^[a-z]$/i.test(key) ? "Shift+" : "") + key.toUpperCase();
	const button = [...within.querySelectorAll("button")].find(
		(each) => each.ariaKeyShortcuts === shortcut,
	);

	if (button?.offsetParent || button?.closest(".menu")) button.click();
	return button !== undefined;
}

/**
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was used
 */
function keyOnPage(viewer, event) {
	const { key } = event;
	const target = /** @type {HTMLElement} */ (event.target);
	const group = findAll("[data-cycle]").find((each) => each.dataset.cycle === key);
	const part = focalPart(viewer);

	if (pressShortcut(event, document)) return true;
	if (group) {
		const { name } = /** @type {HTMLButtonElement} */ (find("button", group));
		if (group.offsetParent) choose(viewer, name, viewer.store.next(name));
	} else if (key === "Escape") {
		stepBack(viewer);
	} else if (target.id === "strip" && viewer.timeline.press(event)) {
		return true;
	} else if (
		target.closest(key === "Enter" ? "button, select" : "select, aside, #tracks") ||
		!part.press(key)
	) {
		return false;
	} else {
		part.element.focus();
	}
	return true;
}

/**
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was used
 */
function pressKey(viewer, event) {
	const { field } = viewer.searchBar;
	const command = event.ctrlKey || event.metaKey;
	const dialog = find("dialog[open]");

	if (event.altKey || event.isComposing || event.defaultPrevented) return false;
	if (dialog) return !command && pressShortcut(event, dialog);
	if (command ? event.key === "f" : event.key === "/" && event.target !== field) {
		field.focus();
		field.select();
		return true;
	}
	if (event.target === field) return !command && keyInSearch(viewer, event);
	if (event.target instanceof HTMLInputElement && event.key !== "Escape") return false;
	if (command && event.key === "z") find("[data-do=undo]").click();
	return command ? event.key === "z" : keyOnPage(viewer, event);
}

/**
 * A click on a frame, a row or a chip may move another under the pointer, which the second half of
 * a double click is not meant for.
 * @param {MouseEvent} event
 */
function dropRepeatedClick(event) {
	const target = /** @type {Element} */ (event.target);
	if (event.detail > 1 && target.closest(".graph, .rows, .chip")) event.stopPropagation();
}

/** @param {Viewer} viewer */
export function connectControls(viewer) {
	const { field } = viewer.searchBar;
	const metric = /** @type {HTMLSelectElement} */ (find("#metric select"));

	for (const button of /** @type {HTMLButtonElement[]} */ (findAll("button[name], [data-do]")))
		button.addEventListener("click", () => pressButton(viewer, button));
	for (const menu of findAll(".menu")) connectMenu(/** @type {HTMLDialogElement} */ (menu));
	metric.addEventListener("change", () => viewer.store.update({ metric: metric.value }));
	field.addEventListener("input", () => viewer.store.update({ search: field.value }, "typing"));
	document.addEventListener("click", dropRepeatedClick, { capture: true });
	document.addEventListener("keydown", (event) => {
		if (pressKey(viewer, event)) event.preventDefault();
	});
}
