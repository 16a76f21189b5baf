// Turns buttons, typing and keys into changes to the viewer. In page.html, a button with a name
// and a value sets that key of the state, one with data-do runs that action, and
// aria-keyshortcuts gives either a key.

import { copyText, stackText } from "./clipboard.js";
import { find, findAll } from "./dom.js";
/** @import { Frame } from "./frame.js" */
/** @import { Viewer } from "./viewer.js" */

/**
 * @param {Viewer} viewer
 * @param {string} key
 * @param {string} value
 */
function choose({ store }, key, value) {
	// A place belongs to its tree, and these changes show another tree.
	const retimed = key === "sort" && (value === "time") !== (store.state.sort === "time");
	store.update(key === "reversed" || retimed ? { [key]: value, zoom: "" } : { [key]: value });
}

/**
 * @param {Viewer} viewer
 * @param {1 | -1} direction
 */
async function stepThroughMatches(viewer, direction) {
	await viewer.searchBar.settled;
	if (viewer.store.state.view === "table") viewer.table.step(direction);
	else viewer.searchBar.step(viewer.graph, direction);
}

/** @param {Viewer} viewer */
function resetZoom({ store }) {
	store.update(store.state.view === "table" ? { callers: "", callees: "" } : { zoom: "" });
}

/**
 * The frame under the pointer, or else the selected one.
 * @param {Viewer} viewer
 * @returns {Frame}
 */
function subjectOf(viewer) {
	const shown = Object.values(viewer.graphs).filter((graph) => graph.element.offsetParent);
	const box = shown.find((graph) => graph.pointed)?.pointed;
	return box && !box.crowd ? box.frame : viewer.graph.selection;
}

/** @type {Record<string, (viewer: Viewer) => void>} */
const ACTIONS = {
	next: (viewer) => stepThroughMatches(viewer, 1),
	previous: (viewer) => stepThroughMatches(viewer, -1),
	reset: resetZoom,
	pick: (viewer) => viewer.pick(subjectOf(viewer).name),
	copyName: (viewer) => copyText(viewer.profile.names.full[subjectOf(viewer).name], "name"),
	copyStack: (viewer) => copyText(stackText(subjectOf(viewer), viewer.profile.names), "stack"),
	theme: (viewer) =>
		choose(
			viewer,
			"theme",
			document.documentElement.dataset.theme === "dark" ? "light" : "dark",
		),
	help: () => /** @type {HTMLDialogElement} */ (find("#help")).showModal(),
};

/**
 * @param {Viewer} viewer
 * @param {HTMLButtonElement} button
 */
function pressButton(viewer, button) {
	const { name, value, dataset } = button;
	if (dataset.do) ACTIONS[dataset.do](viewer);
	else choose(viewer, name, "toggle" in dataset ? viewer.store.next(name) : value);
}

/**
 * The part of the page that takes the arrow keys.
 * @param {Viewer} viewer
 */
function focalPart(viewer) {
	const inGraph = viewer.graph.element === document.activeElement;
	return viewer.store.state.view === "table" && !inGraph ? viewer.table : viewer.graph;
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
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was used
 */
function keyOnPage(viewer, { key, target }) {
	const shortcut = /^[A-Z]$/.test(key) ? `Shift+${key}` : key.toUpperCase();
	const button = findAll("button").find((each) => each.ariaKeyShortcuts === shortcut);
	const part = focalPart(viewer);

	if (button) {
		if (button.offsetParent) button.click();
	} else if (key === "s" || (key === "m" && find("#measure").offsetParent)) {
		const choice = key === "s" ? "sort" : "color";
		choose(viewer, choice, viewer.store.next(choice));
	} else if (key === "Escape") {
		if (find("#reset").hidden) viewer.store.update({ search: "" });
		else resetZoom(viewer);
	} else if (!(key === "Enter" && target instanceof HTMLButtonElement) && part.press(key)) {
		part.element.focus();
	} else {
		return false;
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

	if (find("dialog[open]") || event.altKey || event.isComposing) return false;
	if (command ? event.key === "f" : event.key === "/" && event.target !== field) {
		field.focus();
		field.select();
		return true;
	}
	if (command) return false;
	return event.target === field ? keyInSearch(viewer, event) : keyOnPage(viewer, event);
}

/** @param {Viewer} viewer */
export function connectControls(viewer) {
	const { field } = viewer.searchBar;

	for (const button of /** @type {HTMLButtonElement[]} */ (findAll("button[name], [data-do]")))
		button.addEventListener("click", () => pressButton(viewer, button));
	field.addEventListener("input", () => viewer.store.update({ search: field.value }, "typing"));
	document.addEventListener("keydown", (event) => {
		if (pressKey(viewer, event)) event.preventDefault();
	});
}
