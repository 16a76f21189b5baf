// Keeps the latest result of a costly step, for as long as what it depends on stays the same.

/** @template T */
export class Memo {
	/** @type {{keys: unknown[], value: T} | null} */
	#latest = null;

	/**
	 * @param {unknown[]} keys  compared by identity
	 * @param {() => T} compute
	 */
	get(keys, compute) {
		if (!this.#latest?.keys.every((key, i) => key === keys[i]))
			this.#latest = { keys, value: compute() };
		return this.#latest.value;
	}
}
