// The colour of each frame: its name's, as flamegraph chose it, or its change in a diff.

import { ROOT_NAME } from "./names.js";
import { changeOf } from "./weight.js";
/** @import { Profile } from "./decode.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Columns } from "./weight.js" */

/** @typedef {number} Rgb  0xRRGGBB */
/** @typedef {ReturnType<typeof readTheme>} Theme */

const probe = /** @type {OffscreenCanvasRenderingContext2D} */ (
	new OffscreenCanvas(1, 1).getContext("2d")
);
/** @type {Map<string, Rgb>} */
const resolvedColors = new Map();

/** @param {string} color  in any spelling of CSS; its opacity is dropped */
function resolveColor(color) {
	let rgb = resolvedColors.get(color);
	if (rgb === undefined) {
		probe.fillStyle = "grey";
		probe.fillStyle = color;
		// A canvas gives a colour back as #rrggbb, or as rgba() if it is translucent.
		const text = probe.fillStyle;
		const [red, green, blue] = text.slice("rgba(".length).split(",").map(Number);
		rgb = text[0] === "#" ? parseInt(text.slice(1), 16) : (red << 16) | (green << 8) | blue;
		resolvedColors.set(color, rgb);
	}
	return rgb;
}

/** The colours that theme.css gives the theme now in force. */
export function readTheme() {
	const style = getComputedStyle(document.documentElement);
	const read = (/** @type {string} */ property) => resolveColor(style.getPropertyValue(property));
	return {
		paper: read("--paper"),
		neutral: read("--neutral"),
		crowd: read("--crowd"),
		match: read("--match"),
		grew: read("--grew"),
		shrank: read("--shrank"),
		font: style.getPropertyValue("--frame-font"),
	};
}

/**
 * @param {Rgb} from
 * @param {Rgb} to
 * @param {number} amount  from 0 to 1
 */
export function mix(from, to, amount) {
	let rgb = 0;
	for (let shift = 0; shift <= 16; shift += 8) {
		const start = (from >> shift) & 255;
		rgb |= Math.round(start + (((to >> shift) & 255) - start) * amount) << shift;
	}
	return rgb;
}

/** @param {Rgb} color */
export function css(color) {
	return `#${color.toString(16).padStart(6, "0")}`;
}

/**
 * Dark or light text, whichever reads better on that colour.
 * @param {Rgb} color
 * @returns {Rgb}
 */
export function inkOn(color) {
	const brightness = 0.299 * (color >> 16) + 0.587 * ((color >> 8) & 255) + 0.114 * (color & 255);
	return brightness > 112 ? 0x140c08 : 0xffffff;
}

/**
 * The largest change in any of these columns' cells.
 * @param {Columns[]} tables
 */
export function largestChange(...tables) {
	let largest = 0;
	for (const { before, after } of tables)
		for (let i = 0; i < after.length; i++)
			largest = Math.max(largest, Math.abs(Number(after[i] - before[i])));
	return largest;
}

/**
 * @param {Profile} profile
 * @param {Theme} theme
 * @returns {(frame: Frame) => Rgb}
 */
export function colorByName({ palette, colors }, theme) {
	return ({ name }) => (name === ROOT_NAME ? theme.neutral : resolveColor(palette[colors[name]]));
}

/**
 * @param {"self" | "total"} measure
 * @param {number} strongest  the change that gets the full colour
 * @param {Theme} theme
 * @returns {(frame: Frame) => Rgb}
 */
export function colorByChange(measure, strongest, theme) {
	return (frame) => {
		const change = Number(changeOf((measure === "self" && frame.tree.self(frame)) || frame));
		// The root lifts small changes, which one large change would otherwise wash out.
		const strength = change === 0 ? 0 : Math.min(Math.sqrt(Math.abs(change) / strongest), 1);
		return mix(theme.neutral, change > 0 ? theme.grew : theme.shrank, strength);
	};
}
