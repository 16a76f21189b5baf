// The clock of a flame chart. Widths there are weights, so its marks crowd where the program was
// idle, and each stands at the first sample from its time on.

import { axisMark } from "../base/dom.js";
import { spanText, timeText } from "../base/format.js";
import { firstReaching, roundStep } from "../base/numbers.js";
/** @import { Column } from "../base/weight.js" */
/** @import { Profile } from "../profile/profile.js" */
/** @import { Frame } from "../trees/frame.js" */
/** @import { Scene } from "./layout.js" */

const MARK_SPACING = 96;
const LEAST_MARK_SPACING = 60;

/** Converts between a chart's weight, counted from its left edge, and time. */
class Clock {
	/**
	 * @param {NonNullable<Profile["times"]>} times
	 * @param {Column} starts  the weight before each stack
	 */
	constructor(times, starts) {
		this.times = times;
		this.starts = starts;
	}

	/**
	 * With the first and last tick of a part of a frame; or null, in any graph but a chart.
	 * @param {Frame} frame
	 * @param {number[]} range  within 0 to 1
	 */
	static over(frame, range) {
		const { profile, timeline, start } = frame.tree;
		if (!profile.times || !timeline || !start || !(frame.after > 0)) return null;

		const clock = new Clock(profile.times, timeline.after);
		const [left, right] = range.map((part) => start(frame).after + part * frame.after);
		const first = clock.#tickAt(left, firstReaching(clock.starts, Math.floor(left) + 1) - 1);
		const last = clock.#tickAt(right, firstReaching(clock.starts, right) - 1);
		return { clock, left, right, first, last };
	}

	/**
	 * Where a tick is, or else the first sample after it, and how much later that is.
	 * @param {number} tick
	 * @param {number} end  the weight of the whole chart
	 */
	locate(tick, end) {
		const { ticks, pace } = this.times;
		const next = firstReaching(ticks, tick);
		const within = this.starts[next - 1] + (tick - ticks[next - 1]) / pace;
		const weight = this.starts[next] ?? end;
		return within < weight
			? { weight: within, delay: 0 }
			: { weight, delay: ticks[next] - tick };
	}

	/**
	 * @param {number} weight
	 * @param {number} stack  that holds it
	 */
	#tickAt(weight, stack) {
		return Math.round(
			this.times.ticks[stack] + (weight - this.starts[stack]) * this.times.pace,
		);
	}
}

/**
 * When a frame of a chart was first and last seen, or else "".
 * @param {Frame} frame
 */
export function timesOf(frame) {
	const stretch = Clock.over(frame, [0, 1]);
	if (!stretch) return "";
	const { clock, first, last } = stretch;
	const { perSecond } = clock.times;
	return first === last ? timeText(first, perSecond) : spanText([first, last], perSecond);
}

/**
 * @param {HTMLElement} element
 * @param {Scene} scene
 * @param {number} width
 */
export function showClock(element, { zoom, range }, width) {
	const stretch = Clock.over(zoom, range);
	element.replaceChildren();
	if (!stretch) return;

	const { clock, left, right, first, last } = stretch;
	const step = roundStep(((last - first) * MARK_SPACING) / Math.max(width, 1));
	for (let tick = first, free = 0; tick <= last; tick += step - (tick % step)) {
		const { weight, delay } = clock.locate(tick, zoom.tree.root.after);
		const x = Math.max(0, ((weight - left) / (right - left)) * width);
		if (x < free || delay >= step || x > width - LEAST_MARK_SPACING) continue;

		element.append(axisMark(x, timeText(tick, clock.times.perSecond)));
		free = x + LEAST_MARK_SPACING;
	}
}
