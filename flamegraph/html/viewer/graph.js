// One graph on the page: a canvas that scrolls, with a pointer and a selection.

import { clamp, find } from "./dom.js";
import { layOut } from "./layout.js";
import { Painter } from "./paint.js";
import { magnifiedPlace, placeShowing, writePlace } from "./place.js";
import { Scroller } from "./scroller.js";
import { weigh } from "./weight.js";
/** @import { Frame } from "./frame.js" */
/** @import { Box, Row, Scene } from "./layout.js" */
/** @import { Names } from "./names.js" */
/** @import { Look } from "./paint.js" */
/** @import { Settings } from "./settings.js" */

/**
 * @typedef {object} GraphListener
 * @property {(place: string, gesture?: string) => void} go  must show() the new place at once
 * @property {(box: Box | null, event?: MouseEvent) => void} point
 * @property {() => void} select
 */

/** Rows kept in view on the way to the zoomed or selected frame. */
const CONTEXT_ROWS = 3;
/** A selected frame narrower than this is zoomed to, until it has this share of the view. */
const NARROWEST_SELECTION = 6;
const REVEALED_SHARE = 0.04;
const CROWD_MAGNIFICATION = 8;

export class Graph {
	/** @type {Row[]} */
	#rows = [];
	/** @type {Frame | null} */
	#selection = null;

	/**
	 * @param {HTMLElement} element
	 * @param {Names} names
	 * @param {Settings} settings
	 * @param {GraphListener} listener
	 */
	constructor(element, names, settings, listener) {
		this.element = element;
		this.listener = listener;
		this.rowHeight = settings.rowHeight;
		this.canvas = /** @type {HTMLCanvasElement} */ (find("canvas", element));
		this.painter = new Painter(this.canvas, names, settings);
		this.scroller = new Scroller(element, () => this.#paint());
		/** Both are set by show(), which comes before all else. */
		this.scene = /** @type {Scene} */ ({});
		this.look = /** @type {Look} */ ({});
		/** @type {Box | null} */
		this.pointed = null;

		this.canvas.addEventListener("mousemove", (event) =>
			this.#point(this.#boxAt(event), event),
		);
		this.canvas.addEventListener("mouseleave", () => this.#point(null));
		this.canvas.addEventListener("click", (event) => this.#click(event));
		this.canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
	}

	/** The frame that the keys and the status bar are about. */
	get selection() {
		return this.#selection ?? this.scene.zoom;
	}

	get #width() {
		return find(".window", this.element).clientWidth;
	}

	/**
	 * @param {Scene} scene
	 * @param {Look} look
	 * @param {boolean} upward
	 */
	show(scene, look, upward) {
		const moved = scene.zoom !== this.scene.zoom;

		if (moved || scene.side !== this.scene.side) this.#selection = null;
		this.scene = scene;
		this.look = look;
		this.#rows = layOut(scene, this.#width);
		this.scroller.upward = upward;
		this.scroller.setLength(this.#rows.length * this.rowHeight);
		if (moved) this.scroller.scrollTo((scene.zoom.depth - CONTEXT_ROWS) * this.rowHeight);
		this.#paint();
	}

	/**
	 * Selects a frame, and zooms and scrolls as needed to show it.
	 * @param {Frame} frame
	 */
	select(frame) {
		const box = this.#boxOf(frame);
		const wideEnough = box && box.right - box.left >= NARROWEST_SELECTION;

		if (!wideEnough)
			this.listener.go(placeShowing(frame, REVEALED_SHARE, this.scene.side), "reveal");
		this.#selection = frame;
		this.scroller.reveal(
			(frame.depth - CONTEXT_ROWS) * this.rowHeight,
			(frame.depth + 1 + CONTEXT_ROWS) * this.rowHeight,
		);
		this.#paint();
		this.listener.select();
	}

	/**
	 * @param {string} key  as in a keyboard event
	 * @returns {boolean} whether it means something here
	 */
	press(key) {
		const { selection, scene, scroller } = this;
		const outward = scroller.upward ? "ArrowUp" : "ArrowDown";
		/** @type {(frame: Frame | null | undefined) => void} */
		const moveTo = (frame) => this.select(frame ?? selection);

		switch (key) {
			case "ArrowUp":
			case "ArrowDown":
				moveTo(key === outward ? this.#heaviestChild(selection) : selection.parent);
				return true;
			case "ArrowLeft":
			case "ArrowRight":
				moveTo(this.#neighbour(selection, key === "ArrowLeft" ? -1 : 1));
				return true;
			case "PageUp":
			case "PageDown": {
				const pages = (key === "PageUp") === scroller.upward ? 1 : -1;
				scroller.scrollTo(scroller.offset + pages * (scroller.height - this.rowHeight));
				this.#paint();
				return true;
			}
			case "Enter":
				this.listener.go(writePlace(selection));
				return true;
			case "Backspace":
				this.listener.go(writePlace(scene.zoom.parent ?? scene.zoom));
				return true;
			case "+":
			case "=":
			case "-":
				this.listener.go(
					magnifiedPlace(scene, key === "-" ? 0.5 : 2, this.#focalPoint(), 0),
					"magnify",
				);
				return true;
			default:
				return false;
		}
	}

	/** @param {Frame} frame */
	#shownChildren(frame) {
		const { order, side } = this.scene;
		return frame.sortedChildren(order, side).filter((child) => weigh(child, side) > 0);
	}

	/** @param {Frame} frame */
	#heaviestChild(frame) {
		const { side } = this.scene;
		const children = this.#shownChildren(frame);
		return children.reduce((a, b) => (weigh(b, side) > weigh(a, side) ? b : a), children[0]);
	}

	/**
	 * The next sibling, however narrow, or else the next box in the row.
	 * @param {Frame} frame
	 * @param {-1 | 1} step
	 */
	#neighbour(frame, step) {
		const siblings = frame.parent ? this.#shownChildren(frame.parent) : [];
		const row = this.#rows[frame.depth]?.boxes.map((box) => box.frame) ?? [];
		return siblings[siblings.indexOf(frame) + step] ?? row[row.indexOf(frame) + step];
	}

	/** What stays in place when the keys magnify. */
	#focalPoint() {
		const box = this.#selection && this.#boxOf(this.#selection);
		return box ? clamp((box.left + box.right) / 2 / this.#width, 0, 1) : 0.5;
	}

	/** @param {Frame} frame */
	#boxOf(frame) {
		return (
			this.#rows[frame.depth]?.boxes.find((box) => box.frame === frame && !box.crowd) ?? null
		);
	}

	/** @param {MouseEvent} event */
	#boxAt(event) {
		const { left, top } = this.canvas.getBoundingClientRect();
		const x = event.clientX - left;
		const y = event.clientY - top;
		const { upward, height, offset } = this.scroller;
		const depth = Math.floor(((upward ? height - y - 0.5 : y) + offset) / this.rowHeight);
		return this.#rows[depth]?.boxes.find((box) => box.left <= x && x < box.right) ?? null;
	}

	/** @param {number} depth */
	#topOf(depth) {
		const { upward, height, offset } = this.scroller;
		const distance = depth * this.rowHeight - offset;
		return upward ? height - distance - this.rowHeight : distance;
	}

