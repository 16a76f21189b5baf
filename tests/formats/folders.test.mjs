// Asking a folder of periods, or any input with a wall clock, by the time.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bash, folderWith } from "../support/shell.mjs";
import { pprofFile } from "./pprof-file.mjs";

const nanoseconds = (moment) => BigInt(Date.parse(moment)) * 1_000_000n;
const nameOf = (start) => `${new Date(start).toISOString().replace(/[-:]/g, "")}-60000ms.pb.gz`;

/** A minute with a sample in its first instant, named for it, and a wait from second 20 to 40. */
function minute(start) {
	const samples = [
		{ stack: [start], values: [1], labels: { timestamp_ns: nanoseconds(start) } },
		{ stack: ["wait"], values: [20], labels: { timestamp_ns: nanoseconds(start) + 20_000_000_000n, duration_ns: 20e9 } },
	];

	return [nameOf(start), pprofFile(samples, { types: ["wall/seconds"] })];
}

// In Berlin the clocks went back at 01:00 UTC on that day, and had jumped ahead on 29 March.
const STARTS = ["10-24T00:30", "10-24T21:59", "10-24T22:00", "10-25T00:30", "10-25T01:30", "10-25T01:31"].map(
	(start) => `2026-${start}Z`,
);

function archive(t) {
	const cwd = folderWith(t, Object.fromEntries(STARTS.map(minute)));
	const run = (command) => bash(command, { cwd, env: { TZ: "CET-1CEST,M3.5.0,M10.5.0/3" } });

	return { cwd, run, ask: (span) => run(`collapse-generic . --time '${span}'`) };
}

test("each way to name a span keeps its minutes, and none of the next", (t) => {
	const { ask } = archive(t);
	const spans = {
		"02:30,02:31": [4],
		"2026-10-24T02:30,02:31": [0],
		"2026-10-25T02:30+02:00,2026-10-25 02:31:00+02:00": [3],
		"00:30Z,00:31Z": [3],
		"23:59,00:01": [1, 2],
		"23:58,00:00": [1],
		"2026-10-25,02:00": [2],
		",2026-10-25": [0, 1],
		"02:31,": [5],
		"-2m,": [4, 5],
		"-2m,-60": [4],
		"+0,+1m": [0],
	};

	for (const [span, kept] of Object.entries(spans))
		assert.equal(ask(span).stdout, `${kept.map((i) => `${STARTS[i]} 1\n`).join("")}wait ${20 * kept.length}\n`, span);
});

test("a wait is cut at the span, whose place and gaps are told", (t) => {
	const { ask } = archive(t);

	assert.equal(ask("02:30:25.5,02:30:30").stdout, "wait 4.5\n");
	assert.match(ask("02:29,02:35").stderr, /from 2026-10-25 02:29:00 CET to 2026-10-25 02:35:00 CET\n.*only 120 of those 360 s/);
});

test("a span saved as pprof keeps its times, as they were cut", (t) => {
	const { run } = archive(t);
	const ask = (span) => run(`flamegraph . --time 02:30:30,02:32 --format pprof | collapse-generic --time ${span}`).stdout;

	assert.equal(ask("02:30,02:30:35"), "wait 5\n");
	assert.equal(ask("02:31,02:31:01"), `${STARTS[5]} 1\n`);
});

test("only the files in the span are opened, and no others are summed", (t) => {
	const { cwd, ask } = archive(t);

	writeFileSync(join(cwd, nameOf(STARTS[4])), "\x1f\x8b ruined", "latin1");
	writeFileSync(join(cwd, "notes.folded"), "a;b 7\n");
	assert.equal(ask("02:31,").stdout, `${STARTS[5]} 1\nwait 20\n`);
	assert.match(ask("02:31,").stderr, /left out .*notes.folded/);
	assert.equal(ask("02:30,").status, 1);
});

