// Times each tool beside a former release, samply, inferno and Perl, and then beside the tools of
// other profilers' formats, and prints Markdown tables.
// docs/performance.md has the method and the settings.
// An argument keeps only the rows whose names match it.

import { accessSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { stdoutOf } from "../support/shell.mjs";
import { BINARY_PROFILE_ROWS } from "./binary-profiles.mjs";
import { CPUPROFILE_ROWS } from "./cpuprofiles.mjs";
import { DAY_ROWS } from "./day.mjs";
import { recordings, restateRecording } from "./inputs.mjs";
import { inTurn, measure } from "./measure.mjs";
import { REDIS_HEAP_ROWS } from "./redis-heap.mjs";
import { ANNOTATE_ROW, pageRow, recordingRow, textRows } from "./rows.mjs";

const { BENCH_DIR, INFERNO_DIR, FLAMEGRAPH_DIR, RELEASE_DIR } = process.env;
const work = resolve(process.env.BENCH_WORK ?? "build/bench");
const wanted = new RegExp(process.argv[2] ?? "");

/** The columns, less the peers that are not at hand. A table has those that one of its rows has. */
const COLUMNS = [
	["ours", "flamekit"],
	["single", "on one thread"],
	["twice", "two of those at once"],
	RELEASE_DIR && ["release", "former release"],
	stdoutOf("command -v samply || true") && ["samply", "samply"],
	INFERNO_DIR && ["inferno", "inferno"],
	FLAMEGRAPH_DIR && ["perl", "Perl"],
].filter(Boolean);

function commandOf(row, who) {
	if (who === "twice") return row.single && `${row.single} >/dev/null & ${row.single}; wait`;
	return who === "release" ? `PATH="$RELEASE_DIR:$PATH"; ${row.ours}` : row[who];
}

/**
 * The digest and the total weight of the output in "$OUT". Of an SVG, only the boxes count: not the
 * script and its notes on them, or the figures in their titles, which may be rounded to a unit.
 */
const SUMMARY = `if [[ $(head -c 5 "$OUT") == '<?xml' ]]; then
		sed -n '/<g id="frames"/,$ { s|([^(]*)</title>||; s| data-omits="[^"]*"||; p }' "$OUT" | md5sum
		grep -ao -m1 '<title>all (.*' "$OUT" | head -n 1 |
			sed -E 's/,//g; s/.* data-count="([0-9]+).*/\\1/; s/^<title>all .([0-9]+).*/\\1/'
	elif [[ $(head -c 5 "$OUT") == '<!doc' ]]; then
		md5sum <"$OUT"
	else
		md5sum <"$OUT"
		awk '{ sum += $NF } END { if (NR) printf "%.0f", sum }' "$OUT"
	fi`;

function warmUp(row, who) {
	const output = join(work, "output");
	const result = measure(commandOf(row, who), { ...row, output });
	const [digest, weight] = stdoutOf(`${SUMMARY}; rm "$OUT"`, { env: { OUT: output } }).split("\n");

	return { ...result, digest, weight };
}

function compete(row) {
	const present = COLUMNS.map(([who]) => who).filter((who) => commandOf(row, who));
	const results = Object.fromEntries(present.map((who) => [who, warmUp(row, who)]));
	// One run of Perl will do, so its warm-up is its time.
	const rivals = ["floor", ...present.filter((who) => who !== "perl")];
	const timed = inTurn(rivals.map((who) => commandOf(row, who)), row);

	for (const [i, who] of rivals.entries()) results[who] = { ...results[who], ...timed[i] };
	return results;
}

function duration(seconds) {
	return seconds < 0.01 ? `${(seconds * 1000).toFixed(2)} ms` : `${seconds.toPrecision(3)} s`;
}

/** Ratios are theirs to ours, so that more is better for us. */
function cell(row, results, who) {
	const { ours, [who]: result } = results;

	if (!result) return "";

	// Two processes share nothing, so this is all that a second core gives just now.
	if (who === "twice") return `**${((2 * results.single.seconds) / result.seconds).toFixed(2)}×** the work`;

	const parts = [duration(result.seconds)];
	const ratio = (of, digits) => `${(result[of] / ours[of]).toFixed(digits)}×`;
	// On a small input, the peak is that of the shell around the command.
	const withMemory = !row.repeats;

	if (withMemory) parts.push(`${result.megabytes.toFixed(0)} MB`);
	if (who === "release") {
		parts.push(`**${ratio("seconds", 2)}** the time`);
		if (withMemory) parts.push(`${ratio("megabytes", 2)} the memory`);
		parts.push(result.digest === ours.digest ? "the same output" : "**other output**");
	} else if (who !== "ours") {
		parts.push(`**${ratio("seconds", who === "single" ? 2 : 1)}**`);
	}
	if (result.weight && result.weight !== ours.weight)
		parts.push(`total weight ${result.weight}, not ${ours.weight}`);
	return parts.join(", ");
}

const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

function timeTable(everyRow) {
	const rows = everyRow.filter((row) => wanted.test(row.name));
	const columns = COLUMNS.filter(([who]) => rows.some((row) => commandOf(row, who)));

	if (!rows.length) return;
	console.log();
	printRow(["work", ...columns.map(([, title]) => title), "floor"]);
	console.log(`${"|---".repeat(columns.length + 2)}|`);
	for (const row of rows) {
		const results = compete(row);
		const cells = columns.map(([who]) => cell(row, results, who));

		printRow([row.name, ...cells, duration(results.floor.seconds)]);
	}
}

async function timeTracerRows() {
	const recorded = !BENCH_DIR || wanted.test(".data") ? recordings(work) : [];
	const folder = BENCH_DIR ? resolve(BENCH_DIR) : join(work, "recorded");

	if (!BENCH_DIR) await restateRecording(join(work, "algebra.data"), folder);
	timeTable(await textRows(folder, work));
	timeTable([...recorded.map(recordingRow), ...recorded.map(pageRow)]);
}

/** Such a row has `prepare(work)`, which gives its input, and the commands of its `peers` by name. */
async function timeFormatRows(rows) {
	const figures = ({ seconds, megabytes }) => `${duration(seconds)}, ${megabytes.toFixed(0)} MB`;

	console.log("\n| work | flamekit | peer | its figures |\n|---|---|---|---|");
	for (const row of rows) {
		const settings = { input: await row.prepare(work) };
		const rivals = { ...row.peers, ...(RELEASE_DIR && row.isInRelease && { "former release": commandOf(row, "release") }) };
		const commands = [row.ours, ...Object.values(rivals)];

		const first = commands.map((command) => measure(command, settings));
		const [ours, ...peers] = row.runsOnce ? first : inTurn(commands, settings);

		for (const [i, name] of Object.keys(rivals).entries()) {
			const ratio = (of) => `${(peers[i][of] / ours[of]).toFixed(2)}×`;
			const theirs = `${figures(peers[i])}, **${ratio("seconds")}**, ${ratio("megabytes")} the memory`;

			printRow([row.name, figures(ours), name, theirs]);
		}
	}
}

// Or the PATH would lead to this build, and it would be compared with itself.
if (RELEASE_DIR) accessSync(join(RELEASE_DIR, "flamegraph"));
mkdirSync(join(work, "recorded"), { recursive: true });

const formatRows = [...BINARY_PROFILE_ROWS, ...DAY_ROWS, ...CPUPROFILE_ROWS, ...REDIS_HEAP_ROWS, ANNOTATE_ROW].filter(
	(row) => wanted.test(row.name),
);

// Asking for a format spares making the tracers' inputs.
if (!/cpuprofile|pprof|jfr|jemalloc|annotate/.test(wanted.source)) await timeTracerRows();
if (formatRows.length) await timeFormatRows(formatRows);