	#paint() {
		const { height, offset } = this.scroller;
		const end = Math.min(this.#rows.length, (offset + height) / this.rowHeight);

		this.painter.clear(this.#width, height, this.look.theme);
		for (let depth = Math.floor(offset / this.rowHeight); depth < end; depth++)
			this.painter.row(this.#rows[depth], this.#topOf(depth), this.scene, this.look);
		this.#outline(".selected", this.#selection && this.#boxOf(this.#selection));
		this.#point(null);
	}

	/**
	 * @param {string} selector
	 * @param {Box | null} box
	 */
	#outline(selector, box) {
		const outline = find(selector, this.element);
		outline.hidden = !box;
		if (!box) return;
		const left = Math.max(0, box.left);
		outline.style.left = `${left}px`;
		outline.style.width = `${Math.min(this.#width, box.right) - left}px`;
		outline.style.top = `${this.#topOf(box.frame.depth)}px`;
		outline.style.height = `${this.rowHeight - 1}px`;
	}

	/**
	 * @param {Box | null} box
	 * @param {MouseEvent} [event]
	 */
	#point(box, event) {
		this.pointed = box;
		this.canvas.style.cursor = !box ? "" : box.crowd ? "zoom-in" : "pointer";
		this.#outline(".pointed", box);
		this.listener.point(box, event);
	}

	/** @param {MouseEvent} event */
	#click(event) {
		const box = this.#boxAt(event);
		if (!box) return;
		const point = event.offsetX / this.#width;
		this.listener.go(
			box.crowd
				? magnifiedPlace(this.scene, CROWD_MAGNIFICATION, point, 0)
				: writePlace(box.frame),
		);
	}

	/**
	 * A pinch arrives as a wheel with Ctrl held.
	 * @param {WheelEvent} event
	 */
	#wheel(event) {
		const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
		const magnified = this.scene.range[1] - this.scene.range[0] < 1;
		const pinching = event.ctrlKey || event.metaKey;
		if (!pinching && !(sideways && magnified)) return;

		event.preventDefault();
		const factor = pinching ? 2 ** (-clamp(event.deltaY, -50, 50) / 80) : 1;
		const shift = pinching ? 0 : (event.deltaX || event.deltaY) / this.#width;
		this.listener.go(
			magnifiedPlace(this.scene, factor, event.offsetX / this.#width, shift),
			"magnify",
		);
	}
}
