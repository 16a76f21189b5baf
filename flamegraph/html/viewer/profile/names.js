// The frames' names, numbered in byte order, and how they are shown. The values of labels follow
// them, since a label can head stacks as a frame does.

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

/**
 * With control characters made visible.
 * @param {string} text
 */
export function visible(text) {
	return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, controlPicture);
}

/**
 * A text too long loses its middle, since its end tells the most.
 * @param {string} text
 * @param {number} most
 */
export function abridged(text, most) {
	return text.length > most ? `${text.slice(0, most / 2)}…${text.slice(-most / 2)}` : text;
}

export class Names {
	#lines;

	/**
	 * @param {string[]} lines  for each name: itself, then its two shorter forms (label.h) or ""
	 * @param {Int32Array} markLengths  how much of each name's end is marks, such as _[k]
	 */
	constructor(lines, markLengths) {
		this.#lines = lines;
		this.count = markLengths.length;
		this.firstLabel = markLengths.length;
		/** As in the input. */
		this.full = Array.from(markLengths, (_, name) => lines[3 * name]);
		/** The same without their marks. */
		this.bare = this.full.map((text, name) => text.slice(0, text.length - markLengths[name]));
		/** The longer of their short forms, or "". */
		this.short = this.full.map((_, name) => lines[3 * name + 1]);
	}

	/**
	 * Gives the number of the first.
	 * @param {string} key
	 * @param {string[]} values
	 */
	addLabels(key, values) {
		for (const value of values) {
			this.#lines.push("", value, "");
			this.short.push(value);
			this.full.push(`${key}=${value}`);
			this.bare.push(`${key}=${value}`);
		}
		return (this.count += values.length) - values.length;
	}

	/** @param {number} name */
	isLabel(name) {
		return name >= this.firstLabel;
	}

	/**
	 * The name with that number, or else the root's.
	 * @param {string} text  from a URL
	 */
	read(text) {
		return /^\d+$/.test(text) && Number(text) < this.count ? Number(text) : ROOT_NAME;
	}

	/**
	 * 1 for this name and 0 for every other.
	 * @param {number} name
	 */
	flag(name) {
		return new Uint8Array(this.count).fill(1, name, name + 1);
	}

	/**
	 * The name to show.
	 * @param {number} name
	 */
	label(name) {
		return visible(abridged(this.bare[name], LONGEST_LABEL));
	}

	/**
	 * What to show where the label has no room, from the longest.
	 * @param {number} name
	 */
	shortLabels(name) {
		const forms = this.#lines.slice(3 * name + 1, 3 * name + 3).filter(Boolean);
		return forms.map((form) => visible(abridged(form, LONGEST_LABEL)));
	}

	/**
	 * What the name's marks say.
	 * @param {number} name
	 */
	marks(name) {
		const marks = this.full[name].slice(this.bare[name].length);
		return [...marks.matchAll(/_\[(.)\]/g)].map(
			([mark, letter]) => MARK_MEANINGS[letter] ?? mark,
		);
	}
}
