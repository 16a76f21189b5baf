// Runs the user's pattern over the names. A regular expression cannot be interrupted and some
// never end, so it runs in a worker, which can be.

/** @import { Names } from "../profile/names.js" */

const PATIENCE_MS = 4000;

/** @typedef {{text: string, ignoreCase: boolean, literal: boolean}} Query */

/** The worker's whole program: it sees nothing else of this page. */
function searchWorker() {
	/** @type {{full: string[], bare: string[]}} */
	let names = { full: [], bare: [] };

	onmessage = ({ data }) => {
		if (!(data instanceof RegExp)) {
			names = { full: data.full.split("\n"), bare: data.bare.split("\n") };
			return;
		}
		// Marks such as _[k] are not shown, so they match only a pattern that spells one.
		const texts = data.source.includes("_\\[") ? names.full : names.bare;
		postMessage(Uint8Array.from(texts, (text, name) => Number(name > 0 && data.test(text))));
	};
}

/**
 * A pattern that matches this text.
 * @param {string} text
 */
function quoted(text) {
	return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/**
 * Text is a regular expression, unless it is clearly not meant as one: it is a whole name, or it is
 * part of a name and no valid expression. Throws a SyntaxError for what is neither.
 * @param {Query} query
 * @param {Names} names
 */
function compile({ text, ignoreCase, literal }, { full, bare }) {
	const flags = ignoreCase ? "i" : "";
	const pasted = [text, text.trim()].find((name) => full.includes(name) || bare.includes(name));

	if (pasted || literal) return new RegExp(quoted(pasted || text), flags);
	try {
		return new RegExp(text, flags);
	} catch (error) {
		if (!full.some((name) => name.includes(text))) throw error;
		return new RegExp(quoted(text), flags);
	}
}

export class Searcher {
	#program = URL.createObjectURL(new Blob([`(${searchWorker})()`], { type: "text/javascript" }));
	/** The timer of the search under way, or 0. */
	#deadline = 0;

	/** @param {Names} names */
	constructor(names) {
		this.names = names;
		this.worker = this.#start();
	}

	/**
	 * Gives 1 for each name that matches, or fails with a message for the user. Never settles
	 * if cancel() or another run() comes first.
	 * @param {Query} query
	 * @returns {Promise<Uint8Array>}
	 */
	run(query) {
		this.cancel();
		return new Promise((resolve, reject) => {
			const fail = (/** @type {string} */ message) => {
				this.cancel();
				reject(new Error(message));
			};
			this.worker.postMessage(compile(query, this.names));
			this.worker.onerror = (event) => {
				event.preventDefault();
				fail(`The search failed: ${event.message ?? "this page may not start a worker"}`);
			};
			this.worker.onmessage = ({ data }) => {
				this.#finish();
				resolve(data);
			};
			this.#deadline = setTimeout(
				() =>
					fail(
						"Search stopped: this pattern takes too long. Avoid nested repeats like (a+)+",
					),
				PATIENCE_MS,
			);
		});
	}

	cancel() {
		if (this.#deadline === 0) return;
		this.#finish();
		this.worker.onmessage = null;
		this.worker.terminate();
		this.worker = this.#start();
	}

	#finish() {
		clearTimeout(this.#deadline);
		this.#deadline = 0;
	}

	#start() {
		const worker = new Worker(this.#program);
		worker.postMessage({ full: this.names.full.join("\n"), bare: this.names.bare.join("\n") });
		return worker;
	}
}
