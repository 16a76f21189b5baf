// A function's weight by line, in the inspector.

import { make } from "../base/dom.js";
import { plural } from "../base/format.js";
import { Memo } from "../base/memo.js";
import { heaviestFirst, pairAt, weigh } from "../base/weight.js";
import { weighBy } from "../profile/functions.js";
import { Lens } from "../profile/lens.js";
import { visible } from "../profile/names.js";
import { withoutFolding } from "../profile/reshape.js";
import { baseName, pathsOf, sitesOf } from "../profile/sites.js";
import { columnsFor } from "../table/columns.js";
import { drawExcerpt, excerptsOf } from "./source.js";
/** @import { Side } from "../base/weight.js" */
/** @import { Recording, Site } from "../profile/decode.js" */
/** @import { Functions } from "../profile/functions.js" */
/** @import { State } from "./state.js" */

const MOST_LINES = 200;

export class Lines {
	/** @type {Memo<Functions>} */
	#bySite = new Memo();

	/** @param {Recording} recording */
	constructor(recording) {
		this.lens = new Lens(recording);
	}

	/**
	 * The heaviest lines, in the order of the source; nothing for a function that has none.
	 * @param {State} state
	 * @param {number} name
	 * @param {Side} side
	 */
	draw(state, name, side) {
		const { recording } = this.lens;
		const { sites } = recording;
		const own = sitesOf(recording, name);
		if (!own.some((site) => sites[site].line > 0)) return [];

		// A folded call has only the outer call's line, so lines are weighed with every call there.
		const shape = withoutFolding(state.shape);
		const profile = this.lens.profile({ ...state, shape, sort: "name", group: "" });
		const weights = this.#bySite.get([profile], () =>
			weighBy(profile, profile.nodes.site, sites.length),
		);
		const total = (/** @type {number} */ site) => weigh(pairAt(weights.total, site), side);
		const heavy = own
			.filter((site) => total(site) > 0)
			.sort((a, b) => heaviestFirst(total(a), total(b)));
		const whole = pairAt(profile.functions.total, name);
		const excerpts = excerptsOf(recording.names.full[name]);
		const troubles = excerpts.map(([, , trouble]) => trouble).filter(Boolean);
		const source = excerpts
			.filter(([, , trouble]) => !trouble)
			.flatMap((each) =>
				drawExcerpt(each, recording, own, weights, whole, side === "diff" ? "after" : side),
			);
		if (source.length > 0 && troubles.length === 0 && side !== "diff") return source;

		const columns = columnsFor(profile, weights, side, whole).slice(0, 2);
		const inSeveralFiles = pathsOf(recording, name, "file").length > 1;
		/** @type {(site: Site) => string} */
		const where = ({ file, line }) =>
			(inSeveralFiles ? `${visible(baseName(file))}:` : "") + (line || "?");

		return [
			...source,
			make("h2", "", "By line, with shares of the function"),
			...troubles.map((trouble) => make("p", "", `No source: ${visible(trouble)}.`)),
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
