// A priority queue: the heaviest item comes out first, and of equals the latest.

/** @import { Weight } from "./weight.js" */

/** @template T */
export class Heap {
	/** @type {{item: T, weight: Weight, turn: number}[]} */
	#entries = [];
	#turns = 0;

	/**
	 * @param {T} item
	 * @param {Weight} weight
	 */
	add(item, weight) {
		let at = this.#entries.push({ item, weight, turn: this.#turns++ }) - 1;
		while (at > 0 && this.#promote(at, (at - 1) >> 1)) at = (at - 1) >> 1;
	}

	take() {
		const entries = this.#entries;
		const last = entries.pop();
		if (!last || entries.length === 0) return last?.item;

		const { item } = entries[0];
		entries[0] = last;
		for (let at = 0, child = 1; child < entries.length; at = child, child = 2 * at + 1) {
			if (child + 1 < entries.length && this.#precedes(child + 1, child)) child++;
			if (!this.#promote(child, at)) break;
		}
		return item;
	}

	/**
	 * @param {number} first
	 * @param {number} second
	 */
	#precedes(first, second) {
		const a = this.#entries[first];
		const b = this.#entries[second];
		return a.weight === b.weight ? a.turn > b.turn : a.weight > b.weight;
	}

	/**
	 * Swaps the two if they are out of order, and says whether they were.
	 * @param {number} child
	 * @param {number} parent
	 */
	#promote(child, parent) {
		if (!this.#precedes(child, parent)) return false;
		const entries = this.#entries;
		[entries[child], entries[parent]] = [entries[parent], entries[child]];
		return true;
	}
}
