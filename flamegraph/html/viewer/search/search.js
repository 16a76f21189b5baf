// Runs the user's pattern over the names. A regular expression cannot be interrupted and some
// never end, so it runs in a worker, which can be.

/* global findNames */

/** @import { Names } from "../profile/names.js" */

const PATIENCE_MS = 4000;

/** The worker's program. Beside findNames() it sees nothing of this page. */
function searchWorker() {
	/** @type {SearchedNames} */
	let names;

	onmessage = ({ data }) => {
		if (Array.isArray(data)) {
			// The first name is the root's, which is no function.
			const [full, bare, short] = data.map((lines) => lines.split("\n").slice(1));
			names = { full, bare, short };
			return;
		}
		try {
			const flags = new Uint8Array(1 + names.full.length);
			flags.set(findNames(names, data), 1);
			postMessage(flags);
		} catch (error) {
			postMessage(/** @type {Error} */ (error).message);
		}
	};
}

export class Searcher {
	#program = URL.createObjectURL(
		new Blob([`${findNames}\n(${searchWorker})()`], { type: "text/javascript" }),
	);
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
			this.worker.postMessage(query);
			this.worker.onerror = (event) => {
				event.preventDefault();
				fail(`The search failed: ${event.message ?? "this page may not start a worker"}`);
			};
			this.worker.onmessage = ({ data }) => {
				this.#finish();
				if (typeof data === "string") reject(new Error(data));
				else resolve(data);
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
		const { full, bare, short } = this.names;

		worker.postMessage([full, bare, short].map((texts) => texts.join("\n")));
		return worker;
	}
}
