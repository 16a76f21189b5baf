// A function's source in the inspector, with heat in the margin. Only --source puts any in a page.

import { make } from "../base/dom.js";
import { percent } from "../base/format.js";
import { pairAt } from "../base/weight.js";
import { baseName } from "../profile/sites.js";
import { visible } from "../profile/names.js";
/** @import { Pair } from "../base/weight.js" */
/** @import { Recording } from "../profile/decode.js" */
/** @import { Functions } from "../profile/functions.js" */

/** @typedef {[name: string, file: string, trouble: string, lines: [number, string][]]} Excerpt */

/** @type {Excerpt[] | undefined} as excerpts.h describes them */
let allExcerpts;

/** @param {string} name */
export function excerptsOf(name) {
	allExcerpts ??= JSON.parse(document.querySelector("script#source")?.textContent ?? "[]");
	return (allExcerpts ?? []).filter((excerpt) => excerpt[0] === name);
}

/**
 * @param {number} weight
 * @param {number} whole
 */
function heatCell(weight, whole) {
	const cell = make("span", "heat", weight > 0 ? percent(weight, whole) : "");
	cell.style.setProperty("--heat", Math.sqrt(weight / whole || 0).toFixed(3));
	return cell;
}

/**
 * @param {Excerpt} excerpt  one with lines
 * @param {Recording} recording
 * @param {number[]} own  the function's sites
 * @param {Functions} weights  by site
 * @param {Pair} whole  what is 100%
 * @param {"before" | "after"} side
 */
export function drawExcerpt([, file, , lines], { sites }, own, weights, whole, side) {
	/** @type {(line: number, measure: "self" | "total") => HTMLElement} */
	const heat = (line, measure) =>
		heatCell(
			own
				.filter((site) => sites[site].file === file && sites[site].line === line)
				.reduce((sum, site) => sum + Number(pairAt(weights[measure], site)[side]), 0),
			Number(whole[side]),
		);
	/** @type {(line: number, label: string, text: string) => HTMLElement} */
	const row = (line, label, text) =>
		make(
			"div",
			"",
			make("span", "margin", heat(line, "self"), heat(line, "total"), make("span", "", label)),
			make("code", "", text),
		);
	const headings = ["Self", "Total", "Line"].map((heading) => make("span", "", heading));
	const lacksLines = own.some((site) => sites[site].file === file && sites[site].line === 0);
	const source = make(
		"div",
		"source",
		make("div", "headings", make("span", "margin", ...headings)),
		...(lacksLines ? [row(0, "?", "(the profile has no line for this)")] : []),
		...lines.flatMap(([number, text], i) => [
			...(i > 0 && number > lines[i - 1][0] + 1 ? [row(-1, "⋮", "")] : []),
			row(number, String(number), text),
		]),
	);

	source.tabIndex = 0;
	return [
		make("h2", "", `${visible(baseName(file)) || "Source"}, with shares of the function`),
		source,
	];
}
