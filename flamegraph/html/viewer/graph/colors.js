// The colour of each frame: its name's, as flamegraph chose it, or its change in a diff.

import { changeOf } from "../base/weight.js";
import { ROOT_NAME } from "../profile/names.js";
/** @import { Measure } from "../profile/functions.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Frame } from "../trees/frame.js" */
/** @import { Box, Scene } from "./layout.js" */

/** @typedef {number} Rgb  0xRRGGBB */
/** @typedef {ReturnType<typeof readTheme>} Theme */
/** @typedef {{theme: Theme, colorOf: (frame: Frame) => Rgb}} Look */

/** How far a colour goes toward the neutral one. */
const FADE_UNMATCHED = 0.72;
const FADE_ANCESTOR = 0.6;
const INK_SOFTNESS = 0.06;
const LEAST_CONTRAST = 4.55;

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
		ink: read("--ink"),
		faint: read("--faint"),
		neutral: read("--neutral"),
		crowd: read("--crowd"),
		match: read("--match"),
		grew: read("--grew"),
		shrank: read("--shrank"),
		cool: read("--cool"),
		warm: read("--warm"),
		hot: read("--hot"),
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
 * From 0 for black to 1 for white, as WCAG has it.
 * @param {Rgb} color
 */
function luminance(color) {
	const linear = (/** @type {number} */ shift) =>
		((((color >> shift) & 255) / 255 + 0.055) / 1.055) ** 2.4;
	return 0.2126 * linear(16) + 0.7152 * linear(8) + 0.0722 * linear(0);
}

/**
 * @param {Rgb} a
 * @param {Rgb} b
 */
function contrast(a, b) {
	const ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
	return Math.max(ratio, 1 / ratio);
}

/**
 * White if that reads well on the colour, and else black, which then does; softened, if it still reads well then.
 * @param {Rgb} fill
 * @param {number} softness  how far it may go toward the fill
 * @returns {Rgb}
 */
export function inkOn(fill, softness) {
	const ink = contrast(0xffffff, fill) >= LEAST_CONTRAST ? 0xffffff : 0;
	const soft = mix(ink, fill, softness);
	return contrast(soft, fill) >= LEAST_CONTRAST ? soft : ink;
}

/**
 * The colour of each frame: its name's, or in a diff that of its change.
 * @param {Profile} profile
 * @param {Theme} theme
 * @param {Measure | null} measure  the change to colour by, if any
 * @returns {Look}
 */
export function lookOf(profile, theme, measure) {
	const { palette, colors, keepsColor } = profile.recording;

	/** @type {Look["colorOf"]} */
	const colorOf = (frame) => {
		const { name, tree } = frame;
		if (!measure && (name === ROOT_NAME || profile.names.isLabel(name))) return theme.neutral;
		if (!measure || keepsColor[name]) return resolveColor(palette[colors[name]]);

		const change = Number(changeOf((measure === "self" && tree.self(frame)) || frame));
		// The root lifts small changes, which one large change would otherwise wash out.
		const strength = change && Math.sqrt(Math.abs(change) / profile.strongest[measure]);
		return mix(theme.neutral, change > 0 ? theme.grew : theme.shrank, Math.min(strength, 1));
	};
	return { theme, colorOf };
}

/**
 * @param {Box} box
 * @param {Scene} scene
 * @param {Look} look
 */
export function colorsOf({ frame, crowd }, { zoom, matches }, { theme, colorOf }) {
	const matched = !crowd && matches?.has(frame.name);
	let fade = frame.depth < zoom.depth ? FADE_ANCESTOR : 0;
	if (matches && !matched) fade = FADE_UNMATCHED;
	const color = crowd ? theme.crowd : matched ? theme.match : colorOf(frame);

	return { fill: mix(color, theme.neutral, fade), softness: INK_SOFTNESS + fade / 4 };
}
