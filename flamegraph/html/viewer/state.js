// Everything the user has chosen. It lives in the URL's fragment, so that links and Back work.

/** @import { Profile } from "./decode.js" */
/** @import { Settings } from "./settings.js" */

/** @typedef {Record<string, string>} State  the keys of choicesFor() and FREE_KEYS */

/** Zoom, callers and callees each hold one graph's place: see place.js. */
const FREE_KEYS = ["search", "function", "zoom", "callers", "callees"];

/** Browsers ration changes to the history, and a wheel would use up the ration. */
const SETTLE_MS = 200;

/**
 * The values each key may take, its default first.
 * @param {Settings} settings
 * @param {Profile} profile
 * @returns {Record<string, string[]>}
 */
export function choicesFor(settings, { differential }) {
	/** @type {(values: string[], flip: boolean) => string[]} */
	const flipped = (values, flip) => (flip ? values.reverse() : values);
	const measures = flipped(["self", "total"], differential && settings.diffTotal);
	const orders = flipped(["name", "width"], settings.byWidth);

	return {
		view: [...flipped(["flame", "icicle"], settings.inverted), "table"],
		reversed: flipped(["no", "yes"], settings.reversed),
		sort: settings.chart ? ["time", ...orders] : orders,
		side: differential ? ["diff", "before", "after"] : ["after"],
		color: measures,
		column: [...measures, "name", ...(differential ? ["before", "after"] : [])],
		flip: ["no", "yes"],
		case: ["match", "ignore"],
		theme: [...flipped(["auto", "dark"], settings.dark), "light"],
	};
}

/**
 * Whether a diff may be coloured by self weight, which a caller's frame does not have.
 * @param {State} state
 */
export function hasMeasure({ view, reversed }) {
	return view !== "table" && reversed === "no";
}

/** @param {State} state */
export function measureOf(state) {
	return hasMeasure(state) && state.color === "self" ? "self" : "total";
}

export class Store {
	#gesture = "";
	#settling = 0;

	/**
	 * @param {Record<string, string[]>} choices
	 * @param {() => void} onChange
	 */
	constructor(choices, onChange) {
		this.choices = choices;
		this.onChange = onChange;
		this.defaults = this.#parse("");
		this.state = this.#parse(location.hash);

		addEventListener("popstate", () => {
			clearTimeout(this.#settling);
			this.#settling = 0;
			this.#gesture = "";
			this.state = this.#parse(location.hash);
			onChange();
		});
	}

	/**
	 * @param {State} changes
	 * @param {string} gesture  changes in a row with the same gesture are one step for Back
	 */
	update(changes, gesture = "") {
		if (Object.entries(changes).every(([key, value]) => this.state[key] === value)) return;
		const continues = gesture !== "" && gesture === this.#gesture;

		clearTimeout(this.#settling);
		if (this.#settling && !continues) this.#settle();
		this.#gesture = gesture;
		this.state = { ...this.state, ...changes };
		this.onChange();
		if (continues) this.#settling = setTimeout(() => this.#settle(), SETTLE_MS);
		else history.pushState(null, "", this.#url());
	}

	/**
	 * The value that follows the present one.
	 * @param {string} key
	 */
	next(key) {
		const values = this.choices[key];
		return values[(values.indexOf(this.state[key]) + 1) % values.length];
	}

	#settle() {
		this.#settling = 0;
		history.replaceState(null, "", this.#url());
	}

	#url() {
		const chosen = Object.entries(this.state).filter(
			([key, value]) => value !== this.defaults[key],
		);
		const url = new URL(location.href);
		url.hash = String(new URLSearchParams(chosen));
		return url;
	}

	/**
	 * @param {string} fragment
	 * @returns {State}
	 */
	#parse(fragment) {
		const given = new URLSearchParams(fragment.slice(1));
		return Object.fromEntries([
			...Object.entries(this.choices).map(([key, values]) => [
				key,
				values.find((value) => value === given.get(key)) ?? values[0],
			]),
			...FREE_KEYS.map((key) => [key, given.get(key) ?? ""]),
		]);
	}
}
