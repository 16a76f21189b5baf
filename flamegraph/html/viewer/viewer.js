// Puts the parts together. Every change goes through the store, and render() shows its state.

import { find, setChip } from "./base/dom.js";
import { grouped } from "./base/format.js";
import { Memo } from "./base/memo.js";
import { weigh } from "./base/weight.js";
import { clockOf, showMarks } from "./graph/axis.js";
import { lookOf, readTheme } from "./graph/colors.js";
import { Graph } from "./graph/graph.js";
import { readPlace, readSelection, unscrolled, writeSelection } from "./graph/place.js";
import { dressPage, reflectState, showLegend, showSteps, showSummary } from "./page/chrome.js";
import { describeBox, nameWithMarks, showStatus } from "./page/details.js";
import { Inspector } from "./page/inspector.js";
import { LabelList } from "./page/labellist.js";
import { openMenu } from "./page/menu.js";
import { choicesFor, measureOf, Store } from "./page/state.js";
import { hideTooltip, showTooltip } from "./page/tooltip.js";
import { LONGEST_CHART } from "./profile/chart.js";
import { Lens } from "./profile/lens.js";
import { ROOT_NAME } from "./profile/names.js";
import { readSteps, writeSteps } from "./profile/reshape.js";
import { Matches } from "./search/matches.js";
import { SearchBar } from "./search/searchbar.js";
import { TableView } from "./table/tableview.js";
import { Timeline } from "./timeline/timeline.js";
import { Trees } from "./trees/trees.js";
/** @import { Side } from "./base/weight.js" */
/** @import { Look } from "./graph/colors.js" */
/** @import { Settings } from "./page/settings.js" */
/** @import { State } from "./page/state.js" */
/** @import { Recording } from "./profile/decode.js" */
/** @import { Step } from "./profile/reshape.js" */
/** @import { Order, Tree } from "./trees/frame.js" */

/** @typedef {"zoom" | "callers" | "callees"} GraphKey  its element's id, and its key in the state */

export class Viewer {
	/** @type {Memo<Trees>} */
	#trees = new Memo();
	/** @type {Memo<Uint8Array>} */
	#markFlags = new Memo();
	/** @type {Memo<Matches | null>} */
	#matches = new Memo();

	/**
	 * @param {Recording} recording
	 * @param {Settings} settings
	 */
	constructor(recording, settings) {
		this.names = recording.names;
		this.settings = settings;
		this.lens = new Lens(recording);
		this.store = new Store(choicesFor(settings, recording), () => this.render());
		this.searchBar = new SearchBar(this.names, () => this.render());
		this.timeline = new Timeline(this.store, this.lens);
		this.inspector = new Inspector(this.store, recording);
		this.labelList = new LabelList(this.store, this.lens);
		this.tableView = new TableView(this.store, settings, (event) =>
			this.openFrameMenu(new DOMRect(event.clientX, event.clientY)),
		);
		this.graphs = {
			zoom: this.#newGraph("zoom"),
			callers: this.#newGraph("callers"),
			callees: this.#newGraph("callees"),
		};
		dressPage(settings, recording);
	}

	get profile() {
		return this.lens.profile(this.store.state);
	}

	get trees() {
		const { profile } = this;
		return this.#trees.get([profile], () => new Trees(profile));
	}

	get steps() {
		return readSteps(this.store.state.shape, this.names);
	}

	/** The graph that keys, buttons and the status bar refer to. */
	get graph() {
		const { view, pane } = this.store.state;
		return this.graphs[/** @type {GraphKey} */ (view === "table" ? pane : "zoom")];
	}

	/** The frame under the pointer, or else the selected one. */
	get subject() {
		const box = this.#graphUnderPointer?.pointed;
		return box ? box.frame : this.graph.selection;
	}

