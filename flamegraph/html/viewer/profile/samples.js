// One metric's samples: when each was taken, with which labels, of which stack and with what weight.
// Times count ticks from the recording's first sample.

import { clamp, firstReaching } from "../base/numbers.js";
/** @import { Clock, Span } from "../base/clock.js" */

/**
 * The samples that have one set of labels.
 * @typedef {object} Series
 * @property {number} labels  the number of that set
 * @property {number} first  its samples, in the order of time, start here
 * @property {number} end
 * @property {number} weight
 * @property {number} longest  the ticks that its longest sample lasts
 */

/**
 * @typedef {object} SampleColumns
 * @property {Float64Array} time
 * @property {Float64Array} lasts  0 for a moment; empty if all are
 * @property {Int32Array} stack
 * @property {Float64Array} weight
 */

/** @typedef {{step: number, span: Span}} Grid  equal steps of time, from the span's start */
/** @typedef {{all: Float64Array, lit: Float64Array}} Bins  the weight in each step */

const GAPS_LOOKED_AT = 1000;
/** In seconds. Longer gaps show an idle program, not the rate of a sampler. */
const LONGEST_INTERVAL = 0.11;

/** @type {Span} */
export const ALL_TIME = [0, Infinity];

/** What a stack counts for in bins. */
export const STACK = { dropped: 0, plain: 1, lit: 2 };

export class Samples {
	/**
	 * @param {Series[]} series
	 * @param {SampleColumns} columns
	 * @param {Pick<Samples, "clock" | "length" | "gaps" | "slack" | "exact" | "counted" | "stackCount">} facts
	 */
	constructor(series, { time, lasts, stack, weight }, facts) {
		/** The heaviest first. */
		this.series = series;
		this.time = time;
		this.lasts = lasts;
		this.stack = stack;
		this.weight = weight;
		/** @type {number} */
		this.stackCount = facts.stackCount;
		/** @type {Clock} */
		this.clock = facts.clock;
		/** @type {number} ticks in the recording */
		this.length = facts.length;
		/** @type {Span[]} when nothing was recording, as far as the input tells */
		this.gaps = facts.gaps;
		/** @type {Span} from this metric's first sample, which may come long after another's */
		this.extent = [
			Math.floor(series.reduce((a, { first }) => Math.min(a, time[first]), Infinity)),
			this.length,
		];
		/** If not, they are there for their labels, and all have the time 0. */
		this.timed = this.length > 0;
		/** @type {number} the ticks by which rounding may have moved a time */
		this.slack = facts.slack;
		/** @type {boolean} false if rounding, to save room, has changed the weights of spans */
		this.exact = facts.exact;
		/** @type {boolean} whether one that lasts is a row of moments, each of weight 1 */
		this.counted = facts.counted;
		/** The ticks from one moment of a busy thread to its next, or 0 if that cannot be told. */
		this.interval = this.#usualInterval();
	}

	/**
	 * Where the samples of a series that may reach into a span start and end.
	 * @param {Series} series
	 * @param {Span} span
	 */
	within({ first, end, longest }, [from, to]) {
		return [from - longest, to].map((tick) => firstReaching(this.time, tick, first, end));
	}

	/**
	 * The part of a sample's weight that falls between two ticks.
	 * @param {number} sample
	 * @param {number} from
	 * @param {number} to
	 */
	weightIn(sample, from, to) {
		return this.#weightBefore(sample, to) - this.#weightBefore(sample, from);
	}

	/**
	 * @param {Series} series
	 * @param {Span} span
	 * @param {Uint8Array} kept  1 for each stack that counts
	 */
	weigh(series, span, kept) {
		const [first, end] = this.within(series, span);
		let sum = 0;
		for (let i = first; i < end; i++)
			sum += kept[this.stack[i]] * this.weightIn(i, span[0], span[1]);
		return sum;
	}

	/**
	 * The weight of each stack in these spans of these series.
	 * @param {Series[]} series
	 * @param {Span[]} spans
	 */
	weighStacks(series, ...spans) {
		const sums = new Float64Array(this.stackCount);

		for (const each of series) for (const span of spans) this.#addStacks(sums, each, span);
		return sums;
	}

	/**
	 * @param {Series[]} series
	 * @param {Grid} grid
	 * @param {Uint8Array} kinds  a value of STACK for each stack
	 * @returns {Bins}
	 */
	bin(series, grid, kinds) {
		const count = Math.ceil((grid.span[1] - grid.span[0]) / grid.step);
		const bins = { all: new Float64Array(count), lit: new Float64Array(count) };

		for (const each of series) this.#addBins(bins, each, grid, kinds);
		return bins;
	}

	/**
	 * @param {number} sample
	 * @param {number} tick
	 */
	#weightBefore(sample, tick) {
		const elapsed = tick - this.time[sample];
		if (!(this.lasts.length > 0 && this.lasts[sample] > 0))
			return elapsed > 0 ? this.weight[sample] : 0;

		const part = this.weight[sample] * clamp(elapsed / this.lasts[sample], 0, 1);
		return this.counted ? Math.ceil(part - 1e-6) : part;
	}

	/**
	 * @param {Float64Array} sums
	 * @param {Series} series
	 * @param {Span} span
	 */
	#addStacks(sums, series, span) {
		const { stack, weight } = this;
		const [first, end] = this.within(series, span);

		for (let i = first; i < end; i++)
			sums[stack[i]] += series.longest === 0 ? weight[i] : this.weightIn(i, span[0], span[1]);
	}

	/**
	 * @param {Bins} bins
	 * @param {Series} series
	 * @param {Grid} grid
	 * @param {Uint8Array} kinds
	 */
	#addBins({ all, lit }, series, { step, span: [from] }, kinds) {
		const { time, lasts, stack, weight } = this;
		const [first, end] = this.within(series, [from, from + all.length * step]);
		const moments = series.longest === 0;

		for (let i = first, bin = 0, start = from; i < end; i++) {
			const kind = kinds[stack[i]];
			if (kind === STACK.dropped) continue;

			for (; time[i] >= start + step; start += step) bin++;
			// One that lasts goes on into the next bins.
			for (let on = bin, edge = start; on < all.length; on++) {
				const part = moments ? weight[i] : this.weightIn(i, edge, edge + step);
				all[on] += part;
				if (kind === STACK.lit) lit[on] += part;
				if (moments || (edge += step) >= time[i] + lasts[i]) break;
			}
		}
	}

	#usualInterval() {
		const gaps = [];

		for (const { first, end } of this.series)
			for (let i = first + 1; i < end && gaps.length < GAPS_LOOKED_AT; i++)
				if (!this.lasts[i - 1]) gaps.push(this.time[i] - this.time[i - 1]);
		// A low quantile, since a thread that often sleeps has many long gaps.
		const usual = Float64Array.from(gaps).sort()[gaps.length >> 3];
		return usual <= LONGEST_INTERVAL * this.clock.perSecond ? usual : 0;
	}
}
