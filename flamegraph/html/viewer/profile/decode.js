// Unpacks the recording that the page holds. pack.h describes the bytes.

import { newColumns } from "../base/weight.js";
import { readSamples } from "./decodesamples.js";
import { LabelKey } from "./labels.js";
import { Names } from "./names.js";
import { Reader } from "./reader.js";
/** @import { Units } from "../base/format.js" */
/** @import { Columns, Pair, Weight } from "../base/weight.js" */
/** @import { Samples } from "./samples.js" */

/**
 * The call tree, its nodes numbered depth first from the root, 0. Siblings may share a name.
 * @typedef {object} Shape
 * @property {Int32Array} name
 * @property {Int32Array} site
 * @property {Int32Array} parent
 * @property {Int32Array} depth  as recorded, before any reshaping; 0 for a label that heads stacks
 * @property {Int32Array} end  the first node past this one's subtree
 * @property {Int32Array} firstStack  the first stack that passes through it
 * @property {Int32Array} leaf  for each stack, the node where it ends
 */

/**
 * Where in the code a frame was. What the input does not tell is "" or 0.
 * @typedef {{name: number, module: string, file: string, line: number}} Site
 */

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {Units} units
 * @property {number} decimals  a weight counts units of 10^-decimals
 * @property {Weight} zero
 * @property {Pair} whole  what is 100%
 * @property {Columns} weight  of each stack
 * @property {Samples | null} samples  null for input with neither times nor labels
 */

/**
 * All that the file holds. What is looked at is a Profile made from it.
 * @typedef {object} Recording
 * @property {boolean} differential
 * @property {Names} names
 * @property {string[]} palette  CSS colours
 * @property {Int32Array} colors  for each name, its place in the palette
 * @property {Uint8Array} keepsColor  1 for each name that a diff does not recolour
 * @property {Site[]} sites
 * @property {Shape} shape
 * @property {LabelKey[]} labels
 * @property {Metric[]} metrics  the chosen one first
 */

/**
 * @param {Reader} reader
 * @param {number} count
 * @returns {Site[]}
 */
function readSites(reader, count) {
	const paths = reader.lines();
	const column = () => reader.fill(new Uint32Array(count));
	const [nameStep, module, file, line] = [column(), column(), column(), column()];
	let name = 0;

	return Array.from(nameStep, (step, site) => ({
		name: (name += step),
		module: paths[module[site]],
		file: paths[file[site]],
		line: line[site],
	}));
}

/**
 * Replays the stacks, each of which drops some frames of the one before and pushes new ones.
 * @param {Reader} reader
 * @param {Site[]} sites
 * @param {number} nodeCount
 * @param {number} stackCount
 * @returns {Shape}
 */
function readShape(reader, sites, nodeCount, stackCount) {
	const drops = reader.fill(new Int32Array(stackCount));
	const pushes = reader.fill(new Int32Array(stackCount));
	const site = new Int32Array(nodeCount);
	const parent = new Int32Array(nodeCount);
	const depth = new Int32Array(nodeCount);
	const end = new Int32Array(nodeCount).fill(nodeCount);
	const firstStack = new Int32Array(nodeCount);
	const leaf = new Int32Array(stackCount);

	for (let stack = 0, top = 0, next = 1; stack < stackCount; stack++) {
		for (let i = 0; i < drops[stack]; i++, top = parent[top]) end[top] = next;
		for (let i = 0; i < pushes[stack]; i++, top = next++) {
			site[next] = reader.number();
			parent[next] = top;
			depth[next] = depth[top] + 1;
			firstStack[next] = stack;
		}
		leaf[stack] = top;
	}
	const name = site.map((each) => sites[each].name);
	return { name, site, parent, depth, end, firstStack, leaf };
}

/**
 * @param {Reader} reader
 * @param {Names} names
 */
function readLabels(reader, names) {
	const setCount = reader.number();
	return reader
		.lines()
		.map(
			(key) =>
				new LabelKey(key, reader.lines(), reader.fill(new Int32Array(setCount)), names),
		);
}

/**
 * @param {Reader} reader
 * @returns {Units}
 */
function readUnits(reader) {
	const [countName, factor, ...steps] = reader.lines();
	const scale = steps.map((step) => {
		const [size, symbol] = step.split(/ (.*)/);
		return { size: Number(size), symbol };
	});
	return { countName, factor: Number(factor), scale, areNamed: reader.number() > 0 };
}

/**
 * @param {Reader} reader
 * @param {number} stackCount
 * @param {boolean} differential
 * @returns {Metric}
 */
function readMetric(reader, stackCount, differential) {
	const name = reader.text();
	const units = readUnits(reader);
	const decimals = reader.number();
	const before = reader.bigint();
	const after = reader.bigint();
	const toWeight = /** @type {(value: bigint) => Weight} */ (
		before + after > Number.MAX_SAFE_INTEGER ? BigInt : Number
	);
	const zero = toWeight(0n);
	const whole = { before: toWeight(before), after: toWeight(after) };
	const weight = newColumns(stackCount, zero);

	reader.fill(weight.after);
	if (differential) reader.fill(weight.before);
	return {
		name,
		units,
		decimals,
		zero,
		whole,
		weight,
		samples: readSamples(reader, weight.after, decimals),
	};
}

/**
 * @param {string} base64
 * @returns {Promise<Recording>}
 */
export async function decodeRecording(base64) {
	const reader = await Reader.inflate(base64);
	const [isPair, nameCount, siteCount, nodeCount, stackCount, metricCount] = reader.fill(
		new Uint32Array(6),
	);
	const differential = isPair > 0;
	const names = new Names(reader.lines(), reader.fill(new Int32Array(nameCount)));
	const palette = reader.lines();
	const colors = reader.fill(new Int32Array(nameCount));
	const keepsColor = reader.fill(new Uint8Array(nameCount));
	const sites = readSites(reader, siteCount);
	const shape = readShape(reader, sites, nodeCount, stackCount);
	const labels = readLabels(reader, names);
	const metrics = Array.from({ length: metricCount }, () =>
		readMetric(reader, stackCount, differential),
	);

	return { differential, names, palette, colors, keepsColor, sites, shape, labels, metrics };
}
