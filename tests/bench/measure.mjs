// Times shell commands, which see their input as "$IN".

import { spawnSync } from "node:child_process";

const RUNS = Number(process.env.BENCH_RUNS ?? 5);

/** The seconds and the peak memory, in MB, of one run. For a pipeline, of its largest process. */
export function measure(command, { input, repeats = 1, output = "/dev/null" }) {
	const script = `set -eo pipefail; start=$EPOCHREALTIME
		for ((i = 0; i < ${repeats}; i++)); do { ${command}; } >"$OUT" 2>/dev/null; done
		echo $start $EPOCHREALTIME`;
	const { status, stdout, stderr } = spawnSync("/usr/bin/time", ["-f", "%M", "bash", "-c", script], {
		encoding: "utf8",
		env: { ...process.env, IN: input, OUT: output, LC_NUMERIC: "C" },
	});
	const [start, end] = stdout.split(" ").map(Number);

	if (status !== 0) throw new Error(`'${command}' failed on ${input}`);
	return { seconds: (end - start) / repeats, megabytes: Number(stderr) / 1000 };
}

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Each command's medians. They take turns, so that a drifting machine slows all of them alike. */
export function inTurn(commands, settings) {
	const rounds = Array.from({ length: RUNS }, () =>
		commands.map((command) => measure(command, settings)),
	);

	return commands.map((_, i) => ({
		seconds: median(rounds.map((round) => round[i].seconds)),
		megabytes: median(rounds.map((round) => round[i].megabytes)),
	}));
}
