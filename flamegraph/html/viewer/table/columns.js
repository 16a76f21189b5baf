// The columns of the table of functions: what each shows and sorts by.

import { make } from "../base/dom.js";
import { growth, percent } from "../base/format.js";
import { changeOf, magnitude, pairAt, toneOf } from "../base/weight.js";
/** @import { Columns, Pair, Side, Weight } from "../base/weight.js" */
/** @import { Functions, Measure } from "../profile/functions.js" */
/** @import { Profile } from "../profile/profile.js" */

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
 * @param {Profile} profile
 * @param {Functions} functions  the weights of the rows
 * @param {Side} side
 * @param {Pair} whole  what is 100%
 * @returns {TableColumn[]}
 */
export function columnsFor({ strongest, format }, functions, side, whole) {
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

	/** @type {(key: Measure, heading: string) => TableColumn} */
	const changes = (key, heading) => ({
		key,
		heading,
		rank: (name) => magnitude(functions[key].after[name] - functions[key].before[name]),
		cell(name) {
			const pair = pairAt(functions[key], name);
			const change = changeOf(pair);
			const fill = Math.abs(Number(change)) / strongest[key] || 0;
			return barCell(
				toneOf(pair),
				format.signed(change, "brief"),
				growth(pair, pairAt(functions.total, name)),
				fill,
			);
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
		weights("before", "Total before", functions.total, "before"),
		weights("after", "Total after", functions.total, "after"),
	];
}
