// Writes weights and shares for people to read.

import { changeOf, magnitude } from "./weight.js";
/** @import { Pair, Weight } from "./weight.js" */

/**
 * What a metric counts.
 * @typedef {object} Units
 * @property {string} countName
 * @property {number} factor
 * @property {{symbol: string, size: number}[]} scale  under --human, the units from the smallest
 * @property {boolean} areNamed  whether those say what is counted, as "ms" does and "k" does not
 */

/**
 * At most two decimals, unless that would show something as nothing.
 * @param {number | bigint} value
 */
export function grouped(value) {
	const text =
		typeof value === "bigint"
			? String(value)
			: String(Number(value.toFixed(2)) || Number(value.toPrecision(1)));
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
 * Symbols such as "ms" are too short to be taken for plurals.
 * @param {string} nouns
 */
function singular(nouns) {
	if (/(ch|sh|ss|x)es$/.test(nouns)) return nouns.slice(0, -2);
	return nouns.replace(/(?<=\w\w)ies$/, "y").replace(/(?<=\w\w[^\Wsu])s$/, "");
}

/**
 * Something is never shown as nothing, nor a part as the whole.
 * @param {Weight} part
 * @param {Weight} whole
 */
export function percent(part, whole) {
	const share = whole > 0 ? (100 * Number(part)) / Number(whole) : 0;
	if (share > 0 && share < 0.005) return "<0.01%";
	return `${(part < whole ? Math.min(share, 99.99) : share).toFixed(2)}%`;
}

/** @param {number} value */
export function threeDigits(value) {
	return value >= 100 ? Math.round(value) : Number(value.toPrecision(3));
}

/** @param {Weight} change */
function signOf(change) {
	return change > 0 ? "+" : change < 0 ? "−" : "";
}

/**
 * A change relative to what was there before.
 * @param {Pair} pair
 * @param {Pair} ofFunction  the weight of the function that this is a part of
 */
export function growth(pair, ofFunction) {
	const change = changeOf(pair);
	const times = Number(pair.after) / Number(pair.before);

	if (!(pair.before > 0)) return change > 0 ? (ofFunction.before > 0 ? "from 0" : "new") : "";
	if (!(pair.after > 0)) return ofFunction.after > 0 ? "to 0" : "vanished";
	if (times >= 10) return `×${grouped(Math.round(times))}`;
	const share = percent(magnitude(change), pair.before);
	return share.startsWith("<") ? "≈0%" : signOf(change) + share;
}

export class Format {
	/**
	 * @param {Units} units
	 * @param {number} decimals  a weight counts units of 10^-decimals
	 * @param {boolean} scaled  whether the last of those are only what a division left
	 */
	constructor(units, decimals, scaled = false) {
		this.units = units;
		this.decimals = decimals;
		this.rounds = scaled || units.factor !== 1;
	}

	/**
	 * As a folded line has it.
	 * @param {Weight} weight
	 */
	plain(weight) {
		const unit = 10n ** BigInt(this.decimals);
		const fraction = String(BigInt(weight) % unit).padStart(this.decimals, "0");
		return `${BigInt(weight) / unit}.${fraction}`.replace(/\.0*$|(?<=[1-9])0+$/, "");
	}

	/**
	 * Every digit, unless scaling has already rounded some.
	 * @param {Weight} weight
	 */
	digits(weight) {
		if (this.rounds) return grouped(this.#scaled(weight));
		return this.plain(weight).replace(/^\d+/, (whole) => grouped(BigInt(whole)));
	}

	/**
	 * For a column: the digits, or with --human a few of them and a unit.
	 * @param {Weight} weight
	 */
	brief(weight) {
		const { scale } = this.units;
		if (scale.length === 0) return this.digits(weight);

		const value = this.#scaled(weight);
		const fitting = scale.filter(({ size }) => threeDigits(value / size) >= 1);
		const { symbol, size } = fitting.pop() ?? scale[0];
		return threeDigits(value / size) + symbol;
	}

	/**
	 * For a sentence.
	 * @param {Weight} weight
	 */
	amount(weight) {
		return this.units.areNamed ? this.brief(weight) : this.#counted(this.brief(weight));
	}

	/** @param {Weight} weight */
	exact(weight) {
		return this.#counted(this.digits(weight));
	}

	/**
	 * @param {Weight} change
	 * @param {"brief" | "amount"} style
	 */
	signed(change, style) {
		return signOf(change) + this[style](magnitude(change));
	}

	/** @param {string} number */
	#counted(number) {
		const { countName } = this.units;
		return `${number} ${number === "1" ? singular(countName) : countName}`;
	}

	/** @param {Weight} weight */
	#scaled(weight) {
		return (Number(weight) / 10 ** this.decimals) * this.units.factor;
	}
}
