// What the strip, the heat map and the tracks share: a canvas on which a drag picks a span.

import { clearCanvas } from "../base/canvas.js";
import { find } from "../base/dom.js";
import { clamp } from "../base/numbers.js";
import { css } from "../graph/colors.js";
/** @import { Span } from "../base/clock.js" */
/** @import { Format } from "../base/format.js" */
/** @import { Rgb, Theme } from "../graph/colors.js" */
/** @import { LabelKey } from "../profile/labels.js" */
/** @import { Picks } from "../profile/picks.js" */
/** @import { Bins, Grid } from "../profile/samples.js" */

/**
 * What the timeline shows. Every lane has the same time at the same x.
 * @typedef {object} TimeScene
 * @property {Picks} picks
 * @property {LabelKey | undefined} trackKey  the label whose values have a track each
 * @property {Uint8Array} kept  1 for each stack that reshaping has left
 * @property {Span} window  the time in view
 * @property {Uint8Array} kinds  a value of STACK for each stack
 * @property {boolean} lighting  whether some function is lit
 * @property {Format} format
 * @property {Theme} theme
 */

/**
 * What one kind of lane draws, and has under the pointer.
 * @typedef {object} Plot
 * @property {(lane: Lane) => void} paint
 * @property {(lane: Lane, tick: number, y: number) => Cell} cellAt
 */

/** @typedef {{span: Span, all: number, lit: number, track?: string}} Cell */

/**
 * @typedef {object} LaneListener
 * @property {(withShift: boolean) => (span: Span) => void} grab  gives what takes the drag's spans
 * @property {() => void} release
 * @property {(event: WheelEvent, width: number) => void} wheel
 * @property {(cell: Cell | null, event: MouseEvent) => void} point
 */

/** How far what is not picked goes toward the colour of the paper. */
const VEIL = 0.5;
const GAP_STRIPE = 4;

export class Lane {
	/** @type {{span: Span, pick: (span: Span) => void} | null} where a drag began */
	#anchor = null;

