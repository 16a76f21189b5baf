// The timeline above the graph: its lanes, its axis, and what picking in them does to the state.

import { axisMark, find, make, notify, setChip } from "../base/dom.js";
import { durationText, Format, percent, plural, spanText, timeText } from "../base/format.js";
import { magnifyRange, takeWheel } from "../base/magnify.js";
import { Memo } from "../base/memo.js";
import { clamp, roundStep } from "../base/numbers.js";
import { factList, hideTooltip, showTooltip } from "../page/tooltip.js";
import { reachFrom } from "../profile/functions.js";
import { visible } from "../profile/names.js";
import { readPicks, readSpan, writeSpan } from "../profile/picks.js";
import { STACK } from "../profile/samples.js";
import { HeatMap } from "./heatmap.js";
import { Lane } from "./lane.js";
import { Strip } from "./strip.js";
import { Tracks } from "./tracks.js";
/** @import { Move } from "../base/magnify.js" */
/** @import { Theme } from "../graph/colors.js" */
/** @import { Store } from "../page/state.js" */
/** @import { Metric, Shape } from "../profile/decode.js" */
/** @import { Names } from "../profile/names.js" */
/** @import { Reshaped } from "../profile/reshape.js" */
/** @import { Span, Thread } from "../profile/samples.js" */
/** @import { Cell, LaneListener, TimeScene } from "./lane.js" */

const AXIS_SPACING = 80;
const FEWEST_TICKS = 20;

/**
 * V8 and perf go on sampling when there is nothing to do, which would fill the lanes evenly.
 * @param {Shape} shape
 * @param {Names} names
 * @returns {(node: number) => boolean}
 */
function idleTest(shape, { bare }) {
	const inIdleTask = reachFrom(
		shape,
		Uint8Array.from(bare, (name) => Number(/^swapper\b/.test(name))),
	);
	return (node) => {
		const name = bare[shape.name[node]];
		return name === "(idle)" || (inIdleTask[node] > 0 && /idle|halt/.test(name));
	};
}

/**
 * @param {Reshaped} reshaped
 * @param {Names} names
 * @param {Uint8Array | null} lit  1 for each name to light up
 */
function kindsOf({ shape, kept }, names, lit) {
	const reach = lit && reachFrom(shape, lit);
	const isIdle = idleTest(shape, names);

	return kept.map((stays, stack) => {
		const leaf = shape.leaf[stack];
		if (stays && reach?.[leaf]) return STACK.lit;
		return stays && !isIdle(leaf) ? STACK.plain : STACK.dropped;
	});
}

export class Timeline {
	/** @type {Memo<Uint8Array>} */
	#kinds = new Memo();
	/** The drag that picks the second span: "" for none, and null for whichever comes next. */
	#secondDrag = /** @type {string | null} */ ("");

	/**
	 * @param {Store} store
	 * @param {Names} names
	 */
	constructor(store, names) {
		/** @type {LaneListener} */
		const listener = {
			pick: (span, second, gesture) => this.#pick(span, second, gesture),
			wheel: (event, width) => this.#wheel(event, width),
			point: (cell, event) => this.#point(cell, event),
		};
		const tracks = find("#tracks");

		this.store = store;
		this.names = names;
		this.element = find("#timeline");
		/** Set by show(), which comes before all else. */
		this.scene = /** @type {TimeScene} */ ({});
		this.strip = new Strip();
		this.tracks = new Tracks(
			tracks,
			() => this.lanes.tracks.show(this.scene),
			(thread) => this.#toggle(thread),
		);
		this.lanes = {
			strip: new Lane(find("#strip"), this.strip, listener),
			heat: new Lane(find("#heat"), new HeatMap(), listener),
			tracks: new Lane(tracks, this.tracks, listener),
		};
	}

	/**
	 * @param {Metric} metric
	 * @param {Reshaped} reshaped
	 * @param {Uint8Array | null} lit  1 for each name to light up
	 * @param {Theme} theme
	 */
	show({ samples, units, decimals }, reshaped, lit, theme) {
		const { state } = this.store;

		this.element.hidden = !samples;
		if (!samples) return;
		this.scene = {
			picks: readPicks(state, samples),
			threadKey: state.threads,
			window: readSpan(state.window, samples) ?? [0, samples.length],
			kinds: this.#kinds.get([reshaped, lit], () => kindsOf(reshaped, this.names, lit)),
			lighting: lit !== null,
			format: new Format(units, decimals),
			theme,
		};
		this.lanes.heat.element.hidden = state.heat === "no";
		this.lanes.tracks.element.hidden = state.tracks === "no";
		this.#showPicks();
		this.tracks.makeRoom(samples.threads.length);
		for (const lane of Object.values(this.lanes)) lane.show(this.scene);
		this.#showAxis();
	}

	/** Makes the next drag pick the span to compare with. */
	askForSecond() {
		this.#secondDrag = null;
		notify("Drag over the span to compare with");
	}

