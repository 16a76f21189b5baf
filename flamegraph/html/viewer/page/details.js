// A frame's name and numbers, in the tooltip and in the status bar.

import { find, make } from "../base/dom.js";
import { growth, percent, plural } from "../base/format.js";
import { changeOf, pairAt, toneOf } from "../base/weight.js";
import { timesOf } from "../graph/axis.js";
import { abridged, ROOT_NAME } from "../profile/names.js";
import { originOf } from "../profile/sites.js";
import { factList } from "./tooltip.js";
/** @import { Pair, Side } from "../base/weight.js" */
/** @import { Box, Scene } from "../graph/layout.js" */
/** @import { Names } from "../profile/names.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Frame } from "../trees/frame.js" */
/** @import { Fact } from "./tooltip.js" */

const NAME_TAIL = 20;
const LONGEST_IN_TOOLTIP = 320;

/**
 * @param {Names} names
 * @param {number} name
 */
export function markTags(names, name) {
	return names.marks(name).map((mark) => make("span", "mark", mark));
}

/**
 * A name too long for its place loses its middle, since its end tells the most.
 * @param {Names} names
 * @param {number} name
 */
export function nameWithMarks(names, name) {
	const letters = [...names.label(name)];
	const tail = letters.length > 2 * NAME_TAIL ? letters.splice(-NAME_TAIL) : [];
	const parts = [make("span", "head", letters.join("")), make("span", "tail", tail.join(""))];
	return [make("bdi", "label", ...parts), ...markTags(names, name)];
}

/**
 * @param {Profile} profile
 * @param {number} name
 * @param {Pair} total
 * @param {Pair | null} self
 * @param {Side} side
 * @returns {Fact[]}
 */
function weightFacts(profile, name, total, self, side) {
	const { format, whole } = profile;
	/** @type {(label: string, pair: Pair, of: "before" | "after") => Fact} */
	const weight = (label, pair, of) => ({
		label,
		amount: format.amount(pair[of]),
		share: percent(pair[of], whole[of]),
	});
	/** @type {(label: string, pair: Pair) => Fact} */
	const change = (label, pair) => ({
		label,
		amount: format.signed(changeOf(pair), "amount"),
		share: growth(pair, pairAt(profile.functions.total, name)),
		tone: toneOf(pair),
	});

	if (side !== "diff")
		return [weight("Total", total, side), ...(self ? [weight("Self", self, side)] : [])];
	return [
		weight("Before", total, "before"),
		weight("After", total, "after"),
		change("Change", total),
		...(self ? [change("Self change", self)] : []),
	];
}

/**
 * @param {Profile} profile
 * @param {number} name
 * @param {Side} side
 */
export function factsOfFunction(profile, name, side) {
	const { total, self } = profile.functions;
	return weightFacts(profile, name, pairAt(total, name), pairAt(self, name), side);
}

/**
 * @param {Frame} frame
 * @param {Scene} scene
 */
export function factsOf(frame, { zoom, side }) {
	const { tree, parent, name } = frame;
	if (!parent && name !== ROOT_NAME) return factsOfFunction(tree.profile, name, side);

	const facts = weightFacts(tree.profile, name, frame, parent && tree.self(frame), side);
	if (side === "diff") return facts;
	if (frame.depth > zoom.depth && zoom.name !== ROOT_NAME) {
		const label = zoom.parent ? "Of zoom" : "Of function";
		facts.push({ label, amount: "", share: percent(frame[side], zoom[side]) });
	}
	const times = timesOf(frame);
	if (times) facts.push({ label: "When", amount: times, share: "" });
	return facts;
}

/**
 * @param {Frame} frame
 * @param {Scene} scene
 */
export function showStatus(frame, scene) {
	find("#status .name").replaceChildren(...nameWithMarks(frame.tree.profile.names, frame.name));
	find("#status .facts").replaceWith(factList(factsOf(frame, scene)));
}

/**
 * @param {Box} box
 * @param {Scene} scene
 * @returns {HTMLElement[]}
 */
export function describeBox({ frame, crowd }, scene) {
	if (crowd)
		return [
			make("div", "name", plural(crowd, "narrow frame")),
			make("p", "", "Click to magnify"),
		];

	const { profile } = frame.tree;
	const { names, format } = profile;
	const label = names.label(frame.name);
	const notes = [
		format.units.scale.length > 0 && scene.side !== "diff"
			? format.exact(frame[scene.side])
			: "",
		originOf(profile.recording, frame.name),
		label.length > LONGEST_IN_TOOLTIP ? "The name is shortened: Details (e) has all of it" : "",
	];
	return [
		make(
			"div",
			"name",
			make("bdi", "label", abridged(label, LONGEST_IN_TOOLTIP)),
			...markTags(names, frame.name),
		),
		factList(factsOf(frame, scene)),
		...notes.map((note) => make("p", "", note)),
	];
}
