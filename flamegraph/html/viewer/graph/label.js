// Fits a name into the room that it has.

/** @typedef {"smart" | "right" | "left"} Truncation */

/**
 * @param {string} text
 * @param {number} room
 * @param {(text: string) => number} measure
 * @param {boolean} fromLeft
 */
function cutToFit(text, room, measure, fromLeft) {
	const letters = [...text];
	let cut = text;

	for (let keep = letters.length, width; (width = measure(cut)) > room;) {
		keep = Math.min(keep - 1, Math.floor((keep * room) / width));
		if (keep <= 0) return "";
		cut = fromLeft
			? `…${letters.slice(-keep).join("")}`
			: `${letters.slice(0, keep).join("")}…`;
	}
	return cut;
}

/**
 * The longest of a name's forms that fits, or else the shortest, cut.
 * @param {string[]} forms  from the longest
 * @param {number} room
 * @param {(text: string) => number} measure
 * @param {Truncation} truncation
 */
export function fitLabel(forms, room, measure, truncation) {
	const allowed = truncation === "smart" ? forms : forms.slice(0, 1);
	const form = allowed.find((each, i) => i === allowed.length - 1 || measure(each) <= room);
	return cutToFit(form ?? "", room, measure, truncation === "left");
}
