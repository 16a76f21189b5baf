// Draws the view as a still SVG. That has no controls, so it says in words what it shows.

import { rulerFor } from "../base/canvas.js";
import { find, findAll } from "../base/dom.js";
import { plural } from "../base/format.js";
import { clockOf } from "../graph/axis.js";
import { colorsOf, css, inkOn, mix } from "../graph/colors.js";
import { fitLabel } from "../graph/label.js";
import { layOut } from "../graph/layout.js";
import { BASELINE, LABEL_MARGIN, labelOf } from "../graph/paint.js";
import { abridged, visible } from "../profile/names.js";
import { factsOf } from "./details.js";
import { measureOf } from "./state.js";
/** @import { Theme } from "../graph/colors.js" */
/** @import { Graph } from "../graph/graph.js" */
/** @import { Box } from "../graph/layout.js" */
/** @import { Viewer } from "../viewer.js" */
/** @import { Settings } from "./settings.js" */

/** @typedef {{text: string, swatches?: Record<string, string>[]}} Phrase  swatches come first */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const PICTURE_MARGIN = 10;
/** These three are in font sizes. */
const LINE_HEIGHT = 1.5;
const PHRASE_GAP = 1.4;
const SWATCH_WIDTH = 1.2;
const LONGEST_PHRASE = 100;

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

/** @param {Theme} theme */
function vanishedOutline({ faint }) {
	return { stroke: css(faint), "stroke-width": "0.5", "stroke-dasharray": "3 2" };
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
			...(vanished && vanishedOutline(look.theme)),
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

/** @param {Viewer} viewer */
function viewName({ store: { state }, graph, names }) {
	const { tree } = graph.scene.zoom;

	if (state.view === "table")
		return `${tree.reversed ? "Callers" : "Callees"} of ${names.label(tree.root.name)}`;
	const name = `${state.view === "flame" ? "Flame" : "Icicle"} ${tree.sequence ? "chart" : "graph"}`;
	return tree.reversed ? `${name}, reversed` : name;
}

/**
 * The view, the side, and all that narrows them.
 * @param {Viewer} viewer
 * @returns {Phrase[]}
 */
function captionOf(viewer) {
	const { side } = viewer.graph.scene;
	const chips = findAll(".chip").filter((chip) => chip.offsetParent);
	const texts = [
		viewName(viewer),
		viewer.profile.differential ? find(`[name=side][value=${side}]`).textContent : "",
		viewer.store.state.metric,
		...[find("#summary"), ...chips].map((part) => part.textContent),
	];
	return texts.flatMap((text) => (text ? [{ text }] : []));
}

/**
 * What the colours mean.
 * @param {Viewer} viewer
 * @returns {Phrase[]}
 */
function legendOf({ store: { state }, graph }) {
	const { theme } = graph.look;
	const { neutral, grew, shrank } = theme;
	const found = findAll("#found > span").map((part) => part.textContent);
	const phrases = [];

	if (graph.scene.side === "diff") {
		const scale = [-1, -0.5, 0, 0.5, 1].map((step) =>
			mix(neutral, step < 0 ? shrank : grew, Math.abs(step)),
		);
		const [least, most] = ["#least", "#most"].map((end) => find(end).textContent);
		phrases.push(
			{
				text: `Change in ${measureOf(state)} weight, from ${least} to ${most}`,
				swatches: scale.map((color) => ({ fill: css(color) })),
			},
			{ text: "only in Before", swatches: [{ fill: "none", ...vanishedOutline(theme) }] },
		);
	}
	if (graph.scene.matches)
		phrases.push({
			text: state.search ? `Search: ${state.search} (${found.join(", ")})` : "marked",
			swatches: [{ fill: css(theme.match) }],
		});
	return phrases;
}

/**
 * Sets each paragraph's phrases side by side, on as many lines as they take.
 * @param {Phrase[][]} paragraphs
 * @param {number} y  the baseline of the line before
 * @param {Graph} graph
 * @param {number} size  of the font
 */
function typeset(paragraphs, y, { look: { theme }, width }, size) {
	const measure = rulerFor(`${size}px ${theme.font}`);
	const group = makeSvg("g", { id: "caption", fill: css(theme.faint) });
	const swatch = { width: SWATCH_WIDTH * size, height: 0.8 * size };

	for (const phrases of paragraphs) {
		let x = Infinity;
		for (const { text, swatches = [] } of phrases) {
			const indent = swatches.length > 0 ? swatches.length * swatch.width + size / 2 : 0;
			const words = fitLabel(
				[abridged(visible(text), LONGEST_PHRASE)],
				width - indent,
				measure,
				"right",
			);
			const length = indent + measure(words);

			if (x + length > width) [x, y] = [0, y + LINE_HEIGHT * size];
			for (const [i, paint] of swatches.entries()) {
				const corner = { x: PICTURE_MARGIN + x + i * swatch.width, y: y - swatch.height };
				group.append(makeSvg("rect", { ...corner, ...swatch, ...paint }));
			}
			group.append(makeSvg("text", { x: PICTURE_MARGIN + x + indent, y }, words), "\n");
			x += length + PHRASE_GAP * size;
		}
	}
	return { group, bottom: y + size };
}

/**
 * The graph that is in use, with all its rows.
 * @param {Viewer} viewer
 */
export function pictureOf(viewer) {
	const { graph, settings } = viewer;
	const { theme } = graph.look;
	const { fontSize, rowHeight, title, subtitle } = settings;
	const paragraphs = [subtitle ? [{ text: subtitle }] : [], captionOf(viewer), legendOf(viewer)];
	const caption = typeset(paragraphs, 2 * fontSize, graph, fontSize);
	const rows = layOut(graph.scene, graph.width);
	const marks = clockOf(graph.scene, graph.width);
	const bottom = caption.bottom + rows.length * rowHeight;
	const width = graph.width + 2 * PICTURE_MARGIN;
	const height = bottom + (marks.length > 0 ? LINE_HEIGHT * fontSize : 0) + PICTURE_MARGIN;
	const frames = makeSvg("g", { id: "frames" });
	const clock = marks.flatMap(({ x, text }) => [
		makeSvg("rect", { x: PICTURE_MARGIN + x, y: bottom, width: 1, height: fontSize }),
		makeSvg("text", { x: PICTURE_MARGIN + x + LABEL_MARGIN, y: bottom + fontSize }, text),
	]);

	rows.forEach(({ boxes }, row) => {
		const y =
			caption.bottom + rowHeight * (graph.scroller.upward ? rows.length - 1 - row : row);
		for (const box of boxes) frames.append(boxElement(box, y, graph, settings), "\n");
	});
	return makeSvg(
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
			visible(title),
		),
		caption.group,
		frames,
		makeSvg("g", { id: "clock", fill: css(theme.faint) }, ...clock),
	);
}
