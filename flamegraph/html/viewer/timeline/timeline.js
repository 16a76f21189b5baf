// The timeline above the graph: its lanes, its axis, and what picking in them does to the state.

import { find, findAll, make, setChip } from "../base/dom.js";
import { Format, percent, plural } from "../base/format.js";
import { magnifyRange, takeWheel } from "../base/magnify.js";
import { Memo } from "../base/memo.js";
import { clamp } from "../base/numbers.js";
import { showMarks } from "../graph/axis.js";
import { factList, hideTooltip, showTooltip } from "../page/tooltip.js";
import { reachFrom } from "../profile/functions.js";
import { threadKeyOf, withToggled, writeFilter } from "../profile/labels.js";
import { visible } from "../profile/names.js";
import { readSpan, writeSpan } from "../profile/picks.js";
import { STACK } from "../profile/samples.js";
import { HeatMap } from "./heatmap.js";
import { Lane } from "./lane.js";
import { Strip } from "./strip.js";
import { Tracks } from "./tracks.js";
/** @import { Span } from "../base/clock.js" */
/** @import { Move } from "../base/magnify.js" */
/** @import { Theme } from "../graph/colors.js" */
/** @import { Store } from "../page/state.js" */
/** @import { Shape } from "../profile/decode.js" */
/** @import { Lens } from "../profile/lens.js" */
/** @import { Names } from "../profile/names.js" */
/** @import { Reshaped } from "../profile/reshape.js" */
/** @import { Cell, LaneListener, TimeScene } from "./lane.js" */

/** In the state's `against`: the next drag is to pick the span to compare with. */
export const AWAITED = "next";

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

/**
 * New chips may need another line, which would move the lanes under a drag. So that waits.
 * @param {boolean} held
 */
function holdBars(held) {
	for (const bar of findAll("header, #timeline .bar")) {
		bar.style.height = held ? `${bar.getBoundingClientRect().height}px` : "";
		bar.classList.toggle("held", held);
	}
}

export class Timeline {
	/** @type {Memo<Uint8Array>} */
	#kinds = new Memo();

	/**
	 * @param {Store} store
	 * @param {Lens} lens
	 */
	constructor(store, lens) {
		/** @type {LaneListener} */
		const listener = {
			grab: (withShift) => this.#grab(withShift),
			release: () => holdBars(false),
			wheel: (event, width) => this.#wheel(event, width),
			point: (cell, event) => this.#point(cell, event),
		};
		const tracks = find("#tracks");

		this.store = store;
		this.lens = lens;
		this.element = find("#timeline");
		/** Set by show(), which comes before all else. */
		this.scene = /** @type {TimeScene} */ ({});
		this.strip = new Strip();
		this.tracks = new Tracks(
			tracks,
			() => this.lanes.tracks.show(this.scene),
			(key, value) =>
				store.update(writeFilter(withToggled(this.scene.picks.filter, key, value))),
		);
		this.lanes = {
			strip: new Lane(find("#strip"), this.strip, listener),
			heat: new Lane(find("#heat"), new HeatMap(), listener),
			tracks: new Lane(tracks, this.tracks, listener),
		};
	}

	/**
	 * @param {Uint8Array | null} lit  1 for each name to light up
	 * @param {Theme} theme
	 */
	show(lit, theme) {
		const { lens } = this;
		const { state } = this.store;
		const { names, labels } = lens.recording;
		const [picks, reshaped] = [lens.picks(state), lens.reshaped(state)];
		const { units, decimals } = lens.metric(state);

		this.element.hidden = !picks?.samples.timed;
		if (!picks?.samples.timed) return;
		this.scene = {
			picks,
			trackKey: lens.groupKey(state) ?? threadKeyOf(labels),
			window: readSpan(state.window, picks.samples) ?? picks.samples.extent,
			kept: reshaped.kept,
			kinds: this.#kinds.get([reshaped, lit], () => kindsOf(reshaped, names, lit)),
			lighting: lit !== null,
			format: new Format(units, decimals),
			theme,
		};
		this.lanes.heat.element.hidden = state.heat === "no";
		this.lanes.tracks.element.hidden = state.tracks === "no" || !this.scene.trackKey;
		this.#showBar();
		this.tracks.makeRoom(this.scene);
		for (const lane of Object.values(this.lanes)) lane.show(this.scene);
		showMarks(
			find("#axis"),
			picks.samples.clock.marks(this.scene.window, this.lanes.strip.width),
		);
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
			const length = Math.max(to - from + (shiftKey ? by : 0), 1);
			this.store.update(
				{ time: writeSpan([start, start + length], picks.samples) },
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
	 * Which span a drag picks is settled as it starts.
	 * @param {boolean} withShift
	 * @returns {(span: Span) => void}
	 */
	#grab(withShift) {
		const { store } = this;
		const { picks } = this.scene;
		const second = picks.span && (withShift || store.state.against === AWAITED);
		const gesture = `drag ${performance.now()}`;

		holdBars(true);
		return (span) => {
			const text = writeSpan(span, picks.samples);
			store.update(second ? { against: text, side: "diff" } : { time: text }, gesture);
		};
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
		const [first, end] = picks.samples.extent;
		const [from, to] = magnifyRange(
			[window[0] - first, window[1] - first],
			FEWEST_TICKS,
			end - first,
			move,
		);
		this.#showWindow([first + from, first + to], "magnify time");
	}

	/**
	 * @param {Span} span
	 * @param {string} [gesture]
	 */
	#showWindow([from, to], gesture) {
		const { samples } = this.scene.picks;
		const window =
			to - from < samples.extent[1] - samples.extent[0] - 0.5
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
		const unrecorded = picks.samples.gaps.some(
			([from, to]) => from < cell.span[1] && cell.span[0] < to,
		);

		if (lighting)
			facts.push({ label: "Matched", amount: format.amount(lit), share: percent(lit, all) });
		showTooltip(
			event,
			make("div", "name", picks.samples.clock.spanText(cell.span)),
			factList(facts),
			make("p", "", visible(cell.track ?? "")),
			make("p", "", unrecorded ? "The recording has a gap here" : ""),
		);
	}

	#showBar() {
		const { state } = this.store;
		const { picks, trackKey } = this.scene;
		const { samples, span, against } = picks;
		const { clock, extent } = samples;
		const awaited = span !== null && state.against === AWAITED;
		const threadKey = threadKeyOf(this.lens.recording.labels);
		const threads = threadKey?.split(samples.series).size;
		const tracksButton = find("[name=tracks]");
		/** @type {(span: Span) => string} */
		const describe = ([from, to]) =>
			`${clock.spanText([from, to])} (${clock.duration(to - from)})`;
		const before = Array.isArray(against) ? describe(against) : against && "the rest";

		this.element.dataset.picked = String(span !== null);
		this.element.classList.toggle("awaiting", awaited);
		tracksButton.hidden = !trackKey;
		tracksButton.textContent = trackKey === threadKey ? "Threads" : `By ${trackKey?.name}`;
		find("#extent").textContent = [
			clock.dateOf(extent[0]),
			clock.duration(extent[1] - extent[0]),
			threads && plural(threads, "thread"),
		]
			.filter(Boolean)
			.join(" · ");
		setChip("#span", span && (against || awaited ? "After: " : "") + describe(span));
		setChip("#second", awaited ? "Before: drag over a span…" : before && `Before: ${before}`);
		find("[data-do=compareRest]").ariaPressed = String(against === "rest");
		find("[data-do=compareSpan]").ariaPressed = String(awaited || Array.isArray(against));
		find("[data-do=wholeTime]").hidden = state.window === "";
	}
}
