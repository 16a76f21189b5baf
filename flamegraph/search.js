// What a search finds, in the SVG and in the page. terminal/search.c has the same rules, and
// tests/support/search-cases.mjs holds all three to them.

/* exported findNames */

/**
 * @typedef {object} SearchedNames  three texts for each name
 * @property {string[]} full  as in the input
 * @property {string[]} bare  without marks such as _[k]
 * @property {string[]} short  as a narrow frame is labelled, or ""
 */

/** @typedef {{text: string, ignoreCase: boolean, literal: boolean}} Query */

/**
 * Gives 1 for each name that is found. The text is read as a whole name, as a regular expression
 * and as a part of a name, until one finds something. If none does and it is no valid expression,
 * throws a SyntaxError. The page runs this in a worker, so it uses nothing outside itself.
 * @param {SearchedNames} names
 * @param {Query} query
 */
function findNames({ full, bare, short }, { text, ignoreCase, literal }) {
	/** @type {(test: (name: number) => boolean) => Uint8Array} */
	const flag = (test) => Uint8Array.from(full, (_, name) => Number(test(name)));
	const fold = (/** @type {string} */ each) => (ignoreCase ? each.toLowerCase() : each);

	function asWholeName() {
		const wanted = [text, text.trim()].map(fold);
		return flag(
			(name) => wanted.includes(fold(full[name])) || wanted.includes(fold(bare[name])),
		);
	}

	// Marks are not shown, so they count only where the text spells one. ^ and $ are the ends of
	// the whole name, which a short label has lost.
	function asPattern() {
		const pattern = new RegExp(text, ignoreCase ? "i" : "");
		const whole = text.includes("_\\[") ? full : bare;
		const anchored = /[$^]/.test(text);
		return flag(
			(name) =>
				pattern.test(whole[name]) ||
				(!anchored && short[name] !== "" && pattern.test(short[name])),
		);
	}

	function asPart() {
		const part = fold(text.replace(/^…(?=.)|(?<=.)…$/g, ""));
		const whole = text.includes("_[") ? full : bare;
		return flag((name) => fold(whole[name]).includes(part) || fold(short[name]).includes(part));
	}

	let problem;
	for (const reading of literal ? [asPart] : [asWholeName, asPattern, asPart]) {
		try {
			const found = reading();
			if (found.includes(1)) return found;
		} catch (error) {
			problem = error;
		}
	}
	if (problem) throw problem;
	return new Uint8Array(full.length);
}