	get #graphUnderPointer() {
		return Object.values(this.graphs).find(
			({ element, pointed }) => element.offsetParent && pointed?.crowd === 0,
		);
	}

	get #side() {
		return /** @type {Side} */ (this.profile.differential ? this.store.state.side : "after");
	}

	/** 1 for each name to light up: those that the search found, or else the picked function's. */
	get #lit() {
		const picked = this.names.read(this.store.state.function);
		if (this.searchBar.flags || picked === ROOT_NAME) return this.searchBar.flags;
		return this.#markFlags.get([picked], () => this.names.flag(picked));
	}

	/** What the graphs light up. Beside the table they are about the picked function anyway. */
	get #litFrames() {
		const { profile } = this;
		const lit = this.store.state.view === "table" ? this.searchBar.flags : this.#lit;
		return this.#matches.get([profile, lit], () => lit && new Matches(profile, lit));
	}

	/**
	 * Changes the steps of reshaping. The zoom stays on its frame, or on what is left on the way there.
	 * @param {Step[]} steps
	 */
	reshape(steps) {
		const { store } = this;
		const gesture = `reshape ${performance.now()}`;

		store.update({ shape: writeSteps(steps), zoom: unscrolled(store.state.zoom) }, gesture);
		if (!this.profile.nodes.name.includes(this.names.read(store.state.function)))
			store.update({ function: "" }, gesture);
	}

	/** Selects the heaviest frame of the function that was picked in the table. */
	revealPicked() {
		const { zoom } = this.graphs;
		const { isPicked, shown } = this.tableView;
		if (!isPicked) return;

		const matches = new Matches(this.profile, this.names.flag(shown));
		const [frame] = matches.heaviest(zoom.scene.zoom.tree.root, this.#side, 1);
		if (frame) zoom.select(frame);
	}

	/** Opens or closes the inspector. Over another frame than its own, turns to that instead. */
	toggleDetails() {
		const { subject, store } = this;
		const turns = subject !== this.graph.selection;

		this.#graphUnderPointer?.selectPointed();
		store.update({ details: turns ? "yes" : store.next("details") });
	}

	/** @param {DOMRect} anchor */
	openFrameMenu(anchor) {
		// The pointer will have left by the time an item is chosen.
		this.#graphUnderPointer?.selectPointed();

		const { name } = this.subject;
		const heading =
			name === ROOT_NAME ? ["No frame is selected"] : nameWithMarks(this.names, name);
		find("#frame-menu .name").replaceChildren(...heading);
		openMenu("#frame-menu", anchor);
	}

	render() {
		const { store, lens, profile } = this;
		const { state } = store;
		const metric = lens.metric(state);
		const measure = this.#side === "diff" ? measureOf(state) : null;

		reflectState(store, profile);
		showSummary(profile, metric, lens.picks(state));
		this.labelList.show();
		showSteps(this.steps, this.names, (steps) => this.reshape(steps));
		if (measure) showLegend(profile, measure);
		this.searchBar.seek({
			text: state.search,
			ignoreCase: state.case === "ignore",
			literal: state.literal === "yes",
		});
		const marked =
			this.#lit && !this.searchBar.flags && this.names.label(this.names.read(state.function));
		setChip("#marked", marked ? `Marked ${marked}` : null);

		const look = lookOf(profile, readTheme(), measure);
		this.timeline.show(this.#lit, look.theme);
		if (state.view === "table") this.#renderTable(look);
		else this.#renderWhole(look);
		this.#renderStatus();
	}

	/** A chart of samples has their times. One of folded lines has only their order. */
	get #inTimeOrder() {
		const { state } = this.store;
		const { chart, copies } = this.profile;
		const hasOrder = this.settings.chart && !copies && !this.lens.metric(state).samples?.timed;
		return state.sort === "time" && (chart !== undefined || hasOrder);
	}

	/** Why the graph is not what was asked for, or "". */
	get #note() {
		const { state } = this.store;
		const { whole, differential } = this.profile;

		if (!(weigh(whole, this.#side) > 0)) return "Nothing was sampled in what is picked.";
		if (state.sort !== "time" || this.#inTimeOrder) return "";
		if (differential || !this.lens.metric(state).samples?.timed)
			return "These weights have no order of time, so frames are sorted by name.";
		return `Frames are sorted by name. For the order of time, pick a span or threads with at most ${grouped(LONGEST_CHART)} samples.`;
	}

	/** @param {Look} look */
	#renderWhole(look) {
		const { state } = this.store;
		const { profile } = this;
		const tree = this.trees.get(ROOT_NAME, state.reversed === "yes", this.#inTimeOrder);

		find("#note").textContent = this.#note;
		find("#clock").hidden = !profile.chart;
		find("#clock").classList.toggle("below", state.view === "flame");
		this.#renderGraph("zoom", state.zoom, tree, look, state.view === "flame");
		showMarks(find("#clock"), clockOf(this.graphs.zoom.scene, this.graphs.zoom.width));
	}

	/** @param {Look} look */
	#renderTable(look) {
		const { tableView, trees } = this;

		tableView.show(this.profile, this.#side, this.searchBar.flags);
		for (const key of /** @type {const} */ (["callers", "callees"])) {
			const tree = trees.get(tableView.shown, key === "callers", false);
			const place = tableView.isPicked ? this.store.state[key] : "";
			this.#renderGraph(key, place, tree, look, key === "callers");
		}
	}

	/**
	 * @param {GraphKey} key
	 * @param {string} place
	 * @param {Tree} tree
	 * @param {Look} look
	 * @param {boolean} upward
	 */
	#renderGraph(key, place, tree, look, upward) {
		const { sort, selected } = this.store.state;
		const graph = this.graphs[key];
		const side = this.#side;
		const order = /** @type {Order} */ (sort === "time" && !tree.sequence ? "name" : sort);
		// Beside the table a search is a filter, which should not cover the colours of change.
		const matches = key !== "zoom" && side === "diff" ? null : this.#litFrames;
		const frame = graph === this.graph ? readSelection(selected, tree, side) : null;

		graph.show(
			{ ...readPlace(place, tree, side), selected: frame, order, side, matches },
			look,
			upward,
		);
	}

	#renderStatus() {
		const { state } = this.store;
		const { scene, selection } = this.graph;
		const { zoom, callers, callees } = this.graphs;

		showStatus(selection, scene);
		if (state.details === "yes") this.inspector.show(this.profile, selection.name, scene.side);
		this.searchBar.report(scene, selection, this.searchBar.flags && this.#litFrames);
		find("#reset").hidden = !(state.view === "table" ? [callers, callees] : [zoom]).some(
			(graph) => graph.isZoomed,
		);
	}

	/** @param {GraphKey} key */
	#newGraph(key) {
		const { store } = this;
		/**
		 * What is done in a pane beside the table picks the function that it shows.
		 * @param {State} changes
		 */
		const inPane = (changes) => {
			const { shown, isPicked } = this.tableView;
			if (key === "zoom") return changes;
			const anew = !isPicked && { function: String(shown), callers: "", callees: "" };
			return {
				...anew,
				...(graph !== this.graph && { selected: "" }),
				pane: key,
				...changes,
			};
		};
		/** @param {State} changes */
		const note = (changes) => {
			store.amend(inPane(changes));
			this.render();
		};
		/** @type {Graph} */
		const graph = new Graph(find(`#${key}`), this.settings, {
			go: (place, frame, gesture) =>
				store.update(inPane({ [key]: place, selected: writeSelection(frame) }), gesture),
			select: (frame) => note({ selected: writeSelection(frame) }),
			scrolled: (place) =>
				key === "zoom" ? store.amend({ zoom: place }) : note({ [key]: place }),
			menu: (event) => this.openFrameMenu(new DOMRect(event.clientX, event.clientY)),
			point: (box, event) =>
				box && event ? showTooltip(event, ...describeBox(box, graph.scene)) : hideTooltip(),
		});
		graph.element.addEventListener("focus", () => {
			if (graph !== this.graph) note({});
		});
		return graph;
	}
}
