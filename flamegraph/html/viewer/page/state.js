// Everything the user has chosen. It lives in the URL's fragment, so that links and Back work.

/** @import { Recording } from "../profile/decode.js" */
/** @import { Settings } from "./settings.js" */

/** @typedef {Record<string, string>} State  the keys of choicesFor() and FREE_KEYS */

/** Zoom, callers and callees each hold one graph's place: see place.js. */
const FREE_KEYS = [
	"time",
	"against",
	"threads",
	"window",
	"shape",
	"search",
	"function",
	"scroll",
	"zoom",
	"callers",
	"callees",
];

/** Browsers ration changes to the history, and a wheel would use up the ration. */
const SETTLE_MS = 200;

/**
 * The values each key may take, its default first.
 * @param {Settings} settings
 * @param {Recording} recording
 * @returns {Record<string, string[]>}
 */
export function choicesFor(settings, { differential, metrics }) {
	/** @type {(values: string[], flip: boolean) => string[]} */
	const flipped = (values, flip) => (flip ? values.reverse() : values);
	const measures = flipped(["self", "total"], differential && settings.diffTotal);
	const orders = flipped(["name", "width"], settings.byWidth);
	const timed = metrics.some(({ samples }) => samples);

	return {
		metric: metrics.map(({ name }) => name),
		view: [...flipped(["flame", "icicle"], settings.inverted), "table"],
		reversed: flipped(["no", "yes"], settings.reversed),
		sort: settings.chart ? ["time", ...orders] : timed ? [...orders, "time"] : orders,
		side: ["diff", "before", "after"],
		color: measures,
		column: [...measures, "name", "before", "after"],
		only: ["all", "grew", "shrank"],
		flip: ["no", "yes"],
		case: ["match", "ignore"],
		literal: ["no", "yes"],
		heat: ["no", "yes"],
		tracks: ["no", "yes"],
		details: ["no", "yes"],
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

/**
 * A zoomed place belongs to its tree. In a chart it counts samples, so it also depends on which.
 * @param {State} from
 * @param {State} to
 */
function changesTree(from, to) {
	const charted = [from, to].some(({ sort }) => sort === "time");
	const keys = charted
		? ["reversed", "sort", "metric", "time", "against", "threads"]
		: ["reversed"];
	return keys.some((key) => from[key] !== to[key]);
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

		if (this.#settling && !continues) this.#settle();
		this.#gesture = gesture;
		const next = { ...this.state, ...changes };
		this.state = changesTree(this.state, next) ? { ...next, zoom: "" } : next;
		this.onChange();
		if (continues) this.#settleSoon();
		else history.pushState(null, "", this.#url());
	}

	/**
	 * Notes what is on the screen already, such as a scroll. It is no step for Back.
	 * @param {State} changes
	 */
	amend(changes) {
		this.state = { ...this.state, ...changes };
		this.#settleSoon();
	}

	/**
	 * The value that follows the present one.
	 * @param {string} key
	 */
	next(key) {
		const values = this.choices[key];
		return values[(values.indexOf(this.state[key]) + 1) % values.length];
	}

	#settleSoon() {
		clearTimeout(this.#settling);
		this.#settling = setTimeout(() => this.#settle(), SETTLE_MS);
	}

	#settle() {
		clearTimeout(this.#settling);
		this.#settling = 0;
		history.replaceState(null, "", this.#url());
	}

	#url() {
		const chosen = Object.entries(this.state).filter(
			([key, value]) => value !== this.defaults[key],
		);
		const url = new URL(location.href);
		url.hash = String(new URLSearchParams(chosen)).replaceAll("%2C", ",");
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
