// Unpacks one metric's samples. timeline.h describes the bytes.

import { Clock } from "../base/clock.js";
import { peakOf, sumOf } from "../base/numbers.js";
import { Samples } from "./samples.js";
/** @import { Span } from "../base/clock.js" */
/** @import { Column } from "../base/weight.js" */
/** @import { Reader } from "./reader.js" */
/** @import { Series } from "./samples.js" */

/** As in timeline.h. */
const SAMPLE_FLAGS = { exact: 1, chained: 2, ownLengths: 4, counted: 8 };

/** In ticks: far more than the error of floating point, and less than any real gap. */
const NO_SLACK = 1e-5;

/**
 * @param {Reader} reader
 * @returns {Series[]}
 */
function readSeries(reader) {
	let end = 0;

	return Array.from({ length: reader.number() }, () => {
		const labels = reader.number();
		return { labels, first: end, end: (end += reader.number()), weight: 0, longest: 0 };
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

/**
 * In nanoseconds.
 * @param {Reader} reader
 * @param {Series[]} series
 * @param {Float64Array} lasts  in nanoseconds
 * @param {number} grain
 * @param {boolean} chained
 * @param {number} count
 */
function readTimes(reader, series, lasts, grain, chained, count) {
	const time = new Float64Array(count);

	for (const { first, end } of series) {
		for (let i = first, stated = 0, ended = 0; i < end; i++) {
			stated = chained ? ended + reader.signed() * grain : stated + reader.number() * grain;
			// A time that was rounded down still lies past the end of the sample before.
			time[i] = chained ? stated : Math.max(stated, Math.min(ended, stated + grain - 1));
			if (lasts.length > 0) ended = time[i] + lasts[i];
		}
	}
	return time;
}

/**
 * @param {Reader} reader
 * @param {Column} ofStack  the weight of each stack
 * @param {number} decimals  of those weights
 */
export function readSamples(reader, ofStack, decimals) {
	const count = reader.number();
	if (count === 0) return null;

	const [tick, length, origin, grain, countLasts, flags] = reader.fill(new Float64Array(6));
	const has = (/** @type {keyof SAMPLE_FLAGS} */ flag) => (flags & SAMPLE_FLAGS[flag]) > 0;
	/** @type {Span[]} */
	const gaps = Array.from({ length: reader.number() }, () => [reader.number(), reader.number()]);
	const series = readSeries(reader);
	const stack = readStacks(reader, count, ofStack.length);
	const weight = readWeights(reader, count);

	scaleToStacks(weight, stack, ofStack);
	const lasts =
		countLasts > 0
			? weight.map((each) => Math.round((each * countLasts) / 10 ** decimals))
			: reader
					.fill(new Float64Array(has("ownLengths") ? count : 0))
					.map((each) => each * grain);
	const time = readTimes(reader, series, lasts, grain, has("chained"), count);

	for (const column of [time, lasts]) for (let i = 0; i < column.length; i++) column[i] /= tick;
	for (const each of series) {
		each.weight = sumOf(weight.subarray(each.first, each.end));
		each.longest = peakOf(lasts.subarray(each.first, each.end));
	}
	series.sort((a, b) => b.weight - a.weight);
	return new Samples(
		series,
		{ time, lasts, stack, weight },
		{
			clock: new Clock(1e9 / tick, origin, length),
			length,
			gaps,
			slack: has("chained") ? NO_SLACK : 1,
			exact: has("exact"),
			counted: has("counted") && decimals === 0,
			stackCount: ofStack.length,
		},
	);
}
