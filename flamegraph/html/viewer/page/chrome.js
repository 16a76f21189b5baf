// What surrounds the graphs: the heading, the theme, the toolbar's looks and the legend.

import { find, findAll, makeChip } from "../base/dom.js";
import { percent } from "../base/format.js";
import { ROOT_NAME, visible } from "../profile/names.js";
import { narrows } from "../profile/picks.js";
import { VERBS } from "../profile/reshape.js";
import { hasMeasure } from "./state.js";
/** @import { Metric, Recording } from "../profile/decode.js" */
/** @import { Measure } from "../profile/functions.js" */
/** @import { Names } from "../profile/names.js" */
/** @import { Picks } from "../profile/picks.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Step } from "../profile/reshape.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Store } from "./state.js" */

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {Settings} settings
 * @param {Recording} recording
 */
export function dressPage(settings, { metrics }) {
	const root = document.documentElement;

	find("h1").textContent = settings.title;
	find("#subtitle").textContent = find("#subtitle").title = settings.subtitle;
	find("#notes").textContent = settings.notes;
	find("#metric").hidden = metrics.length < 2;
	find("#metric select").replaceChildren(
		...metrics.map(({ name }) => new Option(visible(name), name)),
	);

	root.classList.toggle("negate", settings.negate);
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
 * @param {Profile} profile
 */
export function reflectState({ state, choices }, { differential }) {
	const root = document.documentElement;

	root.dataset.theme =
		state.theme !== "auto" ? state.theme : prefersDark.matches ? "dark" : "light";
	root.dataset.view = state.view === "table" ? "table" : "graph";
	root.dataset.side = differential ? state.side : "only";
	find("#measure").hidden = !hasMeasure(state);
	find("#inspector").hidden = state.details === "no";
	/** @type {HTMLSelectElement} */ (find("#metric select")).value = state.metric;

	for (const button of /** @type {HTMLButtonElement[]} */ (findAll("button[name]"))) {
		button.hidden = !choices[button.name].includes(button.value);
		button.ariaPressed = String(state[button.name] === button.value);
	}
}

/**
 * How much there is, and how much of the recording that is.
 * @param {Profile} profile
 * @param {Metric} metric
 * @param {Picks | null} picks
 */
function summaryOf({ whole, format, differential, copies }, metric, picks) {
	const rounded = picks && (narrows(picks) || copies) && !picks.samples.exact;
	const weight = (rounded ? "≈ " : "") + format.amount(whole.after);
	const after = Number(whole.after) / 10 ** (format.decimals - metric.decimals);

	if (picks?.against && !(whole.before > 0)) return `${weight} · Before is empty`;
	if (picks?.against && !(whole.after > 0))
		return `After is empty · Before has ${format.amount(whole.before)}`;
	if (picks?.against) return `${weight} · Before is scaled to this total`;
	if (differential) return `${format.brief(whole.before)} → ${weight}`;
	if (after < Number(metric.whole.after))
		return `${weight} · ${percent(after, metric.whole.after)} of the recording`;
	return weight;
}

/**
 * @param {Profile} profile
 * @param {Metric} metric
 * @param {Picks | null} picks
 */
export function showSummary(profile, metric, picks) {
	const { whole, format } = profile;
	const widest = Math.max(format.brief(whole.before).length, format.brief(whole.after).length);
	const digits =
		format.units.scale.length > 0 ? 9 : widest + (format.rounds && format.decimals > 0 ? 4 : 1);

	find("#summary").textContent = find("#summary").title = summaryOf(profile, metric, picks);
	document.documentElement.style.setProperty("--digits", String(digits));
}

/**
 * @param {Profile} profile
 * @param {Measure} measure
 */
export function showLegend({ strongest, format }, measure) {
	find("#least").textContent = format.signed(-strongest[measure], "brief");
	find("#most").textContent = format.signed(strongest[measure], "brief");
}

/**
 * A chip for each step of reshaping, which takes that step back.
 * @param {Step[]} steps
 * @param {Names} names
 * @param {(steps: Step[]) => void} onChange
 */
export function showSteps(steps, names, onChange) {
	const chips = steps.map((step) => {
		const { words } = VERBS[step.verb];
		const named = step.name !== ROOT_NAME;
		const label = names.shortLabels(step.name)[0] ?? names.label(step.name);
		return makeChip(
			named ? `${words} ${label}` : words,
			`Take back: ${words} ${named ? names.label(step.name) : ""}`,
			() => onChange(steps.filter((each) => each !== step)),
		);
	});
	find("#steps").replaceChildren(...chips);
	find("[data-do=undo]").hidden = steps.length === 0;
}
