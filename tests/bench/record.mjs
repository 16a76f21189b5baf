// What recording costs its target and the machine, beside `perf record -g`: record.mjs [RUNS [WORK]]

import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const RUNS = Number(process.argv[2] ?? 5);
const cwd = fs.mkdtempSync(join(tmpdir(), "bench-record-"));
const PERF = "perf record -q --no-bpf-event -N -B -g -o perf.data";

/** Each kind of work has the commands to run it under. The first is what the others are held against. */
const CONTESTS = {
	busy: { alone: "", record: "record -o out.folded", "perf record -g": `${PERF} -e cpu-clock -F 499` },
	switches: {
		"perf record -g": `${PERF} -e context-switches -c 1 --switch-events`,
		"record --mode offcpu": "record --mode offcpu -o out.folded",
		alone: "",
	},
};

function measure(recorder, work) {
	const script = `TIMEFORMAT='all %U %S'; time ${recorder} ./work ${work}; grep ^wchar /proc/$$/io >&2`;
	const { status, stderr } = spawnSync("bash", ["-c", script], { cwd, encoding: "utf8", env: { ...process.env, LC_NUMERIC: "C" } });
	const numbers = (label) => new RegExp(`^${label} (.*)`, "m").exec(stderr)[1].split(" ").map(Number);

	if (status !== 0) throw new Error(stderr);
	const [seconds, own, switches] = numbers("work");
	const [user, system] = numbers("all");
	const lost = Number(/lost (\d+) events/.exec(stderr)?.[1] ?? 0);
	return { seconds, rate: switches / seconds, recorder: Math.max(user + system - own, 0), own, written: numbers("wchar:")[0], lost };
}

const median = (runs, key) => runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];

process.on("exit", () => fs.rmSync(cwd, { recursive: true }));
execFileSync("cc", ["-O2", "-g", "-pthread", fileURLToPath(new URL("recorded-work.c", import.meta.url)), "-o", "work"], { cwd });
console.log("| work | under | target's time | ratio | switches a second | recorder's CPU | of a busy core | written | lost, in all runs |");
console.log("|---|---|---|---|---|---|---|---|---|");
for (const [work, recorders] of Object.entries(CONTESTS).filter(([name]) => name === (process.argv[3] ?? name))) {
	// They take turns, so that a drifting machine slows all of them alike.
	const rounds = Array.from({ length: RUNS }, () => Object.values(recorders).map((recorder) => measure(recorder, work)));

	Object.keys(recorders).forEach((name, i) => {
		const runs = rounds.map((round) => ({ ...round[i], ratio: round[i].seconds / round[0].seconds }));
		const of = (key) => median(runs, key);
		const cells = [
			work, name, `${of("seconds").toFixed(2)} s`, of("ratio").toFixed(3), of("rate").toFixed(0),
			`${of("recorder").toFixed(3)} s`, `${((100 * of("recorder")) / of("own")).toFixed(1)}%`,
			`${(of("written") / 1000).toFixed(0)} KB`, runs.reduce((sum, run) => sum + run.lost, 0),
		];

		console.log(`| ${cells.join(" | ")} |`);
	});
}
