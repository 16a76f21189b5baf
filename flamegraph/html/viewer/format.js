// Writes weights and shares for people to read.

import { changeOf, magnitude } from "./weight.js";
/** @import { Settings } from "./settings.js" */
/** @import { Pair, Weight } from "./weight.js" */

/** @param {number | bigint} value */
export function grouped(value) {
	const text = typeof value === "bigint" ? String(value) : String(Number(value.toFixed(2)));
	return text.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
	return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Something is never shown as nothing.
 * @param {Weight} part
 * @param {Weight} whole
 */
export function percent(part, whole) {
	const share = whole > 0 ? (100 * Number(part)) / Number(whole) : 0;
	return share > 0 && share < 0.005 ? "<0.01%" : `${share.toFixed(2)}%`;
}

/** @param {number} value */
function threeDigits(value) {
	return value >= 100 ? Math.round(value) : Number(value.toPrecision(3));
}

/** @param {Weight} change */
function signOf(change) {
	return change > 0 ? "+" : change < 0 ? "−" : "";
}

/**
 * A change relative to what was there before.
 * @param {Pair} pair
 */
export function growth(pair) {
	const change = changeOf(pair);
	const times = Number(pair.after) / Number(pair.before);

	if (pair.before > 0 && times >= 10) return `×${grouped(Math.round(times))}`;
	if (pair.before > 0 && pair.after > 0)
		return signOf(change) + percent(magnitude(change), pair.before);
	return change > 0 ? "new" : change < 0 ? "vanished" : "";
}

export class Format {
	/**
	 * @param {Settings} settings
	 * @param {number} decimals  a weight counts units of 10^-decimals
	 */
	constructor(settings, decimals) {
		this.settings = settings;
		this.decimals = decimals;
	}

	/**
	 * Every digit, unless --factor has already rounded some.
	 * @param {Weight} weight
	 */
	digits(weight) {
		if (this.settings.factor !== 1) return grouped(this.#scaled(weight));
		const unit = 10n ** BigInt(this.decimals);
		const fraction = String(BigInt(weight) % unit).padStart(this.decimals, "0");
		return `${grouped(BigInt(weight) / unit)}.${fraction}`.replace(/\.?0*$/, "");
	}

	/**
	 * For a column: the digits, or with --human a few of them and a unit.
	 * @param {Weight} weight
	 */
	brief(weight) {
		const { units } = this.settings;
		if (units.length === 0) return this.digits(weight);

		const value = this.#scaled(weight);
		const fitting = units.filter(({ size }) => threeDigits(value / size) >= 1);
		const { symbol, size } = fitting.pop() ?? units[0];
		return threeDigits(value / size) + symbol;
	}

	/**
	 * For a sentence.
	 * @param {Weight} weight
	 */
	amount(weight) {
		const { unitsAreNamed, countName } = this.settings;
		return unitsAreNamed ? this.brief(weight) : `${this.brief(weight)} ${countName}`;
	}

	/** @param {Weight} weight */
	exact(weight) {
		return `${this.digits(weight)} ${this.settings.countName}`;
	}

	/**
	 * @param {Weight} change
	 * @param {"brief" | "amount"} style
	 */
	signed(change, style) {
		return signOf(change) + this[style](magnitude(change));
	}

	/** @param {Weight} weight */
	#scaled(weight) {
		return (Number(weight) / 10 ** this.decimals) * this.settings.factor;
	}
}
