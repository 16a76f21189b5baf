// One metric's samples: when each was taken, with which labels, of which stack and with what weight.
// Times count ticks from the recording's first sample. timeline.h describes the bytes.

import { clamp, firstReaching, sumOf } from "../base/numbers.js";
/** @import { Column } from "../base/weight.js" */
/** @import { Reader } from "./reader.js" */

/** @typedef {[from: number, to: number]} Span  in ticks; its end is not in it */

/**
 * The samples that have one set of labels.
 * @typedef {object} Series
 * @property {number} labels  the number of that set
 * @property {number} first  its samples, in the order of time, start here
 * @property {number} end
 * @property {number} weight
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
	 * @param {{time: Uint32Array, stack: Int32Array, weight: Float64Array}} columns
	 * @param {Pick<Samples, "perSecond" | "length" | "pace" | "exact" | "stackCount">} facts
	 */
	constructor(series, { time, stack, weight }, facts) {
		/** The heaviest first. */
		this.series = series;
		this.time = time;
		this.stack = stack;
		this.weight = weight;
		/** @type {number} */
		this.stackCount = facts.stackCount;
		/** @type {number} ticks in a second: a power of ten */
		this.perSecond = facts.perSecond;
		/** @type {number} ticks in the recording */
		this.length = facts.length;
		/** If not, they are there for their labels, and all have the time 0. */
		this.timed = this.length > 0;
		/** @type {number} ticks for which a unit of weight lasts; 0 if samples are moments */
		this.pace = facts.pace;
		/** @type {boolean} false if the weights were rounded to save room */
		this.exact = facts.exact;
		/** The ticks by which rounding may have moved a time. */
		this.slack = 1;
		/** The ticks from one sample of a busy thread to its next, or 0 if that cannot be told. */
		this.interval = this.pace > 0 ? 0 : this.#usualInterval();
	}

	/**
	 * Where a series' samples within a span start and end.
	 * @param {Series} series
	 * @param {Span} span
	 */
	within({ first, end }, span) {
		const [from, to] = span.map((tick) => firstReaching(this.time, tick, first, end));
		const lastsIn = from > first && this.weightIn(from - 1, span[0], span[1]) > 0;
		return [lastsIn ? from - 1 : from, to];
	}

	/**
	 * The part of a sample's weight that falls between two ticks.
	 * @param {number} sample
	 * @param {number} from
	 * @param {number} to
	 */
	weightIn(sample, from, to) {
		const { pace } = this;
		const start = this.time[sample];
		const weight = this.weight[sample];

		if (pace === 0) return start >= from && start < to ? weight : 0;
		return clamp((to - start) / pace, 0, weight) - clamp((from - start) / pace, 0, weight);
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
	 * @param {Float64Array} sums
	 * @param {Series} series
	 * @param {Span} span
	 */
	#addStacks(sums, series, span) {
		const { stack, weight, pace } = this;
		const [first, end] = this.within(series, span);

		for (let i = first; i < end; i++)
			sums[stack[i]] += pace === 0 ? weight[i] : this.weightIn(i, span[0], span[1]);
	}

	/**
	 * @param {Bins} bins
	 * @param {Series} series
	 * @param {Grid} grid
	 * @param {Uint8Array} kinds
	 */
	#addBins({ all, lit }, series, { step, span: [from] }, kinds) {
		const { time, stack, weight, pace } = this;
		const [first, end] = this.within(series, [from, from + all.length * step]);

		for (let i = first, bin = 0, start = from; i < end; i++) {
			const kind = kinds[stack[i]];
			if (kind === STACK.dropped) continue;

			for (; time[i] >= start + step; start += step) bin++;
			// One that lasts goes on into the next bins.
			for (let on = 0; bin + on < all.length; on++) {
				const part =
					pace === 0
						? weight[i]
						: this.weightIn(i, start + on * step, start + (on + 1) * step);
				all[bin + on] += part;
				if (kind === STACK.lit) lit[bin + on] += part;
				if (pace === 0 || part === 0) break;
			}
		}
	}

	#usualInterval() {
		const gaps = [];

		for (const { first, end } of this.series)
			for (let i = first + 1; i < end && gaps.length < GAPS_LOOKED_AT; i++)
				gaps.push(this.time[i] - this.time[i - 1]);
		// A low quantile, since a thread that often sleeps has many long gaps.
		const usual = Float64Array.from(gaps).sort()[gaps.length >> 3];
		return usual <= LONGEST_INTERVAL * this.perSecond ? usual : 0;
	}
}

