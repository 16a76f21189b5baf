// What the buttons with data-do in page.html do.

import { find, findAll, notify } from "../base/dom.js";
import { ROOT_NAME } from "../profile/names.js";
import { copyText, stackText } from "./clipboard.js";
import { openMenu } from "./menu.js";
import { download, foldedText, svgText } from "./save.js";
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
function resetZoom({ store }) {
	store.update(store.state.view === "table" ? { callers: "", callees: "" } : { zoom: "" });
}

/**
 * Takes back one of what narrows or marks the view: the zoom, the search, the mark, the span.
 * @param {Viewer} viewer
 */
export function stepBack(viewer) {
	const { store } = viewer;
	const key = ["search", "function", "against", "time"].find((each) => store.state[each]);

	if (!find("#reset").hidden) resetZoom(viewer);
	else if (key) store.update({ [key]: "" });
}

/**
 * Says in words what narrows the view, for a picture that has no controls to show it.
 * @param {Viewer} viewer
 */
function captionOf({ settings, store }) {
	const chips = findAll(".chip").filter((chip) => chip.offsetParent);
	const search = store.state.search && `Search: ${store.state.search}`;
	const parts = [find("#summary"), ...chips].map((part) => part.textContent);
	return [settings.subtitle, store.state.metric, ...parts, search].filter(Boolean).join(" · ");
}

/** @type {Record<string, Action>} */
export const ACTIONS = {
	next: (viewer) => stepThroughMatches(viewer, 1),
	previous: (viewer) => stepThroughMatches(viewer, -1),
	reset: resetZoom,
	clear: ({ store }, { value }) =>
		store.update(Object.fromEntries(value.split(" ").map((key) => [key, ""]))),
	theme: ({ store }) =>
		store.update({
			theme: document.documentElement.dataset.theme === "dark" ? "light" : "dark",
		}),
	help: () => /** @type {HTMLDialogElement} */ (find("#help")).showModal(),

	pick: onFrame((viewer, { name }) => viewer.tableView.pick(name)),
	mark: onFrame(({ store }, { name }) =>
		store.update({ function: String(name), search: "", callers: "", callees: "" }),
	),
	copyName: onFrame((_, { name, tree }) => copyText(tree.profile.names.full[name], "name")),
	copyStack: onFrame((_, frame) => copyText(stackText(frame), "stack")),
	details: (viewer) => viewer.toggleDetails(),

	frameMenu: (viewer, button) => viewer.openFrameMenu(button.getBoundingClientRect()),
	reshape: onFrame((viewer, { name }, { value }) =>
		viewer.reshape([...viewer.steps, { verb: value, name }]),
	),
	fold: (viewer) => viewer.reshape([...viewer.steps, { verb: "fold", name: ROOT_NAME }]),
	undo: (viewer) => viewer.reshape(viewer.steps.slice(0, -1)),

	compareRest: ({ store }) =>
		store.update({ against: store.state.against === "rest" ? "" : "rest", side: "diff" }),
	compareSpan: ({ timeline }) => timeline.askForSecond(),
	magnifySpan: ({ timeline }) => timeline.magnifySpan(),
	wholeTime: ({ store }) => store.update({ window: "" }),

	saveMenu: (_, button) => openMenu("#save-menu", button.getBoundingClientRect()),
	saveSvg: (viewer) => download(svgText(viewer.graph, viewer.settings, captionOf(viewer)), "svg"),
	saveFolded(viewer) {
		const { zoom, side } = viewer.graph.scene;
		const inTable = viewer.store.state.view === "table";
		download(
			foldedText(inTable ? viewer.trees.get(ROOT_NAME, false, false).root : zoom, side),
			"folded",
		);
	},
};
