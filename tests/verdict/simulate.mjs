// Makes up runs of a program whose truth is known, and has the real difffolded judge them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seeded } from "../support/random.mjs";

export const CULPRIT = "culprit";
const CULPRIT_SHARE = 0.08;

/** The draws that a simulation needs, all from one seed. */
export function dice(seed) {
	const random = seeded(seed);
	const uniform = () => (random(2 ** 32) + 0.5) / 2 ** 32;
	const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());

	function poisson(mean) {
		let count = 0;

		if (mean > 200) return Math.round(mean + Math.sqrt(mean) * normal());
		for (let time = -Math.log(uniform()); time < mean; time -= Math.log(uniform())) count++;
		return count;
	}
	return { random, uniform, normal, poisson };
}

/** A random call tree whose shares fall off as 1, 1/2, 1/3..., and a culprit of 8% somewhere in it. */
function program(functions, { random }) {
	const stacks = [];

	for (let i = 0; i < functions; i++) {
		const caller = i < 3 ? "bench;main" : stacks[random(i)].path;

		stacks.push({ path: `${caller};f${i}`, share: 1 / (1 + ((i * 7919 + 5) % functions)) });
	}
	const sum = stacks.reduce((total, { share }) => total + share, 0);

	for (const stack of stacks) stack.share *= (1 - CULPRIT_SHARE) / sum;
	return [...stacks, { path: `${stacks[random(functions)].path};${CULPRIT}`, share: CULPRIT_SHARE }];
}

/**
 * The noise is log-normal: `common` moves a whole run, `own` each function by itself, and `wild` every
 * tenth function. Samples then fall at random, and `weigh` turns their number into what is written.
 */
function run(stacks, slowdown, model, draw) {
	const { samples, common, own, wild = own, weigh = (count) => count } = model;
	const speed = Math.exp(common * draw.normal());

	return stacks
		.map(({ path, share }, i) => {
			const noise = Math.exp((i % 10 === 3 ? wild : own) * draw.normal());
			const factor = path.endsWith(CULPRIT) ? slowdown : 1;
			const count = draw.poisson(samples * share * speed * noise * factor);

			return count ? `${path} ${weigh(count, draw)}\n` : "";
		})
		.join("");
}

/** The JSON report on the folders before and after, once its exit status has been checked. */
export function judge(folder, options = []) {
	const { status, stdout, stderr } = spawnSync(
		"difffolded",
		["--report", "json", "--fail-above", "2", ...options, "before", "after"],
		{ cwd: folder, encoding: "utf8" },
	);

	if (status === 1 && /runs so unlike/.test(stderr)) return { undecided: true, changes: [], whole: {}, left_out: [] };
	assert.ok(stdout, stderr);
	const report = JSON.parse(stdout);

	assert.equal(status, report.fails ? 3 : Number(report.undecided));
	return report;
}

/** How many reports list any change, name this function first as grown, exit 3, and give no verdict. */
export function tally(reports, culprit) {
	const count = (holds) => reports.filter(holds).length;

	return {
		alarms: count(({ changes, whole }) => changes.length || whole.changed),
		first: count(({ changes: [first] }) => first?.function === culprit && first.change > 0),
		failed: count(({ fails }) => fails),
		undecided: count(({ undecided }) => undecided),
	};
}

/** The tally of so many comparisons, each of a new program, in which the culprit slows by a factor.
 * With `crash`, one run after does only that part of its work. */
export function simulate(folder, model, slowdown, comparisons) {
	const { functions = 200, runs = [5, 5], options, seed = 1, crash = 1 } = model;
	const draw = dice(seed);
	const reports = Array.from({ length: comparisons }, () => {
		const stacks = program(functions, draw);

		["before", "after"].forEach((name, side) => {
			rmSync(join(folder, name), { recursive: true, force: true });
			mkdirSync(join(folder, name));
			for (let i = 0; i < runs[side]; i++) {
				const samples = model.samples * (side && i === 2 ? crash : 1);

				writeFileSync(join(folder, name, `${i}`), run(stacks, side ? slowdown : 1, { ...model, samples }, draw));
			}
		});
		return judge(folder, options);
	});

	return tally(reports, CULPRIT);
}

const inNanoseconds = (count) => count * 1001001;
const inCycles = (count, { normal }) => Math.round(3e6 * (count + 0.1 * Math.sqrt(count) * normal()));

/** Each has 5% noise or more. */
export const MODELS = {
	"5% on each function": { samples: 5000, common: 0, own: 0.05 },
	"5% on the whole run": { samples: 5000, common: 0.05, own: 0 },
	"5% on both": { samples: 5000, common: 0.05, own: 0.05 },
	"5% on both, with -n": { samples: 5000, common: 0.05, own: 0.05, options: ["-n"] },
	"5% on both, a million samples": { samples: 1e6, common: 0.05, own: 0.05 },
	"5% on both, 2,000 functions": { samples: 5000, common: 0.05, own: 0.05, functions: 2000 },
	"5% on both, in nanoseconds": { samples: 5000, common: 0.05, own: 0.05, weigh: inNanoseconds },
	"5% on both, in cycles": { samples: 5000, common: 0.05, own: 0.05, weigh: inCycles },
	"5%, and 40% on a tenth of the functions": { samples: 5000, common: 0, own: 0.05, wild: 0.4 },
	"10% on the whole run": { samples: 5000, common: 0.1, own: 0 },
	"5% on both, three runs a side": { samples: 5000, common: 0.05, own: 0.05, runs: [3, 3] },
	"5% on both, and a run cut short": { samples: 5000, common: 0.05, own: 0.05, crash: 0.5 },
	"5% on each function, 1,000 samples": { samples: 1000, common: 0, own: 0.05 },
};
