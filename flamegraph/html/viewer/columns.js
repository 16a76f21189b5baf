// The columns of the table of functions: what each shows and sorts by.

import { make } from "./dom.js";
import { growth, percent } from "./format.js";
import { changeOf, magnitude, pairAt } from "./weight.js";
/** @import { Format } from "./format.js" */
/** @import { Functions } from "./functions.js" */
/** @import { Columns, Pair, Side, Weight } from "./weight.js" */

/**
 * @typedef {object} TableColumn
 * @property {string} key
 * @property {string} heading
 * @property {(name: number) => Weight} rank  the heaviest comes first
 * @property {(name: number) => HTMLElement} cell
 */

/**
 * @param {string} kind
 * @param {string} amount
 * @param {string} share
 * @param {number} fill  the length of its bar, from 0 to 1
 */
function barCell(kind, amount, share, fill) {
	const cell = make(
		"div",
		`figure ${kind}`,
		make("span", "amount", amount),
		make("span", "share", share),
	);
	cell.style.setProperty("--fill", fill.toFixed(4));
	return cell;
}

/**
 * @param {Functions} functions
 * @param {Pair} whole
 * @param {Side} side
 * @param {Record<"self" | "total", number>} strongest  the changes that get a full bar
 * @param {Format} format
 * @returns {TableColumn[]}
 */
export function columnsFor(functions, whole, side, strongest, format) {
	/** @type {(key: string, heading: string, from: Columns, of: "before" | "after") => TableColumn} */
	const weights = (key, heading, from, of) => ({
		key,
		heading,
		rank: (name) => from[of][name],
		cell(name) {
			const weight = from[of][name];
			const fill = Number(weight) / Number(whole[of]) || 0;
			return barCell(
				weight > 0 ? "" : "none",
				format.brief(weight),
				percent(weight, whole[of]),
				fill,
			);
		},
	});

	/** @type {(key: "self" | "total", heading: string) => TableColumn} */
	const changes = (key, heading) => ({
		key,
		heading,
		rank: (name) => magnitude(functions[key].after[name] - functions[key].before[name]),
		cell(name) {
			const pair = pairAt(functions[key], name);
			const change = changeOf(pair);
			const kind = change > 0 ? "grew" : change < 0 ? "shrank" : "none";
			const fill = Math.abs(Number(change)) / strongest[key] || 0;
			return barCell(kind, format.signed(change, "brief"), growth(pair), fill);
		},
	});

	if (side !== "diff")
		return [
			weights("self", "Self", functions.self, side),
			weights("total", "Total", functions.total, side),
		];
	return [
		changes("self", "Self change"),
		changes("total", "Total change"),
		weights("before", "Before", functions.total, "before"),
		weights("after", "After", functions.total, "after"),
	];
}
