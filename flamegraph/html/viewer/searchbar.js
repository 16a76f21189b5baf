// The search field: keeps the matches for the pattern in the state, and reports on them.

import { find, make } from "./dom.js";
import { grouped, percent, plural } from "./format.js";
import { Matches } from "./matches.js";
import { Searcher } from "./search.js";
import { pairAt } from "./weight.js";
/** @import { Profile } from "./decode.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Graph } from "./graph.js" */
/** @import { Scene } from "./layout.js" */
/** @import { Pair, Side } from "./weight.js" */

/** @typedef {{root: Frame, side: Side, frames: Frame[], more: boolean, at: number}} Tour */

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
	/** @type {Matches | null} */
	matches = null;
	/** Settles when the matches are those of the latest pattern. */
	settled = Promise.resolve();
	#sought = { pattern: "", ignoreCase: false };
	#problem = "";
	/** @type {Tour | null} the matching frames that next and previous go through */
	#tour = null;

	/**
	 * @param {Profile} profile
	 * @param {() => void} onResult
	 */
	constructor(profile, onResult) {
		this.profile = profile;
		this.onResult = onResult;
		this.field = /** @type {HTMLInputElement} */ (find("#search"));
		this.searcher = new Searcher(profile.names);
	}

	/**
	 * @param {string} pattern
	 * @param {boolean} ignoreCase
	 */
	seek(pattern, ignoreCase) {
		if (pattern === this.#sought.pattern && ignoreCase === this.#sought.ignoreCase) return;
		this.#sought = { pattern, ignoreCase };
		if (this.field.value !== pattern) this.field.value = pattern;

		if (pattern === "") {
			this.searcher.cancel();
			this.#accept(null, "");
			return;
		}
		this.field.ariaBusy = "true";
		this.settled = this.searcher
			.run(pattern, ignoreCase)
			.then(
				(flags) => this.#accept(new Matches(this.profile, flags), ""),
				(error) => this.#accept(null, error.message),
			)
			.then(this.onResult);
	}

	/**
	 * Selects the next or the previous match, from the heaviest down.
	 * @param {Graph} graph
	 * @param {1 | -1} direction
	 */
	step(graph, direction) {
		if (!this.matches) return;
		const { zoom, side } = graph.scene;
		const { root } = zoom.tree;

		if (this.#tour?.root !== root || this.#tour.side !== side) {
			const frames = this.matches.heaviest(root, side, LONGEST_TOUR + 1);
			const more = frames.splice(LONGEST_TOUR).length > 0;
			this.#tour = { root, side, frames, more, at: direction > 0 ? -1 : 0 };
		}
		const tour = this.#tour;
		if (tour.frames.length === 0) return;
		tour.at = (tour.at + direction + tour.frames.length) % tour.frames.length;
		graph.select(tour.frames[tour.at]);
	}

	/**
	 * @param {Scene} scene
	 * @param {Frame} selection
	 */
	report(scene, selection) {
		const tour = this.#tour;
		const touring = tour && tour.frames[tour.at] === selection;

		find("#position").textContent = touring
			? `${grouped(tour.at + 1)} of ${grouped(tour.frames.length)}${tour.more ? "+" : ""}`
			: "";
		find("#found").replaceChildren(...this.#findings(scene));
		this.field.ariaInvalid = String(this.#problem !== "");
	}

	/** @param {Scene} scene */
	#findings({ zoom, side }) {
		const { matches } = this;
		const { whole } = this.profile;

		if (!matches) return this.#problem ? [make("span", "problem", this.#problem)] : [];
		if (matches.nameCount === 0) return [make("span", "", "No name matches")];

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
	 * @param {Matches | null} matches
	 * @param {string} problem
	 */
	#accept(matches, problem) {
		this.matches = matches;
		this.#problem = problem;
		this.#tour = null;
		this.field.ariaBusy = "false";
	}
}