	/** Fills the lanes with the picked span, and a little to each side. */
	magnifySpan() {
		const { span, samples } = this.scene.picks;
		if (!span) return;
		const margin = Math.max((span[1] - span[0]) / 4, FEWEST_TICKS / 2);
		this.#showWindow([
			Math.max(0, span[0] - margin),
			Math.min(samples.length, span[1] + margin),
		]);
	}

	/**
	 * The arrows move the span by a bar of the strip, and with Shift its end.
	 * @param {KeyboardEvent} event
	 * @returns {boolean} whether the key was used
	 */
	press({ key, shiftKey }) {
		const { picks, window } = this.scene;
		const { step, span } = this.strip.grid(this.lanes.strip);
		const [from, to] = picks.span ?? [span[0] - step, span[0]];
		const by = { ArrowLeft: -step, ArrowRight: step }[key];
		const factor = { "+": 2, "=": 2, "-": 0.5 }[key];

		if (by) {
			const start = clamp(shiftKey ? from : from + by, 0, picks.samples.length - 1);
			this.#pick(
				[start, start + Math.max(to - from + (shiftKey ? by : 0), 1)],
				false,
				"arrows",
			);
		} else if (factor) {
			const middle = picks.span
				? ((from + to) / 2 - window[0]) / (window[1] - window[0])
				: 0.5;
			this.#magnify([factor, clamp(middle, 0, 1), 0]);
		}
		return Boolean(by ?? factor);
	}

	/**
	 * @param {Span} span
	 * @param {boolean} second
	 * @param {string} gesture
	 */
	#pick(span, second, gesture) {
		const { picks } = this.scene;
		this.#secondDrag ??= gesture;
		const key = picks.span && (second || gesture === this.#secondDrag) ? "against" : "time";
		this.store.update({ [key]: writeSpan(span, picks.samples) }, gesture);
	}

	/** @param {Thread} thread */
	#toggle(thread) {
		const { samples, threads } = this.scene.picks;
		const picked = new Set(threads === samples.threads ? [] : threads);
		if (!picked.delete(thread)) picked.add(thread);
		this.store.update({ threads: [...picked].map(({ key }) => key).join() });
	}

	/**
	 * @param {WheelEvent} event
	 * @param {number} width
	 */
	#wheel(event, width) {
		const move = takeWheel(event, width, this.store.state.window !== "");
		if (move) this.#magnify(move);
	}

	/** @param {Move} move */
	#magnify(move) {
		const { window, picks } = this.scene;
		this.#showWindow(
			magnifyRange(window, FEWEST_TICKS, picks.samples.length, move),
			"magnify time",
		);
	}

	/**
	 * @param {Span} span
	 * @param {string} [gesture]
	 */
	#showWindow([from, to], gesture) {
		const { samples } = this.scene.picks;
		const window =
			to - from < samples.length
				? writeSpan([Math.round(from), Math.round(to)], samples)
				: "";
		this.store.update({ window }, gesture);
	}

	/**
	 * @param {Cell | null} cell
	 * @param {MouseEvent} event
	 */
	#point(cell, event) {
		if (!cell) return hideTooltip();
		const { picks, format, lighting } = this.scene;
		const [all, lit] = [cell.all, cell.lit].map(Math.round);
		const facts = [{ label: "Total", amount: format.amount(all), share: "" }];

		if (lighting)
			facts.push({ label: "Matched", amount: format.amount(lit), share: percent(lit, all) });
		showTooltip(
			event,
			make("div", "name", spanText(cell.span, picks.samples.perSecond)),
			factList(facts),
			make("p", "", visible(cell.thread?.name ?? "")),
		);
	}

	#showPicks() {
		const { samples, threads, span, against } = this.scene.picks;
		const { perSecond } = samples;
		const some = threads !== samples.threads;
		const threadText =
			threads.length === 1 ? visible(threads[0].name) : plural(threads.length, "thread");

		this.element.dataset.picked = String(span !== null);
		find("#extent").textContent =
			`${durationText(samples.length, perSecond)} · ${plural(samples.threads.length, "thread")}`;
		setChip(
			"#span",
			span && `${spanText(span, perSecond)} (${durationText(span[1] - span[0], perSecond)})`,
		);
		setChip(
			"#second",
			Array.isArray(against) ? `against ${spanText(against, perSecond)}` : null,
		);
		setChip("#picked-threads", some ? threadText : null);
		find("[data-do=compareRest]").ariaPressed = String(against === "rest");
		find("[data-do=compareSpan]").ariaPressed = String(Array.isArray(against));
		find("[data-do=wholeTime]").hidden = this.store.state.window === "";
	}

	#showAxis() {
		const { strip } = this.lanes;
		const [from, to] = this.scene.window;
		const step = roundStep(((to - from) * AXIS_SPACING) / Math.max(strip.width, 1));
		const marks = [];

		for (
			let tick = Math.ceil(from / step) * step;
			strip.xOf(tick) < strip.width - AXIS_SPACING / 2;
			tick += step
		)
			marks.push(
				axisMark(strip.xOf(tick), timeText(tick, this.scene.picks.samples.perSecond)),
			);
		find("#axis").replaceChildren(...marks);
	}
}
