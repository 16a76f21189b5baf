// The table of functions. Only the rows in view exist as elements.

import { nameWithMarks } from "./details.js";
import { clamp, find, make } from "./dom.js";
import { Scroller } from "./scroller.js";
import { heaviestFirst } from "./weight.js";
/** @import { TableColumn } from "./columns.js" */
/** @import { Profile } from "./decode.js" */

/**
 * @typedef {object} TableListener
 * @property {(name: number, gesture?: string) => void} pick
 * @property {(column: string) => void} sort
 */

/** @typedef {{columns: TableColumn[], sortedBy: string, flipped: boolean, rows: number[]}} Listing */

const TABLE_ROW_HEIGHT = 24;
const LEAST_NAME_WIDTH = 150;

/**
 * @param {number[]} names  rising, and so in the order of their text
 * @param {TableColumn[]} columns
 * @param {string} key  of a column, or "name"
 * @param {boolean} flipped
 * @returns {Listing}
 */
export function sortListing(names, columns, key, flipped) {
	const column = key === "name" ? null : (columns.find((each) => each.key === key) ?? columns[1]);
	if (column) names.sort((a, b) => heaviestFirst(column.rank(a), column.rank(b)));
	return {
		columns,
		sortedBy: column?.key ?? "name",
		flipped,
		rows: flipped ? names.reverse() : names,
	};
}

export class Table {
	/** @type {Listing} */
	listing = { columns: [], sortedBy: "", flipped: false, rows: [] };
	#picked = 0;

	/**
	 * @param {Profile} profile
	 * @param {string} nameHeading
	 * @param {TableListener} listener
	 */
	constructor(profile, nameHeading, listener) {
		this.profile = profile;
		this.nameHeading = nameHeading;
		this.listener = listener;
		this.element = find("#table");
		this.scroller = new Scroller(find(".scroller", this.element), () => this.#drawRows());
	}

	/**
	 * @param {Listing} listing
	 * @param {number} picked  a name
	 * @param {boolean} follow  whether to scroll to it
	 */
	show(listing, picked, follow) {
		const resorted = listing !== this.listing;

		this.listing = listing;
		this.#picked = picked;
		this.element.ariaRowCount = String(listing.rows.length + 1);
		if (resorted) this.#drawHeadings();
		this.#makeRoomForNames();
		this.scroller.setLength(listing.rows.length * TABLE_ROW_HEIGHT);
		if (resorted) this.scroller.scrollTo(0);

		const row = follow ? listing.rows.indexOf(picked) : -1;
		if (row >= 0) this.scroller.reveal(row * TABLE_ROW_HEIGHT, (row + 1) * TABLE_ROW_HEIGHT);
		this.#drawRows();
	}

	/** @param {number} rows  how many to move the pick by */
	step(rows) {
		const names = this.listing.rows;
		const row = clamp(names.indexOf(this.#picked) + rows, 0, names.length - 1);
		if (names.length > 0) this.listener.pick(names[row], "step");
	}

	/**
	 * @param {string} key  as in a keyboard event
	 * @returns {boolean} whether it means something here
	 */
	press(key) {
		const page = Math.floor(this.scroller.height / TABLE_ROW_HEIGHT);
		const rows = {
			ArrowUp: -1,
			ArrowDown: 1,
			PageUp: -page,
			PageDown: page,
			Home: -Infinity,
			End: Infinity,
		}[key];
		if (rows) this.step(rows);
		return rows !== undefined;
	}

	#drawHeadings() {
		const { columns, sortedBy, flipped } = this.listing;
		const row = find(".headings", this.element);
		const hadFocus = row.contains(document.activeElement);

		row.replaceChildren(
			...[...columns, { key: "name", heading: this.nameHeading }].map(({ key, heading }) => {
				const button = make("button", "", heading);
				const cell = make("div", key === "name" ? "name" : "figure", button);
				cell.role = "columnheader";
				if (key === sortedBy)
					cell.ariaSort = (key === "name") === flipped ? "descending" : "ascending";
				button.onclick = () => this.listener.sort(key);
				return cell;
			}),
		);
		if (hadFocus) find("[aria-sort] button", row).focus();
	}

	/** Long counts give way to the names: first Before and After, then all but the shares. */
	#makeRoomForNames() {
		for (const figures of ["all", "main", "shares"]) {
			this.element.dataset.figures = figures;
			if (find(".headings .name", this.element).offsetWidth >= LEAST_NAME_WIDTH) return;
		}
	}

	#drawRows() {
		const { offset, height } = this.scroller;
		const first = Math.floor(offset / TABLE_ROW_HEIGHT);
		const names = this.listing.rows.slice(
			first,
			Math.ceil((offset + height) / TABLE_ROW_HEIGHT),
		);
		const body = find(".rows", this.element);

		body.style.translate = `0 ${first * TABLE_ROW_HEIGHT - offset}px`;
		body.replaceChildren(...names.map((name, i) => this.#row(name, first + i)));
		if (names.length === 0) body.append(make("p", "empty", "No function matches"));
	}

	/**
	 * @param {number} name
	 * @param {number} index
	 */
	#row(name, index) {
		const { names, palette, colors } = this.profile;
		const swatch = make("i", "swatch");
		const title = make("div", "name", swatch, ...nameWithMarks(names, name));
		const cells = [...this.listing.columns.map((column) => column.cell(name)), title];
		const row = make("div", "row", ...cells);

		swatch.style.backgroundColor = palette[colors[name]];
		title.title = names.label(name);
		for (const cell of cells) cell.role = "gridcell";
		row.role = "row";
		row.ariaRowIndex = String(index + 2);
		row.ariaSelected = String(name === this.#picked);
		row.style.height = `${TABLE_ROW_HEIGHT}px`;
		row.onclick = () => this.listener.pick(name);
		return row;
	}
}
