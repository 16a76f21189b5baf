// The table view: the list of functions, and which of them its two graphs are about.

import { find, findAll } from "../base/dom.js";
import { Memo } from "../base/memo.js";
import { nameWithMarks } from "../page/details.js";
import { ROOT_NAME } from "../profile/names.js";
import { connectDivider } from "./divider.js";
import { listFunctions } from "./listing.js";
import { Table } from "./table.js";
/** @import { Side } from "../base/weight.js" */
/** @import { Settings } from "../page/settings.js" */
/** @import { Store } from "../page/state.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Listing } from "./listing.js" */

export class TableView {
	/** @type {Memo<Listing>} */
	#listing = new Memo();
	/** @type {Uint8Array | null} */
	#found = null;
	/** The picked function if it is listed, or else the first that is, which is not drawn as picked. */
	shown = ROOT_NAME;

	/**
	 * @param {Store} store
	 * @param {Settings} settings
	 * @param {(event: MouseEvent) => void} onMenu
	 */
	constructor(store, settings, onMenu) {
		this.store = store;
		this.table = new Table(settings, {
			pick: (name, gesture) => this.pick(name, gesture),
			sort: (column) => this.#sort(column),
			scrolled: (offset) => store.amend({ scroll: offset > 0 ? String(offset) : "" }),
			menu: onMenu,
		});
		connectDivider(find("#divider"));
	}

	/** Whether the function that is shown is the user's pick. */
	get isPicked() {
		return this.store.state.function === String(this.shown);
	}

	/**
	 * Shows a function in the table, with its callers and callees.
	 * @param {number} name
	 * @param {string} gesture
	 */
	pick(name, gesture = `pick ${performance.now()}`) {
		const { store } = this;
		const isListed = () => this.shown === name;

		store.update(
			{ view: "table", function: String(name), callers: "", callees: "", selected: "" },
			gesture,
		);
		// What narrows the list gives way to a function that it leaves out.
		if (!isListed() && this.#found && !this.#found[name]) store.update({ search: "" }, gesture);
		if (!isListed()) store.update({ only: "all" }, gesture);
	}

	/**
	 * The first step goes to the first match, though its graphs are on show already.
	 * @param {1 | -1} direction
	 */
	stepThroughMatches(direction) {
		const { rows } = this.table.listing;
		const from = this.isPicked ? rows.indexOf(this.shown) : direction > 0 ? -1 : 0;
		const name = rows.at((from + direction) % rows.length);
		if (name) this.pick(name, "step");
	}

	/**
	 * @param {Profile} profile
	 * @param {Side} side
	 * @param {Uint8Array | null} found  1 for each name that the search found
	 */
	show(profile, side, found) {
		const { state } = this.store;
		const { names } = profile;
		const picked = names.read(state.function);
		const listing = this.#listing.get(
			[profile, side, found, state.column, state.flip, state.only],
			() => listFunctions(profile, state, side, found),
		);

		this.shown = listing.rows.includes(picked) ? picked : (listing.rows[0] ?? ROOT_NAME);
		this.#found = found;
		this.table.show(listing, this.isPicked ? picked : ROOT_NAME, Number(state.scroll) || 0);
		find("#sandwich").classList.toggle("vacant", this.shown === ROOT_NAME);
		for (const heading of findAll("#sandwich .name"))
			heading.replaceChildren(...nameWithMarks(names, this.shown));
	}

	/** @param {string} column */
	#sort(column) {
		const flip = column === this.table.listing.sortedBy ? this.store.next("flip") : "no";
		this.store.update({ column, flip });
	}
}
