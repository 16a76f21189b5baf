// Which functions the table lists, and in what order.

import { heaviestFirst, pairAt, toneOf, weigh } from "../base/weight.js";
import { ROOT_NAME } from "../profile/names.js";
import { columnsFor } from "./columns.js";
/** @import { Side } from "../base/weight.js" */
/** @import { State } from "../page/state.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { TableColumn } from "./columns.js" */

/**
 * @typedef {object} Listing
 * @property {Profile} profile
 * @property {TableColumn[]} columns
 * @property {string} sortedBy  the key of a column, or "name"
 * @property {boolean} flipped
 * @property {number[]} rows  names
 */

/**
 * @param {Profile} profile
 * @param {State} state
 * @param {Side} side
 * @param {Uint8Array | null} found  1 for each name that the search found
 * @returns {Listing}
 */
export function listFunctions(profile, { column: key, flip, only }, side, found) {
	const { functions, names } = profile;
	const columns = columnsFor(profile, functions, side, profile.whole);
	const column = key === "name" ? null : (columns.find((each) => each.key === key) ?? columns[1]);
	const changes = functions[key === "self" ? "self" : "total"];
	/** @type {number[]} */
	const rows = [];

	for (let name = ROOT_NAME + 1; name < names.count; name++) {
		const present = weigh(pairAt(functions.total, name), side) > 0;
		const wanted = side !== "diff" || only === "all" || only === toneOf(pairAt(changes, name));
		if (present && wanted && (!found || found[name])) rows.push(name);
	}
	// Names are numbered in the order of their text, which also settles ties.
	if (column) rows.sort((a, b) => heaviestFirst(column.rank(a), column.rank(b)));
	if (flip === "yes") rows.reverse();
	return { profile, columns, sortedBy: column?.key ?? "name", flipped: flip === "yes", rows };
}
