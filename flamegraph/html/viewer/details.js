// A frame's numbers, in the tooltip and in the status bar.

import { clamp, find, make } from "./dom.js";
import { grouped, growth, percent } from "./format.js";
import { ROOT_NAME } from "./names.js";
import { changeOf } from "./weight.js";
/** @import { Profile } from "./decode.js" */
/** @import { Format } from "./format.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Box, Scene } from "./layout.js" */
/** @import { Names } from "./names.js" */
/** @import { Pair } from "./weight.js" */

/** @typedef {{label: string, amount: string, share: string, tone?: string}} Fact */

const POINTER_GAP = 14;
const NAME_TAIL = 20;

/**
 * A name too long for its place loses its middle, since its end tells the most.
 * @param {Names} names
 * @param {number} name
 */
export function nameWithMarks(names, name) {
	const letters = [...names.label(name)];
	const tail = letters.length > 2 * NAME_TAIL ? letters.splice(-NAME_TAIL) : [];
	return [
		make(
			"bdi",
			"label",
			make("span", "head", letters.join("")),
			make("span", "", tail.join("")),
		),
		...names.marks(name).map((mark) => make("span", "mark", mark)),
	];
}

/** @param {Fact} fact */
function factElement({ label, amount, share, tone = "" }) {
	return make(
		"div",
		`fact ${tone}`,
		make("span", "what", label),
		make("span", "amount", amount),
		make("span", "share", share),
	);
}

export class Details {
	/**
	 * @param {Profile} profile
	 * @param {Format} format
	 */
	constructor(profile, format) {
		this.profile = profile;
		this.format = format;
		this.tooltip = find("#tooltip");
	}

	/**
	 * @param {Frame} frame
	 * @param {Scene} scene
	 */
	showStatus(frame, scene) {
		find("#status .name").replaceChildren(...nameWithMarks(this.profile.names, frame.name));
		find("#status .facts").replaceChildren(...this.#facts(frame, scene).map(factElement));
	}

	/**
	 * @param {Box} box
	 * @param {Scene} scene
	 * @param {MouseEvent} pointer
	 */
	showTooltip({ frame, crowd }, scene, { clientX, clientY }) {
		const { tooltip, format } = this;

		if (crowd) {
			const heading = `${grouped(crowd)} narrow ${crowd === 1 ? "frame" : "frames"}`;
			tooltip.replaceChildren(
				make("div", "name", heading),
				make("p", "", "Click to magnify"),
			);
		} else {
			tooltip.replaceChildren(
				make("div", "name", ...nameWithMarks(this.profile.names, frame.name)),
				make("div", "facts", ...this.#facts(frame, scene).map(factElement)),
			);
			if (format.settings.units.length > 0 && scene.side !== "diff")
				tooltip.append(make("p", "", format.exact(frame[scene.side])));
		}
		tooltip.hidden = false;

		const { offsetWidth, offsetHeight } = tooltip;
		const below = clientY + POINTER_GAP + offsetHeight < innerHeight;
		const x = clamp(clientX + POINTER_GAP, 0, innerWidth - offsetWidth - POINTER_GAP);
		const y = below ? clientY + POINTER_GAP : Math.max(0, clientY - POINTER_GAP - offsetHeight);
		tooltip.style.translate = `${x}px ${y}px`;
	}

	hideTooltip() {
		this.tooltip.hidden = true;
	}

	/**
	 * @param {Frame} frame
	 * @param {Scene} scene
	 * @returns {Fact[]}
	 */
	#facts(frame, { zoom, side }) {
		// A function's own weight is in the table. At a root, that of recursive calls would be missing.
		const self = frame.parent && frame.tree.self(frame);

		if (side === "diff")
			return [
				this.#weight("Before", frame, "before"),
				this.#weight("After", frame, "after"),
				this.#change("Change", frame),
				...(self ? [this.#change("Self change", self)] : []),
			];

		const facts = [this.#weight("Total", frame, side)];
		if (self) facts.push(this.#weight("Self", self, side));
		if (frame.depth > zoom.depth && zoom.name !== ROOT_NAME) {
			const label = zoom.parent ? "Of zoom" : "Of function";
			facts.push({ label, amount: "", share: percent(frame[side], zoom[side]) });
		}
		return facts;
	}

	/**
	 * @param {string} label
	 * @param {Pair} pair
	 * @param {"before" | "after"} side
	 */
	#weight(label, pair, side) {
		const share = percent(pair[side], this.profile.whole[side]);
		return { label, amount: this.format.amount(pair[side]), share };
	}

	/**
	 * @param {string} label
	 * @param {Pair} pair
	 */
	#change(label, pair) {
		const change = changeOf(pair);
		const tone = change > 0 ? "grew" : change < 0 ? "shrank" : "";
		return { label, amount: this.format.signed(change, "amount"), share: growth(pair), tone };
	}
}
