// One graph on the page: a canvas that scrolls, with a pointer and a selection.

import { find } from "../base/dom.js";
import { takeWheel } from "../base/magnify.js";
import { clamp } from "../base/numbers.js";
import { Scroller } from "../base/scroller.js";
import { weigh } from "../base/weight.js";
import { layOut } from "./layout.js";
import { Painter } from "./paint.js";
import { magnifiedPlace, placeShowing, writePlace } from "./place.js";
/** @import { Move } from "../base/magnify.js" */
/** @import { Settings } from "../page/settings.js" */
/** @import { Frame } from "../trees/frame.js" */
/** @import { Look } from "./colors.js" */
/** @import { Box, Row, Scene } from "./layout.js" */

/**
 * Both go() and select() must show() the change at once.
 * @typedef {object} GraphListener
 * @property {(place: string, selected: Frame | null, gesture?: string) => void} go
 * @property {(frame: Frame | null) => void} select
 * @property {(place: string) => void} scrolled
 * @property {(event: MouseEvent) => void} menu  is wanted for the selection
 * @property {(box: Box | null, event?: MouseEvent) => void} point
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
	/** How far the place in the state has it scrolled. */
	#placedAt = 0;

	/**
	 * @param {HTMLElement} element
	 * @param {Settings} settings
	 * @param {GraphListener} listener
	 */
	constructor(element, settings, listener) {
		this.element = element;
		this.listener = listener;
		this.rowHeight = settings.rowHeight;
		this.canvas = /** @type {HTMLCanvasElement} */ (find("canvas", element));
		this.painter = new Painter(this.canvas, settings);
		this.scroller = new Scroller(element, () => this.#scrolled());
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
		this.canvas.addEventListener("contextmenu", (event) => this.#menu(event));
		this.canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
	}

	/** The frame that the keys and the status bar are about. */
	get selection() {
		return this.scene.selected ?? this.scene.zoom;
	}

	/** Whether less than the whole graph is in view from side to side. */
	get isZoomed() {
		const { zoom, range } = this.scene;
		return zoom.parent !== null || range[1] - range[0] < 1;
	}

	get width() {
		return find(".window", this.element).clientWidth;
	}

	/**
	 * @param {Scene} scene
	 * @param {Look} look
	 * @param {boolean} upward
	 */
	show(scene, look, upward) {
		this.scene = scene;
		this.look = look;
		this.#rows = layOut(scene, this.width);
		this.scroller.upward = upward;
		this.scroller.setLength(this.#rows.length * this.rowHeight);
		this.scroller.scrollTo(scene.scroll ?? (scene.zoom.depth - CONTEXT_ROWS) * this.rowHeight);
		this.#placedAt = this.scroller.offset;
		this.#paint();
	}

	/**
	 * Selects a frame, and zooms and scrolls as needed to show it.
	 * @param {Frame} frame
	 */
	select(frame) {
		const box = this.#boxOf(frame);
		const wideEnough = box && box.right - box.left >= NARROWEST_SELECTION;

		if (wideEnough) this.listener.select(frame);
		else
			this.listener.go(placeShowing(frame, REVEALED_SHARE, this.scene.side), frame, "reveal");

		const row = this.#boxOf(frame)?.row ?? frame.depth;
		this.scroller.reveal(
			(row - CONTEXT_ROWS) * this.rowHeight,
			(row + 1 + CONTEXT_ROWS) * this.rowHeight,
		);
		this.#scrolled();
	}

	/** Selects the frame under the pointer, and leaves it where it is. */
	selectPointed() {
		const frame = this.pointed?.frame ?? null;
		this.element.focus();
		this.listener.select(frame);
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
				moveTo(key === outward ? this.#childToEnter(selection) : selection.parent);
				return true;
			case "ArrowLeft":
			case "ArrowRight":
				moveTo(this.#neighbour(selection, key === "ArrowLeft" ? -1 : 1));
				return true;
			case "PageUp":
			case "PageDown": {
				const pages = (key === "PageUp") === scroller.upward ? 1 : -1;
				scroller.scrollTo(scroller.offset + pages * (scroller.height - this.rowHeight));
				this.#scrolled();
				return true;
			}
			case "Enter":
				this.listener.go(writePlace(selection), null);
				return true;
			case "Backspace":
				this.listener.go(writePlace(scene.zoom.parent ?? scene.zoom), null);
				return true;
			case "+":
			case "=":
			case "-":
				this.#magnify([key === "-" ? 0.5 : 2, this.#focalPoint(), 0], "magnify");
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

	/**
	 * The one on the way to the zoomed frame, or else the heaviest.
	 * @param {Frame} frame
	 */
	#childToEnter(frame) {
		const { side, zoom } = this.scene;
		if (frame.depth < zoom.depth) return zoom.path()[frame.depth + 1];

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
		const row =
			this.#rows[this.#boxOf(frame)?.row ?? frame.depth]?.boxes.map((box) => box.frame) ?? [];
		return siblings[siblings.indexOf(frame) + step] ?? row[row.indexOf(frame) + step];
	}

	/** What stays in place when the keys magnify. */
	#focalPoint() {
		const box = this.#boxOf(this.scene.selected);
		return box ? clamp((box.left + box.right) / 2 / this.width, 0, 1) : 0.5;
	}

	/**
	 * @param {Move} move
	 * @param {string} [gesture]
	 */
	#magnify(move, gesture) {
		this.listener.go(magnifiedPlace(this.scene, ...move), this.scene.selected, gesture);
	}

	/** @param {Frame | null} frame */
	#boxOf(frame) {
		for (let row = frame?.depth ?? Infinity; row < this.#rows.length; row++) {
			const box = this.#rows[row].boxes.find((each) => each.frame === frame && !each.crowd);
			if (box) return box;
		}
		return null;
	}

	/** @param {MouseEvent} event */
	#boxAt(event) {
		const { left, top } = this.canvas.getBoundingClientRect();
		const x = event.clientX - left;
		const y = event.clientY - top;
		const { upward, height, offset } = this.scroller;
		const row = Math.floor(((upward ? height - y - 0.5 : y) + offset) / this.rowHeight);
		return this.#rows[row]?.boxes.find((box) => box.left <= x && x < box.right) ?? null;
	}

	/** @param {number} row */
	#topOf(row) {
		const { upward, height, offset } = this.scroller;
		const distance = row * this.rowHeight - offset;
		return upward ? height - distance - this.rowHeight : distance;
	}

	#scrolled() {
		const { scene, scroller } = this;

		if (scroller.offset !== this.#placedAt) {
			this.#placedAt = scene.scroll = scroller.offset;
			this.listener.scrolled(writePlace(scene.zoom, scene.range, scene.scroll));
		}
		this.#paint();
	}

	#paint() {
		const { height, offset } = this.scroller;
		const end = Math.min(this.#rows.length, (offset + height) / this.rowHeight);

		this.painter.clear(this.width, height, this.look.theme);
		for (let row = Math.floor(offset / this.rowHeight); row < end; row++)
			this.painter.row(this.#rows[row], this.#topOf(row), this.scene, this.look);
		this.#outline(".selected", this.#boxOf(this.scene.selected));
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
		outline.style.width = `${Math.min(this.width, box.right) - left}px`;
		outline.style.top = `${this.#topOf(box.row)}px`;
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
		if (box?.crowd) this.#magnify([CROWD_MAGNIFICATION, event.offsetX / this.width, 0]);
		else if (box) this.listener.go(writePlace(box.frame), null);
	}

	/** @param {MouseEvent} event */
	#menu(event) {
		this.pointed = this.#boxAt(event);
		if (!this.pointed || this.pointed.crowd) return;
		event.preventDefault();
		this.selectPointed();
		this.listener.menu(event);
	}

	/** @param {WheelEvent} event */
	#wheel(event) {
		const magnified = this.scene.range[1] - this.scene.range[0] < 1;
		const move = takeWheel(event, this.width, magnified);
		if (move) this.#magnify(move, "magnify");
	}
}
