// How long record keeps its user waiting, and what a sample costs it: record-speed.mjs [SECONDS]
// RELEASE_DIR adds a former release to the first table.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stdoutOf } from "../support/shell.mjs";
import { inTurn } from "./measure.mjs";

const SECONDS = Number(process.argv[2] ?? 30);
const SOURCES = fileURLToPath(new URL("../..", import.meta.url));
const work = mkdtempSync(join(tmpdir(), "bench-record-"));
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function timeShortCommand() {
	const alone = "awk 'BEGIN { for (i = 0; i < 1e6; i++) sum += i }'";
	const ours = `record -o "$IN/a.html" -- ${alone}`;
	const release = process.env.RELEASE_DIR && { "former release": `"$RELEASE_DIR"/${ours}` };
	const commands = { "record -o a.html": ours, ...release, alone };
	const results = inTurn(Object.values(commands), { input: work });

	console.log("\n| a short command | time | ratio | memory |\n|---|---|---|---|");
	Object.keys(commands).forEach((name, i) => {
		const { seconds, megabytes } = results[i];

		printRow(name, `${(seconds * 1000).toFixed(0)} ms`, (seconds / results[0].seconds).toFixed(2), `${megabytes.toFixed(0)} MB`);
	});
}

/** The inner `time` is the target's part of the outer. */
const RECORD_BUILD = `export TIMEFORMAT='cpu %U %S' CCACHE_DISABLE=1 MAKEFLAGS=
	export BUILD_AGAIN='while make -s -B -j"$(nproc)" -C "$SOURCES" BUILD="$WORK"; do :; done'
	time record -F "$RATE" -o "$WORK/a.html" -- bash -c '
		time timeout "$LENGTH" sh -c "$BUILD_AGAIN" &>/dev/null
		echo clock $EPOCHREALTIME'
	echo clock $EPOCHREALTIME`;

function timeBuild(rate, seconds) {
	const env = { RECORD_BUILD, RATE: rate, LENGTH: seconds, SOURCES, WORK: work, LC_NUMERIC: "C", SHELL: "/bin/bash" };
	// Only a terminal is told how many samples there were.
	const text = stdoutOf('script --quiet --return --command "$RECORD_BUILD" /dev/null', { env });
	const growthOf = (label) => {
		const [inner, outer] = [...text.matchAll(new RegExp(`${label} ([\\d.]+) ?([\\d.]*)`, "g"))].map(([, a, b]) => Number(a) + Number(b));

		return outer - inner;
	};
	const [, samples, lost] = /(\d+) samples in .*lost (\w+)/.exec(text.replaceAll(",", ""));

	printRow(`${seconds} s at ${rate} Hz`, samples, lost, `${((growthOf("cpu") * 1e6) / samples).toFixed(1)} µs`, `${(growthOf("clock") * 1000).toFixed(0)} ms`);
}

process.on("exit", () => rmSync(work, { recursive: true }));
timeShortCommand();
console.log("\n| a build, with DWARF | samples | lost | record's CPU for each | from its end to the page |\n|---|---|---|---|---|");
timeBuild(499, SECONDS);
for (const rate of [5000, 10000, 20000]) timeBuild(rate, Math.ceil(SECONDS / 6));
