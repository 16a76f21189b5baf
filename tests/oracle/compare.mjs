// What is compared between each .pl name and the script that it replaces.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { bpftrace, generic, perf, stap } from "./captures.mjs";
import { Dice } from "./dice.mjs";
import { difffolded, flamegraph, recursive } from "./profiles.mjs";

/** @param {string} output */
const bytes = (output) => output;

/** @param {string} output */
const sortedRows = (output) => output.split("\n").sort().join("\n");

/** Title, place, size, colour and label of each box. @param {string} svg */
function boxes(svg) {
	const box =
		/<title>(.*?)<\/title><rect (x=".*?" y=".*?" width=".*?" height=".*?" fill=".*?")[^>]*>\s*<text[^>]*>(.*?)<\/text>/g;
	return [...svg.matchAll(box)]
		.map((match) => match.slice(1).join(" ").replaceAll("&quot;", '"'))
		.sort()
		.join("\n");
}

export const TOOLS = [
	{ name: "stackcollapse-perf.pl", generate: perf, view: bytes },
	{ name: "stackcollapse-bpftrace.pl", generate: bpftrace, view: bytes },
	{ name: "stackcollapse-stap.pl", generate: stap, view: bytes },
	{ name: "stackcollapse.pl", generate: generic, view: bytes },
	{ name: "stackcollapse-recursive.pl", generate: recursive, view: bytes },
	{ name: "difffolded.pl", generate: difffolded, view: sortedRows },
	{ name: "flamegraph.pl", generate: flamegraph, view: boxes },
];

/**
 * Writes the input of a seed into a folder. `outputOf` then runs a command on it.
 * @param {typeof TOOLS[number]} tool @param {number} seed @param {string} cwd
 */
export function trial({ name, generate, view }, seed, cwd) {
	const { args, inputs } = generate(new Dice(seed));
	const files = inputs.map((_, index) => `input${index}`);

	inputs.forEach((input, index) => writeFileSync(join(cwd, files[index]), input));
	return {
		description: `ORACLE_SEED=${seed}: ${name} ${args.join(" ")}\n${inputs.join("\n")}`,
		/** @param {string} program @param {string[]} words */
		outputOf: (program, ...words) =>
			view(execFileSync(program, [...words, ...args, ...files], { cwd, encoding: "latin1", stdio: "pipe" })),
	};
}

/** @param {string} output */
export const digestOf = (output) => createHash("sha256").update(output).digest("hex").slice(0, 10);

/** Line N of this file is the digest of Perl's output for seed N. @param {string} name */
export const digestFile = (name) => new URL(`digests/${name.replace(/\.pl$/, ".txt")}`, import.meta.url);
