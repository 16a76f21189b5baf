// The options that flamegraph was run with. html.c writes them as attributes of #profile.

/** @typedef {ReturnType<typeof readSettings>} Settings */

/** @param {DOMStringMap} data */
export function readSettings(data) {
	return {
		title: data.title ?? "",
		subtitle: data.subtitle ?? "",
		notes: data.notes ?? "",
		nameType: data.nameType ?? "",
		countName: data.countName ?? "",
		factor: Number(data.factor),
		rowHeight: Number(data.rowHeight),
		fontSize: Number(data.fontSize),
		font: data.font,
		searchColor: data.searchColor,
		backgroundTop: data.backgroundTop,
		backgroundBottom: data.backgroundBottom,
		/** Under --human, the units from the smallest, each with its size in counts. */
		units: /** @type {{symbol: string, size: number}[]} */ (JSON.parse(data.units ?? "[]")),
		/** Whether those say what is counted, as "ms" does and "k" does not. */
		unitsAreNamed: "unitsAreNamed" in data,
		inverted: "inverted" in data,
		reversed: "reversed" in data,
		chart: "chart" in data,
		byWidth: "byWidth" in data,
		truncateLeft: "truncateLeft" in data,
		dark: "dark" in data,
		negate: "negate" in data,
		diffTotal: "diffTotal" in data,
	};
}
