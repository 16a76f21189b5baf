// Draws rows of boxes on a canvas. Edges fall on device pixels, so they are sharp at any density.

import { clearCanvas } from "../base/canvas.js";
import { colorsOf, css, inkOn, mix } from "./colors.js";
import { fitLabel } from "./label.js";
/** @import { Settings } from "../page/settings.js" */
/** @import { Frame } from "../trees/frame.js" */
/** @import { Look, Rgb, Theme } from "./colors.js" */
/** @import { Box, Row, Scene } from "./layout.js" */

export const LABEL_MARGIN = 4;
/** How far below its middle a label's baseline lies, in font sizes. */
export const BASELINE = 0.32;

/**
 * What is written on a box of that width, which may be nothing.
 * @param {Frame} frame
 * @param {number} width
 * @param {(text: string) => number} measure
 * @param {Settings} settings
 */
export function labelOf({ name, tree }, width, measure, { fontSize, truncation }) {
	const { names } = tree.profile;
	const room = width - 2 * LABEL_MARGIN;
	if (room < 1.8 * fontSize) return "";
	return fitLabel([names.label(name), ...names.shortLabels(name)], room, measure, truncation);
}

export class Painter {
	/**
	 * @param {HTMLCanvasElement} canvas
	 * @param {Settings} settings
	 */
	constructor(canvas, settings) {
		this.canvas = canvas;
		this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
		this.settings = settings;
		this.density = 1;
		/** In device pixels. */
		this.width = 0;
	}

	/**
	 * Starts a new picture.
	 * @param {number} width
	 * @param {number} height
	 * @param {Theme} theme
	 */
	clear(width, height, theme) {
		const context = clearCanvas(this.canvas, width, height);
		this.density = devicePixelRatio;
		this.width = this.canvas.width;
		context.font = `${this.settings.fontSize * this.density}px ${theme.font}`;
	}

	/**
	 * @param {Row} row
	 * @param {number} y  of its top, in CSS pixels
	 * @param {Scene} scene
	 * @param {Look} look
	 */
	row({ boxes, traces }, y, scene, look) {
		const { context, density } = this;
		const top = Math.round(y * density);
		const height = Math.max(1, Math.round((y + this.settings.rowHeight - 1) * density) - top);

		for (const box of boxes) this.#box(box, top, height, scene, look);
		context.fillStyle = css(look.theme.match);
		// Shorter than a box, since a trace may stand for far less than its pixel.
		const inset = Math.floor(height / 4);
		for (const x of traces)
			context.fillRect(
				Math.round(x * density),
				top + inset,
				Math.ceil(density),
				height - 2 * inset,
			);
	}

	/**
	 * @param {Box} box
	 * @param {number} top
	 * @param {number} height
	 * @param {Scene} scene
	 * @param {Look} look
	 */
	#box(box, top, height, scene, look) {
		const { frame, left, right, crowd } = box;
		const { context, density } = this;
		const x = Math.max(0, Math.round(left * density));
		const span = Math.min(this.width, Math.round(right * density)) - x;
		if (span <= 0) return;
		const width = span > 3 * density ? span - Math.floor(density) : span;
		const { fill, softness } = colorsOf(box, scene, look);

		context.fillStyle = css(fill);
		if (width > 8 * density) {
			context.beginPath();
			context.roundRect(x, top, width, height, 2 * density);
			context.fill();
		} else {
			context.fillRect(x, top, width, height);
		}
		if (crowd || width < 3 * density) return;

		if (scene.side === "diff" && !(frame.after > 0))
			this.#hatch(x, top, width, height, mix(fill, look.theme.paper, 0.5));

		const measure = (/** @type {string} */ text) => context.measureText(text).width / density;
		const label = labelOf(frame, width / density, measure, this.settings);
		const baseline = top + height / 2 + BASELINE * this.settings.fontSize * density;
		if (!label) return;
		context.fillStyle = css(inkOn(fill, softness));
		context.fillText(label, x + LABEL_MARGIN * density, Math.round(baseline));
	}

	/**
	 * Marks a frame that vanished.
	 * @param {number} x
	 * @param {number} top
	 * @param {number} width
	 * @param {number} height
	 * @param {Rgb} color
	 */
	#hatch(x, top, width, height, color) {
		const { context, density } = this;
		const step = 6 * density;

		context.save();
		context.beginPath();
		context.rect(x, top, width, height);
		context.clip();
		context.beginPath();
		// Each stripe keeps x + y a multiple of the step, so that stripes run on across boxes.
		for (let at = x - ((x + top) % step); at < x + width + height; at += step) {
			context.moveTo(at, top);
			context.lineTo(at - height, top + height);
		}
		context.lineWidth = density;
		context.strokeStyle = css(color);
		context.stroke();
		context.restore();
	}
}
