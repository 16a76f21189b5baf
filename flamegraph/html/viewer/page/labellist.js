// The panel of labels, in which values are picked and stacks are grouped, and the chips for that.

import { find, make, makeChip } from "../base/dom.js";
import { Format, grouped, percent, plural } from "../base/format.js";
import { Memo } from "../base/memo.js";
import { sumOf } from "../base/numbers.js";
import { threadKeyOf, withToggled, withValues, writeFilter } from "../profile/labels.js";
import { visible } from "../profile/names.js";
import { weighValues } from "../profile/picks.js";
/** @import { Filter, LabelKey } from "../profile/labels.js" */
/** @import { Lens } from "../profile/lens.js" */
/** @import { Picks } from "../profile/picks.js" */
/** @import { Store } from "./state.js" */

/** Of each key. The field above them finds the others. */
const MOST_VALUES = 12;
const MOST_VALUES_FOUND = 200;

export class LabelList {
	/** @type {Memo<void>} */
	#drawn = new Memo();

	/**
	 * @param {Store} store
	 * @param {Lens} lens
	 */
	constructor(store, lens) {
		this.store = store;
		this.lens = lens;
		this.field = /** @type {HTMLInputElement} */ (find("#labels input"));
		this.field.addEventListener("input", () => this.show());
	}

	show() {
		const { state } = this.store;
		const picks = this.lens.picks(state);
		const available = picks !== null && this.lens.recording.labels.length > 0;

		find("#labels-switch").hidden = !available;
		find("#labels").hidden = !available || state.labels === "no";
		this.#showChips();
		if (picks && !find("#labels").hidden)
			this.#drawn.get([picks, state.shape, state.group, this.field.value], () =>
				this.#draw(picks),
			);
	}

	#showChips() {
		const { store, lens } = this;
		const filter = lens.filter(store.state);
		const groupKey = lens.profile(store.state).chart ? undefined : lens.groupKey(store.state);
		const chips = [...filter].map(([key, picked]) => {
			const values = [...picked].map((value) => visible(key.values[value]));
			const threads = values.length === 1 ? values[0] : plural(values.length, "thread");
			const text = `${visible(key.name)}: ${values.join(", ")}`;
			return makeChip(
				key === threadKeyOf(lens.recording.labels) ? threads : text,
				`Take back: ${text}`,
				() => this.#pick(withValues(filter, key, [])),
			);
		});

		if (groupKey)
			chips.push(
				makeChip(`Grouped by ${visible(groupKey.name)}`, "Stop grouping", () =>
					store.update({ group: "" }),
				),
			);
		find("#picked-labels").replaceChildren(...chips);
	}

	/** @param {Filter} filter */
	#pick(filter) {
		this.store.update(writeFilter(filter));
	}

	/** @param {Picks} picks */
	#draw(picks) {
		const list = find("#label-list");
		const focused = list.contains(document.activeElement) && document.activeElement?.id;

		list.replaceChildren(
			...this.lens.recording.labels.flatMap((key) => this.#section(key, picks)),
		);
		if (focused) document.getElementById(focused)?.focus();
	}

	/**
	 * @param {LabelKey} key
	 * @param {Picks} picks
	 */
	#section(key, picks) {
		const { store, lens } = this;
		const { units, decimals } = lens.metric(store.state);
		const format = new Format(units, decimals);
		const weights = weighValues(picks, key, lens.reshaped(store.state).kept);
		const whole = sumOf(weights);
		const picked = picks.filter.get(key) ?? new Set();
		const sought = this.field.value.toLowerCase();
		const most = sought ? MOST_VALUES_FOUND : MOST_VALUES;
		const found = [...weights.keys()]
			.filter((value) => weights[value] > 0)
			.filter((value) => `${key.name}=${key.values[value]}`.toLowerCase().includes(sought))
			.sort((a, b) => weights[b] - weights[a]);
		const listed = [...new Set([...found.slice(0, most), ...picked])];
		const unlisted = found.slice(most).filter((value) => !picked.has(value)).length;

		const rows = listed.map((value) => {
			const name = visible(key.values[value]);
			const share = make("span", "share", percent(weights[value], whole));
			const row = make("button", "value", make("bdi", "", name), share);

			row.id = `label-${key.firstName + value}`;
			row.title = `${name}: ${format.amount(Math.round(weights[value]))}`;
			row.ariaLabel = `${visible(key.name)}=${name}`;
			row.ariaPressed = String(picked.has(value));
			row.style.setProperty("--fill", (weights[value] / whole || 0).toFixed(4));
			row.onclick = () => this.#pick(withToggled(picks.filter, key, value));
			return row;
		});
		if (rows.length === 0) return [];
		return [
			this.#heading(key),
			...rows,
			make("p", "", unlisted ? `and ${grouped(unlisted)} lighter` : ""),
		];
	}

	/** @param {LabelKey} key */
	#heading(key) {
		const { store } = this;
		const isGroup = store.state.group === key.name;
		const button = make("button", "plain", "Group");

		button.id = `group-${key.firstName}`;
		button.title = button.ariaLabel = `Group by ${visible(key.name)}`;
		button.ariaPressed = String(isGroup);
		button.onclick = () => store.update({ group: isGroup ? "" : key.name });
		return make("h2", "", make("bdi", "", visible(key.name)), button);
	}
}
