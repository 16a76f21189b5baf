// The panel beside the graph: the selected function's whole name, its place, and its weight by line.

import { find, make } from "../base/dom.js";
import { plural } from "../base/format.js";
import { Memo } from "../base/memo.js";
import { heaviestFirst, pairAt, weigh } from "../base/weight.js";
import { weighBy } from "../profile/functions.js";
import { ROOT_NAME, visible } from "../profile/names.js";
import { baseName, pathsOf, sitesOf } from "../profile/sites.js";
import { columnsFor } from "../table/columns.js";
import { factsOfFunction, markTags } from "./details.js";
import { factList } from "./tooltip.js";
/** @import { Side } from "../base/weight.js" */
/** @import { Site } from "../profile/decode.js" */
/** @import { Functions } from "../profile/functions.js" */
/** @import { Profile } from "../profile/profile.js" */

const MOST_LINES = 200;

export class Inspector {
	/** @type {Memo<Functions>} */
	#bySite = new Memo();
	/** @type {Memo<void>} redrawing would drop the text that the user has selected */
	#drawn = new Memo();

	/**
	 * @param {Profile} profile
	 * @param {number} name
	 * @param {Side} side
	 */
	show(profile, name, side) {
		this.#drawn.get([profile, name, side], () => this.#draw(profile, name, side));
	}

	/**
	 * @param {Profile} profile
	 * @param {number} name
	 * @param {Side} side
	 */
	#draw(profile, name, side) {
		const { names, recording } = profile;
		/** @type {(heading: string, paths: string[]) => HTMLElement[]} */
		const section = (heading, paths) =>
			paths.length > 0
				? [make("h2", "", heading), ...paths.map((path) => make("p", "path", path))]
				: [];

		if (name === ROOT_NAME) {
			find("#inspected").replaceChildren(make("p", "empty", "Select a frame or a row"));
			return;
		}
		find("#inspected").replaceChildren(
			make(
				"p",
				"whole-name",
				make("bdi", "", visible(names.bare[name])),
				...markTags(names, name),
			),
			make("h2", "", "In all its calls"),
			factList(factsOfFunction(profile, name, side)),
			...section("Module", pathsOf(recording, name, "module")),
			...section("File", pathsOf(recording, name, "file")),
			...this.#lines(profile, name, side),
		);
	}

	/**
	 * The heaviest lines, in the order of the source.
	 * @param {Profile} profile
	 * @param {number} name
	 * @param {Side} side
	 */
	#lines(profile, name, side) {
		const { recording, nodes } = profile;
		const { sites } = recording;
		const own = sitesOf(recording, name);
		if (!own.some((site) => sites[site].line > 0)) return [];

		const weights = this.#bySite.get([profile], () =>
			weighBy(profile, nodes.site, sites.length),
		);
		const total = (/** @type {number} */ site) => weigh(pairAt(weights.total, site), side);
		const heavy = own
			.filter((site) => total(site) > 0)
			.sort((a, b) => heaviestFirst(total(a), total(b)));
		const whole = pairAt(profile.functions.total, name);
		const columns = columnsFor(profile, weights, side, whole).slice(0, 2);
		const inSeveralFiles = pathsOf(recording, name, "file").length > 1;
		/** @type {(site: Site) => string} */
		const where = ({ file, line }) =>
			(inSeveralFiles ? `${visible(baseName(file))}:` : "") + (line || "?");

		return [
			make("h2", "", "By line, with shares of the function"),
			make(
				"div",
				"row headings",
				make("div", "line", "Line"),
				...columns.map(({ heading }) => make("div", "figure", heading)),
			),
			...heavy
				.slice(0, MOST_LINES)
				.sort((a, b) => a - b)
				.map((site) =>
					make(
						"div",
						"row",
						make("div", "line", where(sites[site])),
						...columns.map(({ cell }) => cell(site)),
					),
				),
			make(
				"p",
				"",
				heavy.length > MOST_LINES
					? `and ${plural(heavy.length - MOST_LINES, "lighter line")}`
					: "",
			),
		];
	}
}
