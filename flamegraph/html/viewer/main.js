// Starts the viewer. The page holds all these files as one module, without their imports and with
// this one last. So top-level names must be unique, and only this file may use another's at load.

import { find, findAll } from "./base/dom.js";
import { prefersDark } from "./page/chrome.js";
import { connectControls } from "./page/controls.js";
import { readSettings } from "./page/settings.js";
import { decodeRecording } from "./profile/decode.js";
import { Viewer } from "./viewer.js";

/**
 * A window moved to another screen may keep its size and change its density.
 * @param {() => void} onChange
 */
function watchDensity(onChange) {
	const current = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
	const changed = () => {
		onChange();
		watchDensity(onChange);
	};
	current.addEventListener("change", changed, { once: true });
}

/**
 * @param {HTMLElement} element
 * @param {() => void} onChange
 */
function watchSize(element, onChange) {
	const measure = () => `${element.clientWidth} ${element.clientHeight}`;
	let size = measure();
	// An observer also reports the size that it starts with.
	new ResizeObserver(() => {
		if (size !== measure()) onChange();
		size = measure();
	}).observe(element);
}

async function start() {
	const source = find("#profile");
	const recording = await decodeRecording(source.textContent ?? "");
	const viewer = new Viewer(recording, readSettings(source.dataset));
	const render = () => viewer.render();

	source.remove();
	document.body.ariaBusy = "false";
	for (const part of findAll("#stage, #sandwich")) watchSize(part, render);
	render();
	connectControls(viewer);
	prefersDark.addEventListener("change", render);
	watchDensity(render);
}

start().catch((error) => {
	document.body.ariaBusy = "true";
	find("#loading").textContent = `This profile cannot be read; the file may be damaged. ${error}`;
});
