// Saves what is shown, as a picture or as folded text.

import { make } from "../base/dom.js";
import { pairAt, weigh } from "../base/weight.js";
import { pathTo } from "../profile/functions.js";
import { baseName } from "../profile/sites.js";
/** @import { Pair, Side } from "../base/weight.js" */
/** @import { Frame } from "../trees/frame.js" */

/** Pixels of a PNG for each of the page's, and the most that every browser's canvas has on a side. */
const PNG_DENSITY = 2;
const LONGEST_PNG_SIDE = 16384;
const NO_STACK = "[no stack]";

/**
 * The stacks of the zoomed frame, callers first, with two counts in a diff.
 * @param {Frame} zoom  in a tree of the whole profile
 * @param {Side} side
 */
export function foldedText(zoom, side) {
	const { profile, sequence } = zoom.tree;
	const { names, nodes, stacks, format, chart, copies } = profile;
	/** @type {(Pair & {text: string})[]} */
	const lines = [];
	const lineOf = new Map();

	for (const stack of zoom.tree.stacksOf(zoom)) {
		const weight = pairAt(stacks.weight, stack);
		if (!(weigh(weight, side) > 0)) continue;

		// The lanes of a chart are no frames.
		const path = pathTo(nodes, stacks.leaf[stack]).slice(chart && copies?.head ? 1 : 0);
		const text = path.map((node) => names.full[nodes.name[node]]).join(";") || NO_STACK;
		const same = sequence ? lines.at(-1) : lineOf.get(text);
		if (same?.text === text) {
			same.before += weight.before;
			same.after += weight.after;
		} else {
			lines.push({ text, ...weight });
			lineOf.set(text, lines.at(-1));
		}
	}
	/** @type {("before" | "after")[]} */
	const columns = side === "diff" ? ["before", "after"] : [side];
	return lines.map(
		(line) => `${line.text} ${columns.map((of) => format.plain(line[of])).join(" ")}\n`,
	);
}

/** @param {SVGElement} picture */
export function svgText(picture) {
	return [
		'<?xml version="1.0" encoding="UTF-8"?>\n',
		new XMLSerializer().serializeToString(picture),
		"\n",
	];
}

/**
 * Fails with a message for the user.
 * @param {SVGElement} picture
 */
export async function pngOf(picture) {
	const [width, height] = ["width", "height"].map((side) => Number(picture.getAttribute(side)));
	const density = Math.min(PNG_DENSITY, LONGEST_PNG_SIDE / Math.max(width, height));
	if (density < 1)
		throw new Error("This graph is too tall for a PNG: fold its recursion, or save an SVG");

	const canvas = new OffscreenCanvas(Math.floor(width * density), Math.floor(height * density));
	const image = new Image();

	image.src = `data:image/svg+xml,${encodeURIComponent(svgText(picture).join(""))}`;
	await image.decode();
	canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
	return canvas.convertToBlob();
}

/**
 * Hands the browser a file, named after the page.
 * @param {BlobPart[]} parts
 * @param {string} suffix
 */
export function download(parts, suffix) {
	const link = /** @type {HTMLAnchorElement} */ (make("a", ""));
	const page = decodeURIComponent(baseName(location.pathname)).replace(/\.html?$/, "");

	link.href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
	link.download = `${page}-view.${suffix}`;
	link.click();
}
