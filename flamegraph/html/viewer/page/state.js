// Everything the user has chosen. It lives in the URL's fragment, so that links and Back work.

/** @import { Recording } from "../profile/decode.js" */
/** @import { Settings } from "./settings.js" */

/** @typedef {Record<string, string>} State  the keys of choicesFor() and FREE_KEYS */

/** Zoom, callers and callees each hold one graph's place, and selected a frame: see place.js. */
const FREE_KEYS = [
	"time",
	"against",
	"threads",
	"where",
	"group",
	"window",
	"shape",
	"search",
	"function",
	"scroll",
	"zoom",
	"callers",
	"callees",
	"selected",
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
	const timed = metrics.some(({ samples }) => samples?.timed);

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
		labels: ["no", "yes"],
		pane: ["callees", "callers"],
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
 * The keys whose values mean nothing after a change, since they belong to what it leaves.
 * @param {State} from
 * @param {State} to
 */
function outdatedBy(from, to) {
	const changed = (/** @type {string} */ key) => from[key] !== to[key];
	const [inTable, charted] = [to.view === "table", [from.sort, to.sort].includes("time")];
	const keys = [];

	if (changed("reversed") || (charted && ["sort", "metric", "time"].some(changed)))
		keys.push("zoom");
	if (changed("reversed") || inTable !== (from.view === "table")) keys.push("selected");
	if (changed("function")) keys.push("callers", "callees", ...(inTable ? ["selected"] : []));
	if (changed("time") && !to.time) keys.push("against");
	return keys;
}

export class Store {
	#gesture = "";
	#settling = 0;
	/** Whether the URL lags behind the state. */
	#behind = false;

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
			this.#behind = false;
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

		if (!continues) this.#settle();
		this.#gesture = gesture;
		const outdated = outdatedBy(this.state, { ...this.state, ...changes }).map((key) => [
			key,
			"",
		]);
		this.state = { ...this.state, ...Object.fromEntries(outdated), ...changes };
		if (continues) this.#settleSoon();
		else history.pushState(null, "", this.#url());
		this.onChange();
	}

	/**
	 * Notes what is no step for Back, such as a scroll or a selection. It shows nothing.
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

	/** At once, unless the URL has just been written. */
	#settleSoon() {
		this.#behind = true;
		if (this.#settling) return;

		this.#settle();
		this.#settling = setTimeout(() => {
			this.#settling = 0;
			if (this.#behind) this.#settleSoon();
		}, SETTLE_MS);
	}

	#settle() {
		if (this.#behind) history.replaceState(null, "", this.#url());
		this.#behind = false;
	}

	#url() {
		const chosen = Object.entries(this.state).filter(
			([key, value]) => value !== this.defaults[key],
		);
		const url = new URL(location.href);
		url.hash = String(new URLSearchParams(chosen)).replace(/%2C|%3D/g, decodeURIComponent);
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
