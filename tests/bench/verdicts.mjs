// How often difffolded's verdict is right: verdicts.mjs [simulated] [real]
// docs/comparing.md has the method and the results.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { MODELS, judge, simulate, tally } from "../verdict/simulate.mjs";

const SIMULATIONS = Number(process.env.SIMULATIONS ?? 1000);
const COMPARISONS = Number(process.env.COMPARISONS ?? 20);
const RUNS = 5;
const RECORD = ["-F", "9999", "--call-graph", "fp"];

const work = process.env.KEEP_IN ?? mkdtempSync(join(tmpdir(), "flamekit-"));
const run = (program, ...words) => execFileSync(program, words, { cwd: work, stdio: "pipe" });

function printRow(name, same, slower) {
	console.log(`| ${[name, same.alarms, same.failed, same.undecided, slower.first, slower.failed].join(" | ")} |`);
}

function printHeading(kind, count) {
	console.log(`\n| ${kind}, of ${count} | same: any change listed | same: exit 3 | same: no verdict | slower: named first | slower: exit 3 |`);
	console.log("|---|--:|--:|--:|--:|--:|");
}

function simulated() {
	printHeading("noise", SIMULATIONS);
	for (const [name, model] of Object.entries(MODELS))
		printRow(name, simulate(work, model, 1, SIMULATIONS), simulate(work, model, 1.5, SIMULATIONS));
}

/** Records a side as the recipe does: all its runs at once. */
function recordSide(folder, program) {
	run("record", ...RECORD, "--repeat", `${RUNS}`, "-o", folder, "--", `./${program}`);
}

function samplesIn(file) {
	const counts = readFileSync(file, "utf8").match(/\d+$/gm) ?? [];

	return counts.reduce((sum, count) => sum + Number(count), 0);
}

/** The mean samples of a side's runs, and their standard deviation as a share of that. */
function spreadOf(folder) {
	const totals = readdirSync(folder).map((name) => samplesIn(join(folder, name)));
	const mean = totals.reduce((sum, total) => sum + total) / RUNS;

	return { mean, spread: Math.hypot(...totals.map((total) => total / mean - 1)) / Math.sqrt(RUNS - 1) };
}

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

function real() {
	const source = fileURLToPath(new URL("steady-work.c", import.meta.url));
	const folders = { same: [], slower: [] };
	const loads = [];

	run("cc", "-O2", "-g", "-fno-omit-frame-pointer", source, "-o", "old");
	run("cp", "old", "same");
	run("cc", "-O2", "-g", "-fno-omit-frame-pointer", "-DSLOWER", source, "-o", "slower");
	for (let i = 0; i < COMPARISONS; i++) {
		for (const kind of Object.keys(folders)) {
			const folder = join(work, `${kind}-${i}`);

			mkdirSync(folder);
			recordSide(join(folder, "before"), "old");
			recordSide(join(folder, "after"), kind);
			folders[kind].push(folder);
			loads.push(loadavg()[0]);
		}
	}
	printHeading("options", COMPARISONS);
	for (const options of [[], ["-n"]]) {
		const count = (kind) => tally(folders[kind].map((folder) => judge(folder, options)), "checksum");

		printRow(options[0] ?? "none", count("same"), count("slower"));
	}
	const sides = folders.same.map((folder) => spreadOf(join(folder, "before")));

	console.log(
		`\nMedians: ${median(sides.map(({ mean }) => mean)).toFixed(0)} samples a run, which differ by`,
		`${(100 * median(sides.map(({ spread }) => spread))).toFixed(1)}%; load average ${median(loads).toFixed(1)}.`,
	);
}

try {
	if (process.argv.includes("simulated")) simulated();
	if (process.argv.includes("real")) real();
} finally {
	if (!process.env.KEEP_IN) rmSync(work, { recursive: true });
}
