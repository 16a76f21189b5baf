// The search field: keeps the matches for the pattern in the state, and reports on them.

import { find, make } from "../base/dom.js";
import { grouped, percent, plural } from "../base/format.js";
import { Memo } from "../base/memo.js";
import { pairAt } from "../base/weight.js";
import { Searcher } from "./search.js";
/** @import { Pair, Side } from "../base/weight.js" */
/** @import { Graph } from "../graph/graph.js" */
/** @import { Scene } from "../graph/layout.js" */
/** @import { Names } from "../profile/names.js" */
/** @import { Frame } from "../trees/frame.js" */
/** @import { Matches } from "./matches.js" */

/** @typedef {{root: Frame, side: Side, matches: Matches, frames: Frame[], more: boolean, at: number}} Tour */

const LONGEST_TOUR = 1000;

/**
 * @param {Pair} part
 * @param {Pair} whole
 * @param {Side} side
 */
function shareText(part, whole, side) {
	if (side !== "diff") return percent(part[side], whole[side]);
	return `${percent(part.before, whole.before)} → ${percent(part.after, whole.after)}`;
}

export class SearchBar {
	/** @type {Uint8Array | null} 1 for each name that the latest search found */
	flags = null;
	/** Settles when the flags are those of the latest query. */
	settled = Promise.resolve();
	/** @type {Memo<void>} */
	#sought = new Memo();
	#problem = "";
	/** @type {Tour | null} the matching frames that next and previous go through */
	#tour = null;

	/**
	 * @param {Names} names
	 * @param {() => void} onResult
	 */
	constructor(names, onResult) {
		this.onResult = onResult;
		this.field = /** @type {HTMLInputElement} */ (find("#search"));
		this.searcher = new Searcher(names);
	}

	/** @param {Query} query */
	seek(query) {
		this.#sought.get(Object.values(query), () => this.#start(query));
	}

	/**
	 * Selects the next or the previous match, from the heaviest down.
	 * @param {Graph} graph
	 * @param {1 | -1} direction
	 */
	step(graph, direction) {
		const { zoom, side, matches } = graph.scene;
		const { root } = zoom.tree;
		if (!matches) return;

		if (
			this.#tour?.root !== root ||
			this.#tour.side !== side ||
			this.#tour.matches !== matches
		) {
			const frames = matches.heaviest(root, side, LONGEST_TOUR + 1);
			const more = frames.splice(LONGEST_TOUR).length > 0;
			this.#tour = { root, side, matches, frames, more, at: direction > 0 ? -1 : 0 };
		}
		const tour = this.#tour;
		if (tour.frames.length === 0) return;
		tour.at = (tour.at + direction + tour.frames.length) % tour.frames.length;
		graph.select(tour.frames[tour.at]);
	}

	/**
	 * @param {Scene} scene
	 * @param {Frame} selection
	 * @param {Matches | null} matches  of the search
	 */
	report(scene, selection, matches) {
		const tour = this.#tour;
		const touring = tour?.matches === matches && tour.frames[tour.at] === selection;

		find("#position").textContent = touring
			? `${grouped(tour.at + 1)} of ${grouped(tour.frames.length)}${tour.more ? "+" : ""}`
			: "";
		find("#found").replaceChildren(...this.#findings(scene, matches));
		this.field.ariaInvalid = String(this.#problem !== "");
	}

	/** @param {Query} query */
	#start(query) {
		if (this.field.value !== query.text) this.field.value = query.text;
		if (query.text === "") {
			this.searcher.cancel();
			this.#accept(null, "");
			return;
		}
		this.field.ariaBusy = "true";
		this.settled = this.searcher
			.run(query)
			.then(
				(flags) => this.#accept(flags, ""),
				(error) => this.#accept(null, error.message),
			)
			.then(this.onResult);
	}

	/**
	 * @param {Scene} scene
	 * @param {Matches | null} matches
	 */
	#findings({ zoom, side }, matches) {
		const { whole } = zoom.tree.profile;

		if (!matches) return this.#problem ? [make("span", "problem", this.#problem)] : [];
		if (matches.nameCount === 0)
			return [
				make(
					"span",
					"",
					matches.flags.includes(1) ? "No match in what is shown" : "No name matches",
				),
			];

		/** @type {(kind: string, part: Pair, of: Pair, words: string) => HTMLElement} */
		const share = (kind, part, of, words) =>
			make("span", kind, make("b", "", shareText(part, of, side)), words);
		const findings = [
			make("span", "", plural(matches.nameCount, "name")),
			share("of-all", pairAt(matches.inSubtree, 0), whole, " of all"),
		];
		if (zoom.parent)
			findings.push(share("of-zoom", zoom.tree.matched(zoom, matches), zoom, " of zoom"));
		return findings;
	}

	/**
	 * @param {Uint8Array | null} flags
	 * @param {string} problem
	 */
	#accept(flags, problem) {
		this.flags = flags;
		this.#problem = problem;
		this.field.ariaBusy = "false";
	}
}
