// Activity as a column for each second, read from its foot upward, so that periodic work lines up.

import { find, make } from "../base/dom.js";
import { Memo } from "../base/memo.js";
import { mix } from "../graph/colors.js";
import { cellOf } from "./lane.js";
/** @import { Span } from "../base/clock.js" */
/** @import { Theme } from "../graph/colors.js" */
/** @import { Bins, Grid } from "../profile/samples.js" */
/** @import { Lane, Plot } from "./lane.js" */

/** @typedef {Grid & {column: number, rows: number}} HeatGrid  a step is a cell */

const NARROWEST_COLUMN = 2;
const FEWEST_COLUMNS = 2;
/** From the finest. A cell should have room for two samples of a busy thread. */
const ROW_COUNTS = [50, 25, 20, 10];
/** The share of cells below the full colour, so that a few outliers do not wash out the rest. */
const SCALE_QUANTILE = 0.997;

/**
 * A column is a second, unless the window has too many of those or too few.
 * @param {Lane} lane
 * @returns {HeatGrid}
 */
function heatGrid({ scene: { window, picks }, width }) {
	const { clock, interval } = picks.samples;
	const [from, to] = window;
	let column = Math.max(clock.perSecond, clock.step(((to - from) * NARROWEST_COLUMN) / width));

	while (column > 10 && to - from < FEWEST_COLUMNS * column) column /= 10;
	const rows =
		ROW_COUNTS.find((count) => column % count === 0 && column / count >= 1.9 * interval) ??
		Math.min(10, column);
	return {
		column,
		rows,
		step: column / rows,
		span: [from - (from % column), Math.ceil(to / column) * column],
	};
}

/** @param {Float64Array} weights */
function fullWeight(weights) {
	const sorted = weights.filter((weight) => weight > 0).sort();
	return sorted[Math.floor(sorted.length * SCALE_QUANTILE)];
}

/**
 * @param {number} heat  from 0 to 1
 * @param {Theme} theme
 */
function heatColor(heat, { cool, warm, hot }) {
	return heat < 0.6 ? mix(cool, warm, heat / 0.6) : mix(warm, hot, (heat - 0.6) / 0.4);
}

/** @implements {Plot} */
export class HeatMap {
	/** @type {Memo<Bins & {fullAll: number, fullLit: number}>} */
	#bins = new Memo();

	/** @param {Lane} lane */
	paint(lane) {
		const grid = heatGrid(lane);
		const { all, lit, fullAll, fullLit } = this.#binsOf(lane, grid);
		const { theme, lighting, picks } = lane.scene;
		const gap = lane.xOf(grid.column) - lane.xOf(0) > 8 ? 1 : 0;

		all.forEach((weight, bin) => {
			if (weight === 0) return;
			const { left, right, y } = this.#placeOf(lane, grid, grid.span[0] + bin * grid.step);
			const heat = Math.min(weight / fullAll, 1);
			let color = lighting
				? mix(theme.paper, theme.crowd, 0.2 + 0.8 * heat)
				: heatColor(heat, theme);
			if (lit[bin] > 0)
				color = mix(color, theme.match, Math.min(0.3 + (0.7 * lit[bin]) / fullLit, 1));
			lane.fill(color, left, y - lane.height / grid.rows, right - gap, y);
		});
		lane.markPicks((span) => this.#outlineOf(lane, grid, span));
		find(".gutter", lane.element).replaceChildren(
			make("span", "", `+${picks.samples.clock.duration(grid.column)}`),
			make("span", "", `${picks.samples.clock.duration(grid.step)} cells`),
			make("span", "", "+0"),
		);
	}

	/**
	 * @param {Lane} lane
	 * @param {number} tick
	 * @param {number} y
	 */
	cellAt(lane, tick, y) {
		const grid = heatGrid(lane);
		const row = Math.floor(((lane.height - 0.5 - y) / lane.height) * grid.rows);
		return cellOf(
			this.#binsOf(lane, grid),
			grid,
			tick - (tick % grid.column) + row * grid.step,
		);
	}

	/**
	 * @param {Lane} lane
	 * @param {HeatGrid} grid
	 * @param {number} tick
	 */
	#placeOf(lane, { column }, tick) {
		const start = tick - (tick % column);
		const y = lane.height * (1 - (tick - start) / column);
		return { left: lane.xOf(start), right: lane.xOf(start + column), y };
	}

	/**
	 * A span runs up its first column, through whole ones, and up part of its last.
	 * @param {Lane} lane
	 * @param {HeatGrid} grid
	 * @param {Span} span
	 */
	#outlineOf(lane, grid, [from, to]) {
		const first = this.#placeOf(lane, grid, from);
		const last = this.#placeOf(lane, grid, to - 1);
		const end = last.y - lane.height / grid.column;
		const [top, foot] = [-2, lane.height + 2];
		const alone = first.left === last.left;

		return [
			[first.right, first.y],
			[first.left, first.y],
			...(alone
				? []
				: [
						[first.left, top],
						[last.left, top],
					]),
			[last.left, end],
			[last.right, end],
			...(alone
				? []
				: [
						[last.right, foot],
						[first.right, foot],
					]),
		];
	}

	/**
	 * @param {Lane} lane
	 * @param {Grid} grid
	 */
	#binsOf({ scene: { picks, kinds } }, grid) {
		return this.#bins.get([picks.samples, picks.filter, kinds, grid.step, ...grid.span], () => {
			const bins = picks.samples.bin(picks.series, grid, kinds);
			return { ...bins, fullAll: fullWeight(bins.all), fullLit: fullWeight(bins.lit) };
		});
	}
}
