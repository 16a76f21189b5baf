// Unpacks the profile that the page holds. pack.h describes the bytes.

import { Names } from "./names.js";
import { newColumns } from "./weight.js";
/** @import { Columns, Pair, Weight } from "./weight.js" */

/**
 * The call tree, its nodes numbered depth first from the root, 0.
 * @typedef {object} Nodes
 * @property {Int32Array} name
 * @property {Int32Array} parent
 * @property {Int32Array} end  the first node past this one's subtree
 * @property {Int32Array} firstStack  the first stack that passes through it
 * @property {Columns} self
 * @property {Columns} total
 */

/** @typedef {{leaf: Int32Array, weight: Columns}} Stacks  in a chart, in time order */

/**
 * @typedef {object} Profile
 * @property {boolean} differential
 * @property {("after" | "before")[]} sides  the columns that hold more than zeros
 * @property {number} decimals  a weight counts units of 10^-decimals
 * @property {Weight} zero
 * @property {Pair} whole  what is 100%
 * @property {Names} names
 * @property {string[]} palette  CSS colours
 * @property {Int32Array} colors  for each name, its place in the palette
 * @property {Uint8Array} keepsColor  1 for each name that a diff does not recolour
 * @property {Nodes} nodes
 * @property {Stacks} stacks
 */

class Reader {
	at = 0;

	/** @param {Uint8Array} data */
	constructor(data) {
		this.data = data;
	}

	text() {
		const length = this.number();
		this.at += length;
		return new TextDecoder().decode(this.data.subarray(this.at - length, this.at));
	}

	number() {
		let value = 0;
		for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
			byte = this.data[this.at++];
			value += (byte & 127) * scale;
		}
		return value;
	}

	bigint() {
		let value = 0n;
		for (let shift = 0n, byte = 128; byte >= 128; shift += 7n) {
			byte = this.data[this.at++];
			value |= BigInt(byte & 127) << shift;
		}
		return value;
	}

	/**
	 * @template {{[index: number]: unknown, length: number}} T
	 * @param {T} column
	 */
	fill(column) {
		const wide = Array.isArray(column);
		for (let i = 0; i < column.length; i++) column[i] = wide ? this.bigint() : this.number();
		return column;
	}
}

/** @param {string} base64 */
async function inflate(base64) {
	const text = atob(base64);
	const packed = new Uint8Array(text.length);
	for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
	const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
	return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Replays the stacks, each of which drops some frames of the one before and pushes new ones.
 * @param {Reader} reader
 * @param {number} nodeCount
 * @param {number} stackCount
 */
function readShape(reader, nodeCount, stackCount) {
	const drops = reader.fill(new Int32Array(stackCount));
	const pushes = reader.fill(new Int32Array(stackCount));
	const name = new Int32Array(nodeCount);
	const parent = new Int32Array(nodeCount);
	const end = new Int32Array(nodeCount).fill(nodeCount);
	const firstStack = new Int32Array(nodeCount);
	const leaf = new Int32Array(stackCount);

	for (let stack = 0, top = 0, next = 1; stack < stackCount; stack++) {
		for (let i = 0; i < drops[stack]; i++, top = parent[top]) end[top] = next;
		for (let i = 0; i < pushes[stack]; i++, top = next++) {
			name[next] = reader.number();
			parent[next] = top;
			firstStack[next] = stack;
		}
		leaf[stack] = top;
	}
	return { name, parent, end, firstStack, leaf };
}

/**
 * @param {Int32Array} parent
 * @param {Stacks} stacks
 * @param {Pick<Profile, "sides" | "zero">} profile
 */
function weighNodes(parent, { leaf, weight }, { sides, zero }) {
	const weights = {
		self: newColumns(parent.length, zero),
		total: newColumns(parent.length, zero),
	};

	for (const side of sides) {
		const [ofStack, self, total] = [weight[side], weights.self[side], weights.total[side]];
		for (let stack = 0; stack < leaf.length; stack++) self[leaf[stack]] += ofStack[stack];
		for (let node = parent.length - 1; node >= 0; node--) {
			total[node] += self[node];
			if (node > 0) total[parent[node]] += total[node];
		}
	}
	return weights;
}

/**
 * @param {string} base64
 * @returns {Promise<Profile>}
 */
export async function decodeProfile(base64) {
	const reader = new Reader(await inflate(base64));
	const [differential, decimals, nameCount, nodeCount, stackCount] = reader.fill(
		new Uint32Array(5),
	);
	const before = reader.bigint();
	const after = reader.bigint();
	const toWeight = /** @type {(value: bigint) => Weight} */ (
		before + after > Number.MAX_SAFE_INTEGER ? BigInt : Number
	);
	const zero = toWeight(0n);

	const names = new Names(reader.text(), reader.fill(new Int32Array(nameCount)));
	const palette = reader.text().split("\n");
	const colors = reader.fill(new Int32Array(nameCount));
	const keepsColor = reader.fill(new Uint8Array(nameCount));
	const { leaf, ...shape } = readShape(reader, nodeCount, stackCount);
	const stacks = { leaf, weight: newColumns(stackCount, zero) };
	/** @type {Profile["sides"]} */
	const sides = differential ? ["after", "before"] : ["after"];
	for (const side of sides) reader.fill(stacks.weight[side]);

	return {
		differential: differential > 0,
		sides,
		decimals,
		zero,
		whole: { before: toWeight(before), after: toWeight(after) },
		names,
		palette,
		colors,
		keepsColor,
		nodes: { ...shape, ...weighNodes(shape.parent, stacks, { sides, zero }) },
		stacks,
	};
}
