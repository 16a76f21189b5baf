// Runs the user's pattern over the names. A regular expression cannot be interrupted and some
// never end, so it runs in a worker, which can be.

/** @import { Names } from "./names.js" */

const PATIENCE_MS = 4000;

/** The worker's whole program: it sees nothing else of this page. */
function searchWorker() {
	/** @type {string[]} */
	let names = [];
	let markLengths = new Int32Array();

	onmessage = ({ data }) => {
		if (!(data instanceof RegExp)) {
			names = data.text.split("\n");
			markLengths = data.markLengths;
			return;
		}
		// Marks such as _[k] are not shown, so they match only a pattern that spells one.
		const withMarks = data.source.includes("_\\[");
		const flags = new Uint8Array(names.length);
		for (let i = 1; i < names.length; i++) {
			const whole = withMarks || markLengths[i] === 0;
			flags[i] = Number(data.test(whole ? names[i] : names[i].slice(0, -markLengths[i])));
		}
		postMessage(flags);
	};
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
	 * @param {string} pattern
	 * @param {boolean} ignoreCase
	 * @returns {Promise<Uint8Array>}
	 */
	run(pattern, ignoreCase) {
		this.cancel();
		return new Promise((resolve, reject) => {
			const fail = (/** @type {string} */ message) => {
				this.cancel();
				reject(new Error(message));
			};
			this.worker.postMessage(new RegExp(pattern, ignoreCase ? "i" : ""));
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
		worker.postMessage({ text: this.names.text, markLengths: this.names.markLengths });
		return worker;
	}
}
