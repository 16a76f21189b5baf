// Puts the parts together. Every change goes through the store, and render() shows its state.

import { dressPage, reflectState, showLegend } from "./chrome.js";
import { colorByChange, colorByName, largestChange, readTheme } from "./colors.js";
import { columnsFor } from "./columns.js";
import { Details } from "./details.js";
import { find } from "./dom.js";
import { Format } from "./format.js";
import { weighFunctions } from "./functions.js";
import { Graph } from "./graph.js";
import { ROOT_NAME } from "./names.js";
import { readPlace } from "./place.js";
import { SearchBar } from "./searchbar.js";
import { choicesFor, measureOf, Store } from "./state.js";
import { sortListing, Table } from "./table.js";
import { Trees } from "./trees.js";
import { pairAt, weigh } from "./weight.js";
/** @import { Profile } from "./decode.js" */
/** @import { Order, Tree } from "./frame.js" */
/** @import { Matches } from "./matches.js" */
/** @import { Look } from "./paint.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Side } from "./weight.js" */

export class Viewer {
	/** @type {{key: string, matches: Matches | null}} what the table's listing was made for */
	#listed = { key: "", matches: null };
	#followed = "";

	/**
	 * @param {Profile} profile
	 * @param {Settings} settings
	 */
	constructor(profile, settings) {
		const functions = weighFunctions(profile);

		this.profile = profile;
		this.settings = settings;
		this.functions = functions;
		this.strongest = {
			self: profile.differential ? largestChange(profile.nodes.self, functions.self) : 0,
			total: profile.differential ? largestChange(profile.nodes.total, functions.total) : 0,
		};
		this.format = new Format(settings, profile.decimals);
		this.trees = new Trees(profile);
		this.store = new Store(choicesFor(settings, profile), () => this.render());
		this.details = new Details(profile, this.format);
		this.searchBar = new SearchBar(profile, () => this.render());
		this.table = new Table(profile, settings.nameType.replace(/:\s*$/, ""), {
			pick: (name, gesture) => this.pick(name, gesture),
			sort: (column) => this.#sortTable(column),
		});
		this.graphs = {
			zoom: this.#newGraph("zoom"),
			callers: this.#newGraph("callers"),
			callees: this.#newGraph("callees"),
		};
		/** Which of the two graphs beside the table was used last. */
		this.sandwichGraph = this.graphs.callees;
		dressPage(settings, profile, this.format);
	}

	/** The graph that keys, buttons and the status bar refer to. */
	get graph() {
		return this.store.state.view === "table" ? this.sandwichGraph : this.graphs.zoom;
	}

	get #side() {
		return /** @type {Side} */ (this.store.state.side);
	}

	/**
	 * Shows a function in the table, with its callers and callees.
	 * @param {number} name
	 * @param {string} [gesture]
	 */
	pick(name, gesture) {
		const chosen = name === ROOT_NAME ? "" : String(name);
		this.sandwichGraph = this.graphs.callees;
		this.store.update({ view: "table", function: chosen, callers: "", callees: "" }, gesture);
	}

	render() {
		const { state } = this.store;
		const measure = measureOf(state);

		reflectState(this.store);
		showLegend(this.strongest[measure], this.format);
		this.searchBar.seek(state.search, state.case === "ignore");

		const theme = readTheme();
		const byName = colorByName(this.profile, theme);
		const byChange = colorByChange(measure, this.strongest[measure], theme);
		/** @type {Look["colorOf"]} */
		const colorOf = (frame) =>
			state.side !== "diff" || this.profile.keepsColor[frame.name]
				? byName(frame)
				: byChange(frame);
		if (state.view === "table") {
			this.#renderTable({ theme, colorOf });
		} else {
			const tree = this.trees.get(ROOT_NAME, state.reversed === "yes", state.sort === "time");
			this.#renderGraph("zoom", tree, { theme, colorOf }, state.view === "flame");
		}
		this.#renderStatus();
	}

	/** @param {Look} look */
	#renderTable(look) {
		const { state } = this.store;
		const listing = this.#listing();
		const asked = Number(state.function);
		const known =
			Number.isInteger(asked) && asked > ROOT_NAME && asked < this.profile.names.count;
		const name = known ? asked : (listing.rows[0] ?? ROOT_NAME);

		this.table.show(listing, name, state.function !== this.#followed);
		this.#followed = state.function;
		this.#renderGraph("callers", this.trees.get(name, true, false), look, true);
		this.#renderGraph("callees", this.trees.get(name, false, false), look, false);
	}

	#listing() {
		const { column, flip } = this.store.state;
		const { matches } = this.searchBar;
		const side = this.#side;
		const key = `${side} ${column} ${flip}`;
		if (key === this.#listed.key && matches === this.#listed.matches) return this.table.listing;

		const names = [];
		for (let name = ROOT_NAME + 1; name < this.profile.names.count; name++)
			if (
				weigh(pairAt(this.functions.total, name), side) > 0 &&
				(!matches || matches.has(name))
			)
				names.push(name);
		const columns = columnsFor(
			this.functions,
			this.profile.whole,
			side,
			this.strongest,
			this.format,
		);
		this.#listed = { key, matches };
		return sortListing(names, columns, column, flip === "yes");
	}

	/** @param {string} column */
	#sortTable(column) {
		const flip = column === this.table.listing.sortedBy ? this.store.next("flip") : "no";
		this.store.update({ column, flip });
	}

	/**
	 * @param {"zoom" | "callers" | "callees"} key
	 * @param {Tree} tree
	 * @param {Look} look
	 * @param {boolean} upward
	 */
	#renderGraph(key, tree, look, upward) {
		const { state } = this.store;
		const order = /** @type {Order} */ (
			state.sort === "time" && !tree.start ? "name" : state.sort
		);
		const place = readPlace(state[key], tree, this.#side);
		const scene = { ...place, order, side: this.#side, matches: this.searchBar.matches };
		this.graphs[key].show(scene, look, upward);
	}

	#renderStatus() {
		const { state } = this.store;
		const { scene, selection } = this.graph;

		this.details.showStatus(selection, scene);
		this.searchBar.report(scene, selection);
		find("#reset").hidden = !(state.view === "table"
			? state.callers || state.callees
			: state.zoom);
	}

	/** @param {"zoom" | "callers" | "callees"} key  its element's id, and its place in the state */
	#newGraph(key) {
		/** @type {Graph} */
		const graph = new Graph(find(`#${key}`), this.profile.names, this.settings, {
			go: (place, gesture) => this.store.update({ [key]: place }, gesture),
			select: () => this.#renderStatus(),
			point: (box, event) =>
				box && event
					? this.details.showTooltip(box, graph.scene, event)
					: this.details.hideTooltip(),
		});
		graph.element.addEventListener("focus", () => {
			if (key !== "zoom") this.sandwichGraph = graph;
			this.#renderStatus();
		});
		return graph;
	}
}
