// What is being looked at: a call tree with one metric's weights, or two sets of them to compare.

import { largestChange, newColumns, pairAt } from "../base/weight.js";
import { weighBy } from "./functions.js";
/** @import { Format } from "../base/format.js" */
/** @import { Columns, Pair, Weight } from "../base/weight.js" */
/** @import { Chart } from "./chart.js" */
/** @import { Copies } from "./copies.js" */
/** @import { Recording, Shape } from "./decode.js" */
/** @import { Functions, Measure } from "./functions.js" */

/** @typedef {Shape & {self: Columns, total: Columns}} Nodes */
/** @typedef {{leaf: Int32Array, weight: Columns}} Stacks  in a chart, in time order */

/**
 * @typedef {object} Weighing
 * @property {Columns} weight  of each stack
 * @property {Weight} zero
 * @property {boolean} differential
 * @property {Format} format
 * @property {Pair} [whole]  what is 100%, if not the sum of the stacks
 * @property {Copies} [copies]  if its stacks are not the recording's own
 * @property {Chart} [chart]  if they are samples, in the order of time
 */

export class Profile {
	/** @type {Functions | undefined} */
	#functions;
	/** @type {Record<Measure, number> | undefined} */
	#strongest;

	/**
	 * @param {Recording} recording
	 * @param {Shape} shape
	 * @param {Weighing} weighing
	 */
	constructor(recording, shape, { weight, zero, differential, format, whole, copies, chart }) {
		this.recording = recording;
		this.names = recording.names;
		this.differential = differential;
		/** @type {("after" | "before")[]} the columns that hold more than zeros */
		this.sides = differential ? ["after", "before"] : ["after"];
		this.zero = zero;
		this.format = format;
		this.copies = copies;
		this.chart = chart;
		/** @type {Stacks} */
		this.stacks = { leaf: shape.leaf, weight };
		/** @type {Nodes} */
		this.nodes = { ...shape, ...this.#weighNodes(shape) };
		this.whole = whole ?? pairAt(this.nodes.total, 0);
	}

	get functions() {
		return (this.#functions ??= weighBy(this, this.nodes.name, this.names.count));
	}

	/** The changes that get the full colour. */
	get strongest() {
		/** @type {(measure: Measure) => number} */
		const largest = (measure) =>
			this.differential ? largestChange(this.nodes[measure], this.functions[measure]) : 0;
		return (this.#strongest ??= { self: largest("self"), total: largest("total") });
	}

	/**
	 * What stands for a stack in the URL: its number in the recording, and a copy's mark.
	 * @param {number} stack
	 */
	writeStack(stack) {
		const { copies } = this;
		return copies ? `${copies.stack[stack]}-${copies.mark[stack]}` : String(stack);
	}

	/** @param {string} text  anything at all: what names no stack here gives -1 */
	readStack(text) {
		const [stack, mark] = /^\d+(-\d+)?$/.test(text) ? text.split("-").map(Number) : [-1];
		const { copies } = this;

		if (!copies) return stack < this.stacks.leaf.length ? stack : -1;
		return copies.mark.findIndex((each, copy) => each === mark && copies.stack[copy] === stack);
	}

	/** @param {Shape} shape */
	#weighNodes({ parent, leaf }) {
		const weights = {
			self: newColumns(parent.length, this.zero),
			total: newColumns(parent.length, this.zero),
		};

		for (const side of this.sides) {
			const ofStack = this.stacks.weight[side];
			const [self, total] = [weights.self[side], weights.total[side]];
			for (let stack = 0; stack < leaf.length; stack++) self[leaf[stack]] += ofStack[stack];
			for (let node = parent.length - 1; node >= 0; node--) {
				total[node] += self[node];
				if (node > 0) total[parent[node]] += total[node];
			}
		}
		return weights;
	}
}