test("a span that cannot be had is refused with its cause", (t) => {
	const { ask, run } = archive(t);
	const refusals = [
		["12:00,12:05", 1, /nothing was recorded then: the periods run from 2026-10-24 02:30:00 CEST to .*gap/],
		["2026-03-29T02:30,", 1, /summer time skips/],
		["-1m,-2m", 1, /ends before it starts/],
		["2026-02-30T01:00,", 2, /is not a time/],
		["24:00,", 2, /is not a time/],
	];

	for (const [span, status, cause] of refusals) {
		assert.equal(ask(span).status, status, span);
		assert.match(ask(span).stderr, cause);
	}

	const perf = "printf 'a 1 %s: 1 cycles:\\n\\t1 f%s (x)\\n\\n' 5.000000 5 9.000000 9 | collapse-perf --time";

	assert.match(run(`${perf} 03:10,`).stderr, /no wall clock/);
	assert.equal(run(`${perf} -1s,`).stdout, "a;f9 1\n");
});

test("difffolded compares two spans of one folder", (t) => {
	const { stdout } = archive(t).run("difffolded . --before 23:59,00:01 --after 02:31,02:31:30");

	assert.equal(stdout, `${STARTS[1]} 1 0\n${STARTS[2]} 1 0\n${STARTS[5]} 0 1\nwait 40 10\n`);
});

test("JFR is asked by the clock too", () => {
	const ask = (span) => bash(`collapse-generic --time ${span} ${new URL("../cases/jfr/jdk-17/input.jfr.gz", import.meta.url).pathname}`, { env: { TZ: "UTC" } });
	const [, day, time] = /from (\S+) (\S+) UTC/.exec(ask("1,2").stderr);

	assert.equal(ask(`${time},`).stdout, ask(",").stdout);
	assert.notEqual(ask(`${day}T${time},`).stdout, "");
	assert.equal(ask(`,${day}T${time}`).stdout, "");
});

test("a JVM's dump is in local time, and formats share a wall clock", (t) => {
	const dump = '2026-10-24 02:30:10\nFull thread dump OpenJDK:\n\n"main" #1 prio=5 os_prio=0 nid=0x1 runnable\n\tat A.f(A.java:1)\n\nJNI global refs: 1\n';
	const later = pprofFile([{ stack: ["later"], labels: { timestamp_ns: nanoseconds("2026-10-24T00:40Z") } }]);
	const ask = (span) => bash(`collapse-generic dump later --time ${span}`, { cwd, env: { TZ: "CET-1CEST,M3.5.0,M10.5.0/3" } });
	const cwd = folderWith(t, { dump, later });

	for (const [span, kept] of [["02:30,02:31", "A.f"], ["-1m,", "later"], ["+0,+1", "A.f"], ["+1,", "later"]]) {
		assert.equal(ask(span).stdout, `${kept} 1\n`, span);
		assert.doesNotMatch(ask(span).stderr, /holds no sample/, span);
	}
});

test("in a difference, a span counts from the ends of each run", (t) => {
	const run = (start) => pprofFile(["warm", "work"].map((name, i) => ({ stack: [name], labels: { timestamp_ns: (start + 5 * i) * 1e9 } })));
	const cwd = folderWith(t, { 1: run(100), 2: run(200) });

	for (const span of ["+2,", "-1s,"]) assert.equal(bash(`difffolded --time ${span} . .`, { cwd }).stdout, "work 2 2\n");
});

test("source is judged by the age of the periods that are shown, not by the folder's", (t) => {
	const period = pprofFile([{ stack: [{ lines: [{ name: "f", file: "f.c", line: 1 }] }], values: [100] }]);
	const cwd = folderWith(t, { [nameOf("2020-01-01T00:00Z")]: period, "f.c": "edited since\n" });

	assert.match(bash("flamegraph . --annotate f", { cwd }).stdout, /f.c is newer than the profile/);
	assert.match(bash("touch -d 2019-01-01 f.c; flamegraph . --annotate f", { cwd }).stdout, /edited since/);
});
