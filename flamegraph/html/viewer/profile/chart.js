// Lays samples out on an axis of time, with a lane for each thread, for a flame chart.

import { clamp } from "../base/numbers.js";
/** @import { Clock, Span } from "../base/clock.js" */
/** @import { Copies } from "./copies.js" */
/** @import { LabelKey } from "./labels.js" */
/** @import { Picks } from "./picks.js" */
/** @import { Samples, Series } from "./samples.js" */

/**
 * @typedef {object} Chart
 * @property {Float64Array} start  for each of its stacks, in ticks
 * @property {Float64Array} end
 * @property {Span} span  the time that it covers
 * @property {Clock} clock
 */

/** More would take seconds and gigabytes, to draw what no screen can tell apart. */
export const LONGEST_CHART = 300000;

/** A moment does not say whether its calls went on, so a pause must be plain to see to end them. */
const SHORTEST_PAUSE = 1 / 400;

/**
 * The samples of a span by time, or more than LONGEST_CHART of them in no order.
 * @param {Samples} samples
 * @param {Series[]} series
 * @param {Span} span
 * @param {Uint8Array} kept  1 for each stack that counts
 */
function samplesInOrder(samples, series, span, kept) {
	const order = [];

	for (const each of series) {
		const [first, end] = samples.within(each, span);
		for (let i = first; i < end; i++)
			if (
				kept[samples.stack[i]] &&
				samples.weightIn(i, ...span) > 0 &&
				order.push(i) > LONGEST_CHART
			)
				return order;
	}
	return order.sort((a, b) => samples.time[a] - samples.time[b]);
}

/**
 * When each sample of a lane starts. Moments within one tick share it evenly.
 * @param {Samples} samples
 * @param {number[]} lane
 */
function startsOf({ time, lasts }, lane) {
	const starts = lane.map((sample) => time[sample]);

	for (let first = 0, end = 0; lasts.length === 0 && first < lane.length; first = end) {
		while (end < lane.length && time[lane[end]] === time[lane[first]]) end++;
		for (let i = first; i < end; i++) starts[i] += (i - first) / (end - first);
	}
	return starts;
}

/**
 * Gives null if the samples are too many.
 * @param {Picks} picks
 * @param {LabelKey | undefined} key  whose values get a lane each
 * @param {Uint8Array} kept  1 for each stack that counts
 * @returns {{chart: Chart, copies: Copies} | null}  a copy's mark is its sample
 */
export function chartOf({ samples, series, span }, key, kept) {
	const { lasts, interval, length, clock } = samples;
	const moment = Math.max(interval, 1);
	const [from, to] = [
		span?.[0] ?? samples.extent[0],
		Math.min(span?.[1] ?? Infinity, length - 1 + moment),
	];
	const pause = Math.max(interval + 1, (to - from) * SHORTEST_PAUSE);
	const [order, heads, start, end, apart] = /** @type {number[][]} */ ([[], [], [], [], []]);
	const lanes = key?.split(series) ?? new Map([[0, series]]);

	for (const [value, group] of lanes) {
		const lane = samplesInOrder(samples, group, [from, to], kept);
		if (order.length + lane.length > LONGEST_CHART) return null;

		startsOf(samples, lane).forEach((time, i, starts) => {
			const stop = time + (lasts[lane[i]] || moment);
			const exactly = lasts[lane[i]] > 0 && !samples.counted;
			const goesOn = starts[i + 1] - stop < (exactly ? samples.slack : pause);

			order.push(lane[i]);
			heads.push((key?.firstName ?? 0) + value);
			start.push(clamp(time, from, to));
			end.push(clamp(goesOn ? starts[i + 1] : stop, from, to));
			apart.push(Number(i === 0 || end.at(-2) !== start.at(-1)));
		});
	}
	return {
		chart: {
			start: Float64Array.from(start),
			end: Float64Array.from(end),
			span: [from, to],
			clock,
		},
		copies: {
			stack: Int32Array.from(order, (sample) => samples.stack[sample]),
			mark: Int32Array.from(order),
			head: lanes.size > 1 ? Int32Array.from(heads) : undefined,
			apart: Uint8Array.from(apart),
		},
	};
}
