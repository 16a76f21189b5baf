// What the buttons with data-do in page.html do.

import { find, notify } from "../base/dom.js";
import { withValues, writeFilter } from "../profile/labels.js";
import { ROOT_NAME } from "../profile/names.js";
import { AWAITED } from "../timeline/timeline.js";
import { copyText, stackText } from "./clipboard.js";
import { openMenu } from "./menu.js";
import { pictureOf } from "./picture.js";
import { download, foldedText, pngOf, svgText } from "./save.js";
/** @import { Frame } from "../trees/frame.js" */
/** @import { Viewer } from "../viewer.js" */

/** @typedef {(viewer: Viewer, button: HTMLButtonElement) => void} Action */

/**
 * Makes an action of something done to the frame under the pointer, or else the selected one.
 * @param {(viewer: Viewer, frame: Frame, button: HTMLButtonElement) => void} act
 * @returns {Action}
 */
function onFrame(act) {
	return (viewer, button) => {
		const frame = viewer.subject;
		if (frame.name === ROOT_NAME)
			notify("Click a frame first, or point at one and press the key");
		else act(viewer, frame, button);
	};
}

/**
 * @param {Viewer} viewer
 * @param {1 | -1} direction
 */
export async function stepThroughMatches(viewer, direction) {
	await viewer.searchBar.settled;
	if (viewer.store.state.view === "table") viewer.tableView.stepThroughMatches(direction);
	else viewer.searchBar.step(viewer.graph, direction);
}

/** @param {Viewer} viewer */
function resetZoom(viewer) {
	clearKeys(
		viewer,
		viewer.store.state.view === "table" ? "callers callees selected" : "zoom selected",
	);
}

/** What Esc takes back once the zoom is reset, in this order. */
const NARROWING = ["search", "function", "against", "time", "threads where", "window", "selected"];

/**
 * @param {Viewer} viewer
 * @param {string} keys  of the state, with blanks between them
 */
function clearKeys({ store }, keys) {
	store.update(Object.fromEntries(keys.split(" ").map((key) => [key, ""])));
}

/**
 * Takes back one of what narrows or marks the view.
 * @param {Viewer} viewer
 */
export function stepBack(viewer) {
	const { state } = viewer.store;
	const keys = NARROWING.find((each) => each.split(" ").some((key) => state[key]));

	if (state.against === AWAITED) clearKeys(viewer, "against");
	else if (!find("#reset").hidden) resetZoom(viewer);
	else if (keys) clearKeys(viewer, keys);
}

/**
 * A label is in no stack of the recording, so steps of reshaping would not find it.
 * @param {Viewer} viewer
 * @param {string} verb
 * @param {number} name
 */
function reshapeByLabel({ store, lens }, verb, name) {
	const key = lens.recording.labels.filter(({ firstName }) => firstName <= name).at(-1);
	if (!key) return;

	const value = name - key.firstName;
	const filter = lens.filter(store.state);
	const others = [...(filter.get(key) ?? key.values.keys())].filter((each) => each !== value);

	if (verb === "hide" && lens.profile(store.state).chart) notify("Each lane needs its thread");
	else if (verb === "hide") store.update({ group: "" });
	else if (verb === "drop" && others.length === 0) notify("That would leave nothing to show");
	else store.update(writeFilter(withValues(filter, key, verb === "drop" ? others : [value])));
}

/** @type {Record<string, Action>} */
export const ACTIONS = {
	next: (viewer) => stepThroughMatches(viewer, 1),
	previous: (viewer) => stepThroughMatches(viewer, -1),
	reset: resetZoom,
	clear: (viewer, { value }) => clearKeys(viewer, value),
	theme: ({ store }) =>
		store.update({
			theme: document.documentElement.dataset.theme === "dark" ? "light" : "dark",
		}),
	help: () => /** @type {HTMLDialogElement} */ (find("#help")).showModal(),

	pick: onFrame((viewer, { name }) => viewer.tableView.pick(name)),
	mark: onFrame(({ store }, { name }) => store.update({ function: String(name), search: "" })),
	copyName: onFrame((_, { name, tree }) => copyText(tree.profile.names.full[name], "name")),
	copyStack: onFrame((_, frame) => copyText(stackText(frame), "stack")),
	details: (viewer) => viewer.toggleDetails(),

	frameMenu: (viewer, button) => viewer.openFrameMenu(button.getBoundingClientRect()),
	reshape: onFrame((viewer, { name }, { value }) =>
		viewer.names.isLabel(name)
			? reshapeByLabel(viewer, value, name)
			: viewer.reshape([...viewer.steps, { verb: value, name }]),
	),
	fold: (viewer) => viewer.reshape([...viewer.steps, { verb: "fold", name: ROOT_NAME }]),
	undo: (viewer) => viewer.reshape(viewer.steps.slice(0, -1)),

	compareRest: ({ store }) =>
		store.update({ against: store.state.against === "rest" ? "" : "rest", side: "diff" }),
	compareSpan: ({ store }, { ariaPressed }) =>
		store.update({ against: ariaPressed === "true" ? "" : AWAITED }),
	magnifySpan: ({ timeline }) => timeline.magnifySpan(),
	wholeTime: ({ store }) => store.update({ window: "" }),

	saveMenu: (_, button) => openMenu("#save-menu", button.getBoundingClientRect()),
	saveSvg: (viewer) => download(svgText(pictureOf(viewer)), "svg"),
	savePng: (viewer) =>
		pngOf(pictureOf(viewer)).then(
			(png) => download([png], "png"),
			(error) => notify(error.message),
		),
	saveFolded(viewer) {
		const { zoom, side } = viewer.graph.scene;
		const inTable = viewer.store.state.view === "table";
		download(
			foldedText(inTable ? viewer.trees.get(ROOT_NAME, false, false).root : zoom, side),
			"folded",
		);
	},
};
