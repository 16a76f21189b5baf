// Activity over time, as bars.

import { Memo } from "../base/memo.js";
import { peakOf } from "../base/numbers.js";
import { cellOf } from "./lane.js";
/** @import { Bins, Grid } from "../profile/samples.js" */
/** @import { Lane, Plot } from "./lane.js" */

const STRIP_BAR_WIDTH = 2;

/** @implements {Plot} */
export class Strip {
	/** @type {Memo<Bins>} */
	#bins = new Memo();

	/** @param {Lane} lane */
	paint(lane) {
		const grid = this.grid(lane);
		const bins = this.#binsOf(lane, grid);
		const { height, scene } = lane;

		lane.bars(bins, grid, {
			peak: peakOf(bins.all),
			bottom: height,
			height,
			color: scene.theme.warm,
		});
		lane.markPicks();
	}

	/**
	 * @param {Lane} lane
	 * @param {number} tick
	 */
	cellAt(lane, tick) {
		const grid = this.grid(lane);
		return cellOf(this.#binsOf(lane, grid), grid, tick);
	}

	/** @param {Lane} lane */
	grid(lane) {
		return lane.grid(STRIP_BAR_WIDTH);
	}

	/**
	 * @param {Lane} lane
	 * @param {Grid} grid
	 */
	#binsOf({ scene: { picks, kinds } }, grid) {
		return this.#bins.get([picks.samples, picks.filter, kinds, grid.step, ...grid.span], () =>
			picks.samples.bin(picks.series, grid, kinds),
		);
	}
}
