// A track for each thread, the heaviest first. Only those in view are worked out.

import { find, make } from "../base/dom.js";
import { percent } from "../base/format.js";
import { Memo } from "../base/memo.js";
import { peakOf } from "../base/numbers.js";
import { Scroller } from "../base/scroller.js";
import { visible } from "../profile/names.js";
import { cellOf } from "./lane.js";
/** @import { Picks } from "../profile/picks.js" */
/** @import { Bins, Grid, Thread } from "../profile/samples.js" */
/** @import { Lane, Plot } from "./lane.js" */

const TRACK_HEIGHT = 22;
const TRACK_BAR_WIDTH = 2;

/** @implements {Plot} */
export class Tracks {
	/** @type {Memo<Map<Thread, Bins>>} */
	#bins = new Memo();

	/**
	 * @param {HTMLElement} element
	 * @param {() => void} onScroll
	 * @param {(thread: Thread) => void} onToggle
	 */
	constructor(element, onScroll, onToggle) {
		this.element = element;
		this.scroller = new Scroller(element, onScroll);
		this.onToggle = onToggle;
	}

	/**
	 * Takes the height that so many threads need, as far as the style sheet allows.
	 * @param {number} count
	 */
	makeRoom(count) {
		this.element.style.height = `${count * TRACK_HEIGHT}px`;
		this.scroller.setLength(count * TRACK_HEIGHT);
	}

	/** @param {Lane} lane */
	paint(lane) {
		const { picks, theme } = lane.scene;
		const { offset, height } = this.scroller;
		const grid = lane.grid(TRACK_BAR_WIDTH);
		const first = Math.floor(offset / TRACK_HEIGHT);
		const shown = picks.samples.threads.slice(
			first,
			Math.ceil((offset + height) / TRACK_HEIGHT),
		);
		const peaks = [picks.samples.threads[0], ...shown].map((thread) =>
			peakOf(this.#binsOf(lane, grid, thread).all),
		);

		shown.forEach((thread, i) => {
			const bottom = (first + i + 1) * TRACK_HEIGHT - offset - 1;
			const color = picks.threads.includes(thread) ? theme.warm : theme.crowd;
			const scale = { peak: Math.max(...peaks), bottom, height: TRACK_HEIGHT - 4, color };
			lane.fill(theme.neutral, 0, bottom, lane.width, bottom + 1);
			lane.bars(this.#binsOf(lane, grid, thread), grid, scale);
		});
		lane.markPicks();
		this.#showNames(shown, picks, first * TRACK_HEIGHT - offset);
	}

	/**
	 * @param {Lane} lane
	 * @param {number} tick
	 * @param {number} y
	 */
	cellAt(lane, tick, y) {
		const { threads } = lane.scene.picks.samples;
		const grid = lane.grid(TRACK_BAR_WIDTH);
		const thread =
			threads[
				Math.min(Math.floor((y + this.scroller.offset) / TRACK_HEIGHT), threads.length - 1)
			];
		return { ...cellOf(this.#binsOf(lane, grid, thread), grid, tick), thread };
	}

	/**
	 * The buttons are reused, so that the one with the focus keeps it.
	 * @param {Thread[]} shown
	 * @param {Picks} picks
	 * @param {number} top
	 */
	#showNames(shown, { samples, threads }, top) {
		const gutter = find(".gutter", this.element);
		const whole = samples.threads.reduce((sum, { weight }) => sum + weight, 0);

		gutter.style.translate = `0 ${top}px`;
		while (gutter.children.length > shown.length) gutter.lastChild?.remove();
		shown.forEach((thread, i) => {
			const button = /** @type {HTMLElement} */ (
				gutter.children[i] ?? gutter.appendChild(make("button", ""))
			);
			const name = visible(thread.name) || "(no name)";
			button.replaceChildren(
				make("bdi", "", name),
				make("span", "share", percent(thread.weight, whole)),
			);
			button.title = button.ariaLabel = name;
			button.ariaPressed = String(threads !== samples.threads && threads.includes(thread));
			button.style.height = `${TRACK_HEIGHT}px`;
			button.onclick = () => this.onToggle(thread);
		});
	}

	/**
	 * @param {Lane} lane
	 * @param {Grid} grid
	 * @param {Thread} thread
	 */
	#binsOf({ scene: { picks, kinds } }, grid, thread) {
		const known = this.#bins.get(
			[picks.samples, kinds, grid.step, ...grid.span],
			() => new Map(),
		);
		const bins = known.get(thread) ?? picks.samples.bin([thread], grid, kinds);
		known.set(thread, bins);
		return bins;
	}
}
