// Saves what is shown, as a picture or as folded text.

import { rulerFor } from "../base/canvas.js";
import { make } from "../base/dom.js";
import { plural } from "../base/format.js";
import { pairAt, weigh } from "../base/weight.js";
import { colorsOf, css, inkOn } from "../graph/colors.js";
import { layOut } from "../graph/layout.js";
import { BASELINE, LABEL_MARGIN, labelOf } from "../graph/paint.js";
import { visible } from "../profile/names.js";
import { baseName } from "../profile/sites.js";
import { factsOf } from "./details.js";
/** @import { Pair, Side } from "../base/weight.js" */
/** @import { Graph } from "../graph/graph.js" */
/** @import { Box } from "../graph/layout.js" */
/** @import { Frame } from "../trees/frame.js" */
/** @import { Settings } from "./settings.js" */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const PICTURE_MARGIN = 10;
const NO_STACK = "[no stack]";

/**
 * The stacks of the zoomed frame, callers first, with two counts in a diff.
 * @param {Frame} zoom  in a tree of the whole profile
 * @param {Side} side
 */
export function foldedText(zoom, side) {
	const { profile, timeline } = zoom.tree;
	const { names, nodes, stacks, format } = profile;
	/** @type {(Pair & {text: string})[]} */
	const lines = [];
	const lineOf = new Map();

	for (const stack of zoom.tree.stacksOf(zoom)) {
		const weight = pairAt(stacks.weight, stack);
		const frames = [];
		if (!(weigh(weight, side) > 0)) continue;

		for (let node = stacks.leaf[stack]; node > 0; node = nodes.parent[node])
			frames.push(names.full[nodes.name[node]]);
		const text = frames.reverse().join(";") || NO_STACK;
		const same = timeline ? lines.at(-1) : lineOf.get(text);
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

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function makeSvg(tag, attributes, ...children) {
	const element = document.createElementNS(SVG_NAMESPACE, tag);
	for (const [name, value] of Object.entries(attributes))
		element.setAttribute(name, typeof value === "number" ? value.toFixed(1) : value);
	element.append(...children);
	return element;
}

/**
 * @param {Box} box
 * @param {number} y
 * @param {Graph} graph
 * @param {Settings} settings
 */
function boxElement(box, y, { scene, look, width }, settings) {
	const { frame, crowd } = box;
	const { fontSize, rowHeight } = settings;
	const { fill, softness } = colorsOf(box, scene, look);
	const left = Math.max(0, box.left);
	const size = Math.min(width, box.right) - left;
	const x = PICTURE_MARGIN + left;
	const facts = factsOf(frame, scene).map((fact) =>
		visible([fact.label, fact.amount, fact.share].join(" ").trim()),
	);
	const title = crowd
		? plural(crowd, "narrow frame")
		: `${frame.tree.profile.names.label(frame.name)} (${facts.join("; ")})`;
	const label = crowd
		? ""
		: labelOf(frame, size, rulerFor(`${fontSize}px ${look.theme.font}`), settings);
	const vanished = scene.side === "diff" && !crowd && !(frame.after > 0);

	return makeSvg(
		"g",
		{},
		makeSvg("title", {}, title),
		makeSvg("rect", {
			x,
			y,
			width: size > 3 ? size - 1 : size,
			height: rowHeight - 1,
			fill: css(fill),
			rx: 2,
			...(vanished && { stroke: css(look.theme.ink), "stroke-dasharray": "3 2" }),
		}),
		makeSvg(
			"text",
			{
				x: x + LABEL_MARGIN,
				y: y + (rowHeight - 1) / 2 + BASELINE * fontSize,
				fill: css(inkOn(fill, softness)),
			},
			label,
		),
	);
}

/**
 * A still picture of a graph, with all its rows.
 * @param {Graph} graph
 * @param {Settings} settings
 * @param {string} caption
 */
export function svgText(graph, settings, caption) {
	const { theme } = graph.look;
	const { fontSize, rowHeight } = settings;
	const rows = layOut(graph.scene, graph.width);
	const header = 4.5 * fontSize;
	const width = graph.width + 2 * PICTURE_MARGIN;
	const height = header + rows.length * rowHeight + PICTURE_MARGIN;
	const frames = makeSvg("g", { id: "frames" });

	rows.forEach(({ boxes }, depth) => {
		const y = header + rowHeight * (graph.scroller.upward ? rows.length - 1 - depth : depth);
		for (const box of boxes) frames.append(boxElement(box, y, graph, settings), "\n");
	});
	const picture = makeSvg(
		"svg",
		{
			width,
			height,
			viewBox: `0 0 ${width} ${height}`,
			"font-family": theme.font,
			"font-size": fontSize,
		},
		makeSvg("rect", { width, height, fill: css(theme.paper) }),
		makeSvg(
			"text",
			{ x: PICTURE_MARGIN, y: 2 * fontSize, fill: css(theme.ink), "font-size": fontSize + 4 },
			visible(settings.title),
		),
		makeSvg(
			"text",
			{ x: PICTURE_MARGIN, y: 3.5 * fontSize, fill: css(theme.faint) },
			visible(caption),
		),
		frames,
	);
	return [
		'<?xml version="1.0" encoding="UTF-8"?>\n',
		new XMLSerializer().serializeToString(picture),
		"\n",
	];
}

/**
 * Hands the browser a file, named after the page.
 * @param {string[]} parts
 * @param {string} suffix
 */
export function download(parts, suffix) {
	const link = /** @type {HTMLAnchorElement} */ (make("a", ""));
	const page = decodeURIComponent(baseName(location.pathname)).replace(/\.html?$/, "");

	link.href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
	link.download = `${page}-view.${suffix}`;
	link.click();
}
