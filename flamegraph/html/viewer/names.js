// The frames' names, numbered in byte order, and how they are shown.

/** The name of the frame that stands for the whole profile. */
export const ROOT_NAME = 0;

const LONGEST_LABEL = 2000;

/** @type {Record<string, string>} */
const MARK_MEANINGS = { k: "kernel", i: "inlined", j: "JIT", w: "waker", o: "off CPU" };

/** @param {string} control  a character that would show as nothing */
function controlPicture(control) {
	const code = control.charCodeAt(0);
	if (code < 0x20) return String.fromCharCode(0x2400 + code);
	return code === 0x7f ? "␡" : "�";
}

export class Names {
	/**
	 * @param {string} text  a name a line
	 * @param {Int32Array} markLengths  how much of each name's end is marks, such as _[k]
	 */
	constructor(text, markLengths) {
		this.text = text;
		this.markLengths = markLengths;
		/** As in the input. */
		this.full = text.split("\n");
		this.count = this.full.length;
	}

	/**
	 * The name to show: without its marks, and with control characters made visible.
	 * @param {number} name
	 */
	label(name) {
		let text = this.full[name].slice(0, -this.markLengths[name] || undefined);
		if (text.length > LONGEST_LABEL)
			text = `${text.slice(0, LONGEST_LABEL / 2)}…${text.slice(-LONGEST_LABEL / 2)}`;
		return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, controlPicture);
	}

	/**
	 * What the name's marks say.
	 * @param {number} name
	 */
	marks(name) {
		const text = this.full[name];
		const marks = text.slice(text.length - this.markLengths[name]);
		return [...marks.matchAll(/_\[(.)\]/g)].map(
			([mark, letter]) => MARK_MEANINGS[letter] ?? mark,
		);
	}
}