/**
 * @param {Reader} reader
 * @param {string[]} known
 * @returns {Series[]}
 */
function readSeries(reader, known) {
	let end = 0;

	return reader.lines().map((name) => {
		const labels = known.includes(name) ? known.indexOf(name) : known.push(name) - 1;
		return { labels, first: end, end: (end += reader.number()), weight: 0 };
	});
}

/**
 * @param {Reader} reader
 * @param {number} count
 * @param {number} stackCount
 */
function readStacks(reader, count, stackCount) {
	const stack = new Int32Array(count);
	for (let shift = 0; 2 ** shift < stackCount; shift += 8) {
		const plane = reader.bytes(count);
		for (let i = 0; i < count; i++) stack[i] |= plane[i] << shift;
	}
	return stack;
}

/**
 * @param {Reader} reader
 * @param {number} count
 */
function readWeights(reader, count) {
	const octave = 2 ** reader.number();
	const powers = Float64Array.from({ length: 128 }, (_, power) => 2 ** power);
	const weight = new Float64Array(count);

	for (let i = 0, code = 0, value = 0; i < count; i++) {
		const step = reader.signed();
		if (step !== 0) {
			code += step;
			const shift = Math.max(0, Math.floor(code / octave) - 1);
			value = (code - shift * octave) * powers[shift];
		}
		weight[i] = value;
	}
	return weight;
}

/**
 * Scales each stack's samples so that they add up to its weight, which is never rounded.
 * @param {Float64Array} weight
 * @param {Int32Array} stack
 * @param {Column} ofStack
 */
function scaleToStacks(weight, stack, ofStack) {
	const sums = new Float64Array(ofStack.length);
	for (let i = 0; i < weight.length; i++) sums[stack[i]] += weight[i];
	const factors = sums.map((sum, each) => (sum > 0 ? Number(ofStack[each]) / sum : 0));
	for (let i = 0; i < weight.length; i++) weight[i] *= factors[stack[i]];
}

/** @param {Uint32Array} steps  each becomes the sum of those up to it */
function accumulate(steps) {
	for (let i = 1; i < steps.length; i++) steps[i] += steps[i - 1];
}

/**
 * @param {Reader} reader
 * @param {Column} ofStack  the weight of each stack
 * @param {number} decimals  of those weights
 * @param {string[]} known
 */
export function readSamples(reader, ofStack, decimals, known) {
	const count = reader.number();
	if (count === 0) return null;

	const [nanoseconds, length, countLasts, exact] = reader.fill(new Float64Array(4));
	const series = readSeries(reader, known);
	const time = reader.numbers(count);
	const stack = readStacks(reader, count, ofStack.length);
	const weight = readWeights(reader, count);

	scaleToStacks(weight, stack, ofStack);
	for (const each of series) {
		accumulate(time.subarray(each.first, each.end));
		each.weight = sumOf(weight.subarray(each.first, each.end));
	}
	series.sort((a, b) => b.weight - a.weight);
	const facts = {
		perSecond: 1e9 / nanoseconds,
		length,
		pace: countLasts / nanoseconds / 10 ** decimals,
		exact: exact > 0,
		stackCount: ofStack.length,
	};
	return new Samples(series, { time, stack, weight }, facts);
}
