// A track for each thread, or for each value of the label that stacks are grouped by. The heaviest
// of the whole recording comes first, and only those in view are worked out.

import { find, make } from "../base/dom.js";
import { percent } from "../base/format.js";
import { Memo } from "../base/memo.js";
import { peakOf, sumOf } from "../base/numbers.js";
import { Scroller } from "../base/scroller.js";
import { seriesPassing, withValues } from "../profile/labels.js";
import { visible } from "../profile/names.js";
import { weighValues } from "../profile/picks.js";
import { cellOf } from "./lane.js";
/** @import { LabelKey } from "../profile/labels.js" */
/** @import { Bins, Grid, Series } from "../profile/samples.js" */
/** @import { Lane, Plot, TimeScene } from "./lane.js" */

/** @typedef {{key: LabelKey, value: number, series: Series[]}} Track */

const TRACK_HEIGHT = 22;
const TRACK_BAR_WIDTH = 2;

/**
 * What is picked has a track even if this metric has nothing of it.
 * @param {TimeScene} scene
 * @returns {Track[]}
 */
function tracksOf({ picks: { samples, filter }, trackKey: key }) {
	if (!key) return [];
	const groups = key.split(seriesPassing(samples.series, withValues(filter, key, [])));
	const tracks = [...new Set([...groups.keys(), ...(filter.get(key) ?? [])])].map((value) => {
		const series = groups.get(value) ?? [];
		return { key, value, series, weight: series.reduce((sum, { weight }) => sum + weight, 0) };
	});
	return tracks.sort((a, b) => b.weight - a.weight || a.value - b.value);
}

/** @implements {Plot} */
export class Tracks {
	/** @type {Memo<Track[]>} */
	#tracks = new Memo();
	/** @type {Memo<Map<Track, Bins>>} */
	#bins = new Memo();
	/** @type {Memo<Float64Array>} */
	#weights = new Memo();

	/**
	 * @param {HTMLElement} element
	 * @param {() => void} onScroll
	 * @param {(key: LabelKey, value: number) => void} onToggle
	 */
	constructor(element, onScroll, onToggle) {
		this.element = element;
		this.scroller = new Scroller(element, onScroll);
		this.onToggle = onToggle;
	}

	/** @param {TimeScene} scene */
	list(scene) {
		const { picks, trackKey } = scene;
		return this.#tracks.get([picks.samples, picks.filter, trackKey], () => tracksOf(scene));
	}

	/**
	 * Takes the height that the tracks need, as far as the style sheet allows.
	 * @param {TimeScene} scene
	 */
	makeRoom(scene) {
		const height = this.list(scene).length * TRACK_HEIGHT;
		this.element.style.height = `${height}px`;
		this.scroller.setLength(height);
	}

	/** @param {Lane} lane */
	paint(lane) {
		const { picks, theme } = lane.scene;
		const { offset, height } = this.scroller;
		const tracks = this.list(lane.scene);
		const grid = lane.grid(TRACK_BAR_WIDTH);
		const first = Math.floor(offset / TRACK_HEIGHT);
		const shown = tracks.slice(first, Math.ceil((offset + height) / TRACK_HEIGHT));
		const peaks = [...tracks.slice(0, 1), ...shown].map((track) =>
			peakOf(this.#binsOf(lane, grid, track).all),
		);

		shown.forEach((track, i) => {
			const bottom = (first + i + 1) * TRACK_HEIGHT - offset - 1;
			const leftOut = picks.filter.get(track.key)?.has(track.value) === false;
			const color = leftOut ? theme.crowd : theme.warm;
			const scale = { peak: Math.max(...peaks), bottom, height: TRACK_HEIGHT - 4, color };
			lane.fill(theme.neutral, 0, bottom, lane.width, bottom + 1);
			lane.bars(this.#binsOf(lane, grid, track), grid, scale);
		});
		lane.markPicks();
		this.#showNames(shown, lane.scene, first * TRACK_HEIGHT - offset);
	}

	/**
	 * @param {Lane} lane
	 * @param {number} tick
	 * @param {number} y
	 */
	cellAt(lane, tick, y) {
		const tracks = this.list(lane.scene);
		const grid = lane.grid(TRACK_BAR_WIDTH);
		const row = Math.floor((y + this.scroller.offset) / TRACK_HEIGHT);
		const track = tracks[Math.min(row, tracks.length - 1)];
		const cell = cellOf(this.#binsOf(lane, grid, track), grid, tick);
		return { ...cell, track: track.key.values[track.value] };
	}

	/**
	 * The buttons are reused, so that the one with the focus keeps it.
	 * @param {Track[]} shown
	 * @param {TimeScene} scene
	 * @param {number} top
	 */
	#showNames(shown, { picks, kept }, top) {
		const gutter = find(".gutter", this.element);

		gutter.style.translate = `0 ${top}px`;
		while (gutter.children.length > shown.length) gutter.lastChild?.remove();
		shown.forEach(({ key, value }, i) => {
			const weights = this.#weights.get([picks, key, kept], () =>
				weighValues(picks, key, kept),
			);
			const button = /** @type {HTMLElement} */ (
				gutter.children[i] ?? gutter.appendChild(make("button", ""))
			);
			const name = visible(key.values[value]);
			button.replaceChildren(
				make("bdi", "", name),
				make("span", "share", percent(weights[value], sumOf(weights))),
			);
			button.title = button.ariaLabel = name;
			button.ariaPressed = String(picks.filter.get(key)?.has(value) ?? false);
			button.style.height = `${TRACK_HEIGHT}px`;
			button.onclick = () => this.onToggle(key, value);
		});
	}

	/**
	 * @param {Lane} lane
	 * @param {Grid} grid
	 * @param {Track} track
	 */
	#binsOf({ scene }, grid, track) {
		const { picks, kinds } = scene;
		const known = this.#bins.get(
			[this.list(scene), kinds, grid.step, ...grid.span],
			() => new Map(),
		);
		const bins = known.get(track) ?? picks.samples.bin(track.series, grid, kinds);
		known.set(track, bins);
		return bins;
	}
}
