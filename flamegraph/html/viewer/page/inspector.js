// The panel beside the graph: the selected function's whole name, its place, and its weight by line.

import { find, make } from "../base/dom.js";
import { Memo } from "../base/memo.js";
import { ROOT_NAME, visible } from "../profile/names.js";
import { pathsOf } from "../profile/sites.js";
import { factsOfFunction, markTags } from "./details.js";
import { Lines } from "./lines.js";
import { factList } from "./tooltip.js";
/** @import { Side } from "../base/weight.js" */
/** @import { Recording } from "../profile/decode.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Store } from "./state.js" */

export class Inspector {
	/** @type {Memo<void>} redrawing would drop the text that the user has selected */
	#drawn = new Memo();

	/**
	 * @param {Store} store
	 * @param {Recording} recording
	 */
	constructor(store, recording) {
		this.store = store;
		this.lines = new Lines(recording);
	}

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
			...this.lines.draw(this.store.state, name, side),
		);
	}
}
