// What surrounds the graphs: the heading, the theme, the toolbar's looks and the legend.

import { find, findAll } from "./dom.js";
import { plural } from "./format.js";
import { hasMeasure } from "./state.js";
/** @import { Profile } from "./decode.js" */
/** @import { Format } from "./format.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Store } from "./state.js" */

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {Settings} settings
 * @param {Profile} profile
 * @param {Format} format
 */
export function dressPage(settings, { whole, nodes, differential }, format) {
	const root = document.documentElement;
	const widest = Math.max(format.brief(whole.before).length, format.brief(whole.after).length);
	const weight =
		(differential ? `${format.brief(whole.before)} → ` : "") + format.amount(whole.after);

	find("h1").textContent = settings.title;
	find("#subtitle").textContent = settings.subtitle;
	find("#notes").textContent = settings.notes;
	find("#summary").textContent = `${weight} · ${plural(nodes.name.length - 1, "frame")}`;

	root.classList.toggle("negate", settings.negate);
	root.style.setProperty("--digits", String(settings.units.length > 0 ? 9 : widest + 1));
	if (settings.searchColor) root.style.setProperty("--match", settings.searchColor);
	if (settings.font) root.style.setProperty("--frame-font", settings.font);
	if (settings.backgroundTop)
		root.style.setProperty(
			"--backdrop",
			`linear-gradient(${settings.backgroundTop}, ${settings.backgroundBottom})`,
		);
}

/**
 * Shows the controls that apply to the state, and which of them are on.
 * @param {Store} store
 */
export function reflectState({ state, choices }) {
	const root = document.documentElement;

	root.dataset.theme =
		state.theme !== "auto" ? state.theme : prefersDark.matches ? "dark" : "light";
	root.dataset.view = state.view === "table" ? "table" : "graph";
	root.dataset.side = choices.side.length > 1 ? state.side : "only";
	find("#measure").hidden = !hasMeasure(state);

	for (const button of /** @type {HTMLButtonElement[]} */ (findAll("button[name]"))) {
		button.hidden = !choices[button.name].includes(button.value);
		button.ariaPressed = String(state[button.name] === button.value);
	}
}

/**
 * @param {number} strongest  the change that gets the full colour
 * @param {Format} format
 */
export function showLegend(strongest, format) {
	find("#least").textContent = format.signed(-strongest, "brief");
	find("#most").textContent = format.signed(strongest, "brief");
}