	/**
	 * @param {HTMLElement} element
	 * @param {Plot} plot
	 * @param {LaneListener} listener
	 */
	constructor(element, plot, listener) {
		this.plot = plot;
		this.element = element;
		this.listener = listener;
		this.canvas = /** @type {HTMLCanvasElement} */ (find("canvas", element));
		this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
		/** These are set by show(), which comes before all else. */
		this.scene = /** @type {TimeScene} */ ({});
		this.width = 0;
		this.height = 0;

		const { canvas } = this;
		canvas.addEventListener("pointerdown", (event) => this.#press(event));
		canvas.addEventListener("pointermove", (event) => this.#move(event));
		canvas.addEventListener("lostpointercapture", () => {
			this.#anchor = null;
			listener.release();
		});
		canvas.addEventListener("pointerleave", (event) => listener.point(null, event));
		canvas.addEventListener("wheel", (event) => listener.wheel(event, this.width), {
			passive: false,
		});
	}

	/** @param {TimeScene} scene */
	show(scene) {
		const { clientWidth, clientHeight } = find(".plot", this.element);

		this.scene = scene;
		this.width = clientWidth;
		this.height = clientHeight;
		clearCanvas(this.canvas, clientWidth, clientHeight);
		if (clientWidth === 0) return;
		this.#stripeGaps();
		this.plot.paint(this);
	}

	/** @param {number} tick */
	xOf(tick) {
		const [from, to] = this.scene.window;
		return ((tick - from) / (to - from)) * this.width;
	}

	/**
	 * Cuts the window into round steps of time, each at least so wide and a few samples long.
	 * @param {number} pixels
	 * @returns {Grid}
	 */
	grid(pixels) {
		const { window, picks } = this.scene;
		const [from, to] = window;
		const fewSamples = Math.min(2 * picks.samples.interval, (to - from) / 20);
		const step = picks.samples.clock.step(
			Math.max(((to - from) * pixels) / this.width, fewSamples),
		);
		return { step, span: [from - (from % step), to] };
	}

	/**
	 * Fills a rectangle given in CSS pixels, with its edges on the screen's.
	 * @param {Rgb} color
	 * @param {number} left
	 * @param {number} top
	 * @param {number} right
	 * @param {number} bottom
	 */
	fill(color, left, top, right, bottom) {
		const [x, y, endX, endY] = [left, top, right, bottom].map((at) =>
			Math.round(at * devicePixelRatio),
		);
		this.context.fillStyle = css(color);
		this.context.fillRect(x, y, Math.max(1, endX - x), Math.max(1, endY - y));
	}

	/**
	 * Draws bins as bars, with their lit part at the foot.
	 * @param {Bins} bins
	 * @param {Grid} grid
	 * @param {{peak: number, bottom: number, height: number, color: Rgb}} scale
	 */
	bars({ all, lit }, { step, span }, { peak, bottom, height, color }) {
		const { theme, lighting } = this.scene;
		const gap = this.xOf(step) - this.xOf(0) > 5 ? 1 : 0;
		const topOf = (/** @type {number} */ weight) =>
			bottom - clamp((height * weight) / peak, 1, height);

		all.forEach((weight, bin) => {
			const left = this.xOf(span[0] + bin * step);
			const right = this.xOf(span[0] + (bin + 1) * step) - gap;
			if (weight > 0)
				this.fill(lighting ? theme.crowd : color, left, topOf(weight), right, bottom);
			if (lit[bin] > 0) this.fill(theme.match, left, topOf(lit[bin]), right, bottom);
		});
	}

	/**
	 * Veils what is not picked, and outlines what is.
	 * @param {(span: Span) => number[][]} outlineOf  gives the corners of a span's area
	 */
	markPicks(outlineOf = (span) => this.#band(span)) {
		const { context, scene } = this;
		const { span, against } = scene.picks;
		if (!span) return;

		const veil = new Path2D();
		const paths = (Array.isArray(against) ? [span, against] : [span]).map((each) => {
			const path = new Path2D();
			for (const [x, y] of outlineOf(each))
				path.lineTo(Math.round(x * devicePixelRatio), Math.round(y * devicePixelRatio));
			path.closePath();
			veil.addPath(path);
			return path;
		});
		veil.rect(0, 0, this.canvas.width, this.canvas.height);
		context.globalAlpha = VEIL;
		context.fillStyle = css(scene.theme.paper);
		context.fill(veil, "evenodd");
		context.globalAlpha = 1;
		context.lineWidth = 1.5 * devicePixelRatio;
		paths.forEach((path, i) => {
			context.strokeStyle = css(i === 0 ? scene.theme.ink : scene.theme.shrank);
			context.stroke(path);
		});
	}

	/** Tells the time in which nothing was recording from that in which nothing ran. */
	#stripeGaps() {
		const { picks, theme } = this.scene;

		for (const gap of picks.samples.gaps) {
			const [left, right] = gap.map((tick) => clamp(this.xOf(tick), 0, this.width));
			for (let y = 0; right - left >= 0.5 && y < this.height; y += GAP_STRIPE)
				this.fill(theme.crowd, left, y, right, y + 1);
		}
	}

	/** @param {Span} span */
	#band(span) {
		const [left, right] = span.map((tick) => this.xOf(tick));
		return [
			[left, -2],
			[right, -2],
			[right, this.height + 2],
			[left, this.height + 2],
		];
	}

	/** @param {PointerEvent} event */
	#cellUnder({ clientX, clientY }) {
		const { left, top } = this.canvas.getBoundingClientRect();
		const [from, to] = this.scene.window;
		const tick = Math.floor(from + ((clientX - left) / this.width) * (to - from));
		return this.plot.cellAt(
			this,
			clamp(tick, from, to - 1),
			clamp(clientY - top, 0, this.height - 1),
		);
	}

	/** @param {PointerEvent} event */
	#press(event) {
		if (event.button !== 0) return;
		const { span } = this.#cellUnder(event);
		this.#anchor = { span, pick: this.listener.grab(event.shiftKey) };
		this.canvas.setPointerCapture(event.pointerId);
		this.#move(event);
	}

	/** @param {PointerEvent} event */
	#move(event) {
		const cell = this.#cellUnder(event);

		if (this.#anchor) {
			const ends = [...this.#anchor.span, ...cell.span];
			this.#anchor.pick([Math.min(...ends), Math.max(...ends)]);
		}
		this.listener.point(this.#anchor ? null : cell, event);
	}
}

/**
 * @param {Bins} bins
 * @param {Grid} grid
 * @param {number} tick
 * @returns {Cell}
 */
export function cellOf({ all, lit }, { step, span }, tick) {
	const bin = Math.floor((tick - span[0]) / step);
	const from = span[0] + bin * step;
	return { span: [from, from + step], all: all[bin] ?? 0, lit: lit[bin] ?? 0 };
}
