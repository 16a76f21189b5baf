// Draws rows of boxes on a canvas. Edges fall on device pixels, so they are sharp at any density.

import { css, inkOn, mix } from "./colors.js";
/** @import { Rgb, Theme } from "./colors.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Box, Row, Scene } from "./layout.js" */
/** @import { Names } from "./names.js" */
/** @import { Settings } from "./settings.js" */

/** @typedef {{theme: Theme, colorOf: (frame: Frame) => Rgb}} Look */

const LABEL_MARGIN = 4;
/** How far below its middle a label's baseline lies, in font sizes. */
const BASELINE = 0.32;
/** How far a colour goes toward the neutral one. */
const FADE_UNMATCHED = 0.72;
const FADE_ANCESTOR = 0.6;

export class Painter {
	/**
	 * @param {HTMLCanvasElement} canvas
	 * @param {Names} names
	 * @param {Settings} settings
	 */
	constructor(canvas, names, settings) {
		this.canvas = canvas;
		this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
		this.names = names;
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
		const { canvas, context } = this;
		this.density = devicePixelRatio;
		const across = Math.floor(width * this.density);
		const down = Math.floor(height * this.density);
		if (canvas.width !== across) canvas.width = across;
		if (canvas.height !== down) canvas.height = down;
		this.width = across;
		context.clearRect(0, 0, across, down);
		canvas.style.width = `${canvas.width / this.density}px`;
		canvas.style.height = `${canvas.height / this.density}px`;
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
	#box({ frame, left, right, crowd }, top, height, { zoom, side, matches }, { theme, colorOf }) {
		const { context, density } = this;
		const x = Math.max(0, Math.round(left * density));
		const span = Math.min(this.width, Math.round(right * density)) - x;
		if (span <= 0) return;
		const width = span > 3 * density ? span - Math.floor(density) : span;

		const matched = !crowd && matches?.has(frame.name);
		let fade = frame.depth < zoom.depth ? FADE_ANCESTOR : 0;
		if (matches && !matched) fade = FADE_UNMATCHED;
		const color = crowd ? theme.crowd : matched ? theme.match : colorOf(frame);
		const fill = mix(color, theme.neutral, fade);

		context.fillStyle = css(fill);
		if (width > 8 * density) {
			context.beginPath();
			context.roundRect(x, top, width, height, 2 * density);
			context.fill();
		} else {
			context.fillRect(x, top, width, height);
		}
		if (crowd || width < 3 * density) return;

		const ink = mix(inkOn(fill), fill, fade / 3);
		if (side === "diff" && !(frame.after > 0))
			this.#hatch(x, top, width, height, mix(fill, theme.paper, 0.5));
		this.#label(frame.name, x, top + height / 2, width, ink);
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

	/**
	 * @param {number} name
	 * @param {number} x
	 * @param {number} middle
	 * @param {number} width
	 * @param {Rgb} ink
	 */
	#label(name, x, middle, width, ink) {
		const margin = LABEL_MARGIN * this.density;
		const fontSize = this.settings.fontSize * this.density;
		const room = width - 2 * margin;
		if (room < 1.8 * fontSize) return;
		const text = this.#shorten(this.names.label(name), room);
		this.context.fillStyle = css(ink);
		this.context.fillText(text, x + margin, Math.round(middle + BASELINE * fontSize));
	}

	/**
	 * @param {string} text
	 * @param {number} room
	 */
	#shorten(text, room) {
		let width = this.context.measureText(text).width;
		if (width <= room) return text;

		const letters = [...text];
		let cut = "";
		for (let keep = letters.length; width > room; width = this.context.measureText(cut).width) {
			keep = Math.min(keep - 1, Math.floor((keep * room) / width));
			if (keep <= 0) return "";
			cut = this.settings.truncateLeft
				? `…${letters.slice(-keep).join("")}`
				: `${letters.slice(0, keep).join("")}…`;
		}
		return cut;
	}
}
