// The table of functions. Only the rows in view exist as elements.

import { rulerFor } from "../base/canvas.js";
import { find, make } from "../base/dom.js";
import { clamp } from "../base/numbers.js";
import { Scroller } from "../base/scroller.js";
import { fitLabel } from "../graph/label.js";
import { markTags } from "../page/details.js";
/** @import { Settings } from "../page/settings.js" */
/** @import { Listing } from "./listing.js" */

/**
 * @typedef {object} TableListener
 * @property {(name: number, gesture?: string) => void} pick
 * @property {(column: string) => void} sort
 * @property {(offset: number) => void} scrolled
 * @property {(event: MouseEvent) => void} menu  is wanted for the picked row
 */

const TABLE_ROW_HEIGHT = 24;
/** Rows kept in view on each side of the picked one. */
const ROWS_AROUND_PICK = 2;
const LEAST_NAME_WIDTH = 150;
/** Of a name's cell: its padding and swatch, and a tag such as "kernel". */
const NAME_MARGINS = 36;
const TAG_WIDTH = 54;

export class Table {
	/** Set by show(), which comes before all else. */
	listing = /** @type {Listing} */ ({});
	#picked = 0;
	/** How far the state has it scrolled. */
	#placedAt = 0;

	/**
	 * @param {Settings} settings
	 * @param {TableListener} listener
	 */
	constructor({ nameType, truncation }, listener) {
		this.nameHeading = nameType.replace(/:\s*$/, "");
		this.truncation = truncation;
		this.listener = listener;
		this.element = find("#table");
		this.scroller = new Scroller(find(".scroller", this.element), () => this.#scrolled());
	}

	/**
	 * @param {Listing} listing
	 * @param {number} picked  a name, which need not be listed
	 * @param {number} offset  how far to scroll, unless the picked row has moved out of view
	 */
	show(listing, picked, offset) {
		const resorted = listing !== this.listing;
		const restored = offset > 0 && offset !== this.#placedAt;
		const follows = !restored && (resorted || picked !== this.#picked);
		const top = listing.rows.indexOf(picked) * TABLE_ROW_HEIGHT;
		const margin = resorted ? ROWS_AROUND_PICK * TABLE_ROW_HEIGHT : 0;

		this.listing = listing;
		this.#picked = picked;
		this.#placedAt = offset;
		this.element.ariaRowCount = String(listing.rows.length + 1);
		if (resorted) this.#drawHeadings();
		this.#makeRoomForNames();
		this.scroller.setLength(listing.rows.length * TABLE_ROW_HEIGHT);
		this.scroller.scrollTo(offset);
		if (follows) this.scroller.reveal(top - margin, top + TABLE_ROW_HEIGHT + margin);
		this.#scrolled();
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

	#scrolled() {
		const { offset } = this.scroller;
		if (offset !== this.#placedAt) this.listener.scrolled((this.#placedAt = offset));
		this.#drawRows();
	}

	#drawRows() {
		const { offset, height } = this.scroller;
		const first = Math.floor(offset / TABLE_ROW_HEIGHT);
		const names = this.listing.rows.slice(
			first,
			Math.ceil((offset + height) / TABLE_ROW_HEIGHT),
		);
		const body = find(".rows", this.element);
		const room = find(".headings .name", this.element).offsetWidth - NAME_MARGINS;
		const { fontSize, fontFamily } = getComputedStyle(body);
		const measure = rulerFor(`${fontSize} ${fontFamily}`);

		body.style.translate = `0 ${first * TABLE_ROW_HEIGHT - offset}px`;
		body.replaceChildren(
			...names.map((name, i) => this.#row(name, first + i, this.#title(name, room, measure))),
		);
		if (names.length === 0) body.append(make("p", "empty", "No function to list"));
	}

	/**
	 * @param {number} name
	 * @param {number} room
	 * @param {(text: string) => number} measure
	 */
	#title(name, room, measure) {
		const { names, palette, colors } = this.listing.profile.recording;
		const swatch = make("i", "swatch");
		const tags = markTags(names, name);
		const forms = [names.label(name), ...names.shortLabels(name).map((form) => `…${form}`)];
		const label = fitLabel(forms, room - tags.length * TAG_WIDTH, measure, this.truncation);
		const title = make("div", "name", swatch, make("bdi", "label", label), ...tags);

		swatch.style.backgroundColor = palette[colors[name]];
		title.title = forms[0];
		return title;
	}

	/**
	 * @param {number} name
	 * @param {number} index
	 * @param {HTMLElement} title
	 */
	#row(name, index, title) {
		const cells = [...this.listing.columns.map((column) => column.cell(name)), title];
		const row = make("div", "row", ...cells);

		for (const cell of cells) cell.role = "gridcell";
		row.role = "row";
		row.ariaRowIndex = String(index + 2);
		row.ariaSelected = String(name === this.#picked);
		row.style.height = `${TABLE_ROW_HEIGHT}px`;
		row.onclick = () => this.listener.pick(name);
		row.oncontextmenu = (event) => {
			event.preventDefault();
			this.listener.pick(name);
			this.listener.menu(event);
		};
		return row;
	}
}
