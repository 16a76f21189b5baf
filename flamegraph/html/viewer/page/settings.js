// The options that flamegraph was run with. html.c writes them as attributes of #profile.

/** @import { Truncation } from "../graph/label.js" */

/** @typedef {ReturnType<typeof readSettings>} Settings */

/** @param {DOMStringMap} data */
export function readSettings(data) {
	return {
		title: data.title ?? "",
		subtitle: data.subtitle ?? "",
		notes: data.notes ?? "",
		nameType: data.nameType ?? "",
		rowHeight: Number(data.rowHeight),
		fontSize: Number(data.fontSize),
		font: data.font,
		searchColor: data.searchColor,
		backgroundTop: data.backgroundTop,
		backgroundBottom: data.backgroundBottom,
		inverted: "inverted" in data,
		reversed: "reversed" in data,
		chart: "chart" in data,
		byWidth: "byWidth" in data,
		truncation: /** @type {Truncation} */ (data.truncate),
		dark: "dark" in data,
		negate: "negate" in data,
		diffTotal: "diffTotal" in data,
	};
}
