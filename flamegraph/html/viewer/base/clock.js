// A recording's time, which is counted in ticks from its first sample, as people read it: on the
// wall clock where the input has one, and else in seconds.

import { threeDigits } from "./format.js";
import { roundStep } from "./numbers.js";

/** @typedef {[from: number, to: number]} Span  in ticks; its end is not in it */
/** @typedef {{x: number, text: string}} Mark */

const [MINUTE, HOUR, DAY] = [60, 3600, 86400];

/** In seconds. Past these come round numbers of days. */
const CLOCK_STEPS = [
	...[1, 2, 5, 10, 15, 30].flatMap((count) => [count, count * MINUTE]),
	...[1, 2, 3, 6, 12].map((count) => count * HOUR),
].sort((a, b) => a - b);

/** @type {[least: number, size: number, symbol: string][]} in seconds, from the longest */
const DURATION_UNITS = [
	[2 * DAY, DAY, "days"],
	[2 * HOUR, HOUR, "h"],
	[2 * MINUTE, MINUTE, "min"],
	[1, 1, "s"],
	[1e-3, 1e-3, "ms"],
	[0, 1e-6, "µs"],
];

const MARK_SPACING = 80;
const WALL_MARK_SPACING = 96;

/** @param {number[]} parts */
function twoDigitsEach(...parts) {
	return parts.map((part) => String(part).padStart(2, "0"));
}

export class Clock {
	/**
	 * @param {number} perSecond  ticks: a power of ten
	 * @param {number} origin  the first sample's microseconds since 1970, or 0 if not known
	 * @param {number} length  ticks in the recording
	 */
	constructor(perSecond, origin, length) {
		this.perSecond = perSecond;
		this.origin = origin;
		this.spansDays = this.#day(0) !== this.#day(length - 1);
	}

	/**
	 * With the time of day; "" without a wall clock.
	 * @param {number} tick
	 */
	dateOf(tick) {
		return this.origin ? `${this.#day(tick)} ${this.#timeOfDay(tick, 1)}` : "";
	}

	/**
	 * The first round stretch of time that has at least so many ticks.
	 * @param {number} least
	 */
	step(least) {
		const seconds = least / this.perSecond;
		if (seconds <= 1) return roundStep(least);
		const step = CLOCK_STEPS.find((each) => each >= seconds) ?? roundStep(seconds / DAY) * DAY;
		return Math.ceil(step * this.perSecond);
	}

	/** @param {number} ticks */
	duration(ticks) {
		const seconds = ticks / this.perSecond;
		const [, size, symbol] = DURATION_UNITS.find(([least]) => seconds >= least) ?? [0, 1, "s"];
		return `${threeDigits(seconds / size)} ${symbol}`;
	}

	/** @param {Span} span */
	spanText([from, to]) {
		if (!this.origin)
			return `${from === to ? "" : `${this.#seconds(from)} – `}${this.#seconds(to)} s`;

		const fineness = Math.min(Math.max(to - from, 1) / this.perSecond / 10, 1);
		const [start, end] = [from, to].map((tick) => this.#timeOfDay(tick, fineness));
		const startDay = this.spansDays ? `${this.#day(from)} ` : "";
		const endDay = this.#day(to) === this.#day(from) ? "" : `${this.#day(to)} `;
		return `${startDay}${start} – ${endDay}${end}`;
	}

	/**
	 * Marks for an axis, at round times.
	 * @param {Span} span
	 * @param {number} width
	 * @returns {Mark[]}
	 */
	marks([from, to], width) {
		const spacing = this.origin ? WALL_MARK_SPACING : MARK_SPACING;
		const step = this.step(((to - from) * spacing) / Math.max(width, 1));
		const zone = this.origin ? this.#date(from).getTimezoneOffset() * MINUTE * 1e6 : 0;
		const sinceMidnight = (((this.origin - zone) % (DAY * 1e6)) / 1e6) * this.perSecond;
		const marks = [];

		for (let count = Math.ceil((from + sinceMidnight) / step); ; count++) {
			const tick = count * step - sinceMidnight;
			const x = ((tick - from) / (to - from)) * width;
			if (!(x < width - spacing / 2)) return marks;

			const time = this.origin
				? this.#timeOfDay(tick, step / this.perSecond)
				: `${this.#seconds(tick)} s`;
			marks.push({ x, text: time === "00:00" ? this.#day(tick) : time });
		}
	}

	/** @param {number} tick */
	#seconds(tick) {
		return (tick / this.perSecond).toFixed(9).replace(/\.?0*$/, "");
	}

	/** @param {number} tick */
	#microseconds(tick) {
		return this.origin + Math.round((tick / this.perSecond) * 1e6);
	}

	/** @param {number} tick */
	#date(tick) {
		return new Date(Math.floor(this.#microseconds(tick) / 1e3));
	}

	/** @param {number} tick */
	#day(tick) {
		const date = this.#date(tick);
		return twoDigitsEach(date.getFullYear(), date.getMonth() + 1, date.getDate()).join("-");
	}

	/**
	 * In the reader's time zone.
	 * @param {number} tick
	 * @param {number} fineness  the seconds that it must tell apart
	 */
	#timeOfDay(tick, fineness) {
		const date = this.#date(tick);
		const parts = twoDigitsEach(date.getHours(), date.getMinutes(), date.getSeconds());
		const fraction = String(this.#microseconds(tick) % 1e6).padStart(6, "0");

		if (fineness >= 1) return parts.slice(0, fineness >= MINUTE ? 2 : 3).join(":");
		return `${parts.join(":")}.${fraction.slice(0, Math.ceil(-Math.log10(fineness) - 1e-9))}`;
	}
}
