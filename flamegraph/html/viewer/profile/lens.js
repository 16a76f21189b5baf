// Makes the profile that a state asks for: a metric, reshaped, in some time and with some labels.

import { Format } from "../base/format.js";
import { Memo } from "../base/memo.js";
import { clamp, sumOf } from "../base/numbers.js";
import { newColumns } from "../base/weight.js";
import { chartOf } from "./chart.js";
import { groupBy, unroll } from "./copies.js";
import { findInterruptions } from "./interruptions.js";
import { readFilter, threadKeyOf } from "./labels.js";
import { narrows, readPicks } from "./picks.js";
import { Profile } from "./profile.js";
import { readSteps, reshape } from "./reshape.js";
import { ALL_TIME } from "./samples.js";
/** @import { Span } from "../base/clock.js" */
/** @import { State } from "../page/state.js" */
/** @import { Grouped } from "./copies.js" */
/** @import { Metric, Recording } from "./decode.js" */
/** @import { Filter, LabelKey } from "./labels.js" */
/** @import { Picks } from "./picks.js" */
/** @import { Weighing } from "./profile.js" */
/** @import { Reshaped } from "./reshape.js" */

/**
 * Brings one side to the other's total, as `difffolded -n` does. Both get as many more decimals as
 * it takes to keep every stack, so weights stay whole numbers and the totals are equal.
 * @param {Float64Array} before
 * @param {Float64Array} after
 * @returns {number} the decimals that were added
 */
function equalize(before, after) {
	const [from, to] = [sumOf(before), sumOf(after)];
	if (from === 0 || to === 0) return 0;

	const least = before.reduce((a, b) => (b > 0 && b < a ? b : a), Infinity);
	const wanted = Math.ceil(Math.log10((1000 * from) / (least * to)));
	const decimals = clamp(wanted, 0, Math.floor(Math.log10(Number.MAX_SAFE_INTEGER / 4 / to)));
	const unit = 10 ** decimals;

	for (let stack = 0, sum = 0, given = 0; stack < after.length; stack++) {
		sum += before[stack];
		before[stack] = Math.round((sum / from) * to * unit) - given;
		given += before[stack];
		after[stack] *= unit;
	}
	return decimals;
}

/**
 * @param {Metric} metric
 * @param {Picks} picks
 * @param {Uint8Array} kept
 * @returns {Weighing}
 */
function weighPicks(metric, { samples, series, span, against }, kept) {
	const [from, to] = span ?? ALL_TIME;
	const weigh = (/** @type {Span[]} */ ...spans) =>
		samples.weighStacks(series, ...spans).map((sum, stack) => Math.round(sum) * kept[stack]);
	const after = weigh([from, to]);
	const before =
		against === "rest"
			? weigh([0, from], [to, Infinity])
			: against
				? weigh(against)
				: new Float64Array(after.length);
	const decimals = metric.decimals + equalize(before, after);
	const format = new Format(metric.units, decimals, decimals > metric.decimals);

	return { weight: { before, after }, zero: 0, differential: against !== null, format };
}

export class Lens {
	/** @type {Memo<Reshaped>} */
	#reshaped = new Memo();
	/** @type {Memo<Filter>} */
	#filter = new Memo();
	/** @type {Memo<Picks | null>} */
	#picks = new Memo();
	/** @type {Memo<Grouped>} */
	#grouped = new Memo();
	/** @type {Memo<Profile>} */
	#profile = new Memo();

	/** @param {Recording} recording */
	constructor(recording) {
		this.recording = recording;
	}

	/** @param {State} state */
	metric(state) {
		const { metrics } = this.recording;
		return metrics.find(({ name }) => name === state.metric) ?? metrics[0];
	}

	/** @param {State} state */
	reshaped({ shape }) {
		const { recording } = this;
		return this.#reshaped.get([shape], () =>
			reshape(recording, readSteps(shape, recording.names)),
		);
	}

	/** @param {State} state */
	filter(state) {
		return this.#filter.get([state.threads, state.where], () =>
			readFilter(state, this.recording.labels),
		);
	}

	/** @param {State} state */
	picks(state) {
		const { samples } = this.metric(state);
		const filter = this.filter(state);
		return this.#picks.get(
			[samples, filter, state.time, state.against],
			() => samples && readPicks(state, samples, filter),
		);
	}

	/**
	 * The label that stacks are to be rooted in.
	 * @param {State} state
	 */
	groupKey({ group }) {
		return this.recording.labels.find(({ name }) => name === group);
	}

	/** @param {State} state */
	profile(state) {
		const metric = this.metric(state);
		const reshaped = this.reshaped(state);
		const picks = this.picks(state);
		const key = this.groupKey(state);
		const charted =
			picks?.samples.timed &&
			!picks.against &&
			state.sort === "time" &&
			state.view !== "table";

		return this.#profile.get(
			[metric, reshaped, picks, key, charted],
			() =>
				(charted && this.#chart(metric, reshaped, picks)) ||
				(picks && key && this.#group(metric, reshaped, picks, key)) ||
				this.#merge(metric, reshaped, picks),
		);
	}

	/**
	 * @param {Metric} metric
	 * @param {Reshaped} reshaped
	 * @param {Picks} picks
	 * @param {LabelKey} key
	 */
	#group(metric, reshaped, picks, key) {
		const { shape, kept, copies, samples } = this.#grouped.get([metric, reshaped, key], () =>
			groupBy(reshaped, picks.samples, key),
		);
		const weighing = weighPicks(metric, { ...picks, samples }, kept);
		return new Profile(this.recording, shape, { ...weighing, copies });
	}

	/**
	 * @param {Metric} metric
	 * @param {Reshaped} reshaped
	 * @param {Picks | null} picks
	 */
	#merge(metric, { shape, kept }, picks) {
		const { recording } = this;
		if (picks && narrows(picks))
			return new Profile(recording, shape, weighPicks(metric, picks, kept));

		const { zero, weight, whole } = metric;
		const format = new Format(metric.units, metric.decimals);
		const common = { zero, format, differential: recording.differential };
		if (!kept.includes(0)) return new Profile(recording, shape, { ...common, weight, whole });

		const left = newColumns(kept.length, zero);
		for (let stack = kept.indexOf(1); stack >= 0; stack = kept.indexOf(1, stack + 1)) {
			left.before[stack] = weight.before[stack];
			left.after[stack] = weight.after[stack];
		}
		return new Profile(recording, shape, { ...common, weight: left });
	}

	/**
	 * @param {Metric} metric
	 * @param {Reshaped} reshaped
	 * @param {Picks} picks
	 */
	#chart(metric, { shape, kept }, picks) {
		const laid = chartOf(picks, threadKeyOf(this.recording.labels), kept);
		if (!laid) return null;

		const after = Float64Array.from(laid.copies.mark, (sample) =>
			Math.round(picks.samples.weightIn(sample, ...(picks.span ?? ALL_TIME))),
		);
		const interrupts = findInterruptions(shape, this.recording.names, laid.copies);
		return new Profile(this.recording, unroll(shape, laid.copies, interrupts), {
			weight: { before: new Float64Array(after.length), after },
			zero: 0,
			differential: false,
			format: new Format(metric.units, metric.decimals),
			...laid,
		});
	}
}
