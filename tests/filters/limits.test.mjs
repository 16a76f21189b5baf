// Up to the limits in docs/limits.md everything works; past them comes a quick, clear refusal.

import assert from "node:assert/strict";
import { test } from "node:test";
import { capture, DIALECTS, folded, FORMATS, randomSamples } from "../support/captures.mjs";
import { seeded } from "../support/random.mjs";
import { bash, folderWith, memoryIsNotOurs as skip, stdoutOf } from "../support/shell.mjs";

const COMMANDS = [...new Set(Object.values(FORMATS).map(({ command }) => command))];
const READERS = [...COMMANDS, "flamegraph", "difffolded /dev/null -"];
const bounded = (command, kib = 1 << 20) => `(ulimit -v ${kib} -s 256; timeout 120 ${command})`;

function assertRefused({ status, stderr }, cause) {
	assert.equal(status, 1, stderr);
	assert.match(stderr, cause);
}

const stackOf = (depth) => ({
	frames: Array.from({ length: depth }, (_, i) => `f${i % 10}`),
	weight: 1,
});

const peakKiB = (feed, command, cwd) =>
	Number(stdoutOf(`${feed} | /usr/bin/time -f %M -o peak ${command} >/dev/null && cat peak`, { cwd }));

// Each thread's memory is rounded up to a huge page, and chance decides how the threads share the
// stacks, so runs differ by 2 to 4 MiB whatever the input's size.
const NOISE_KIB = 6 << 10;

// These two stream a record, and so keep the limits by themselves.
const STREAMED = ["bpftrace JSON", "memleak"].map((name) => [name, DIALECTS[name]]);

for (const [format, { command }] of [...Object.entries(FORMATS), ...STREAMED]) {
	test(`${format}: a line of 64 MiB`, { skip }, () => {
		const samples = [{ frames: ["app", "x".repeat(64 << 20)], weight: 1 }];

		assert.ok(stdoutOf(bounded(command), { input: capture(format, samples) }) === folded(samples));
	});

	test(`${format}: a stack of 1,000,000 frames, but no more`, { skip }, () => {
		const [deepest, deeper] = [[stackOf(1e6)], [stackOf(1e6 + 1)]];

		assert.ok(stdoutOf(bounded(command), { input: capture(format, deepest) }) === folded(deepest));
		assertRefused(bash(bounded(command), { input: capture(format, deeper) }), /1,000,000 frames/);
	});
}

for (const [format, { command, sample }] of Object.entries(FORMATS)) {
	if (format !== "folded")
		test(`${format}: an endless stack`, { skip }, () => {
			const lines = sample(stackOf(5), 0).split("\n");
			const env = { START: lines.slice(0, 2).join("\n"), FRAME: lines[2] };

			assertRefused(
				bash(`{ echo "$START"; yes "$FRAME"; } | ${bounded(command)}`, { env }),
				/stdin:\d+: .*limit/,
			);
		});

	test(`${format}: memory does not grow when the stacks come ten times over`, { skip }, (t) => {
		const cwd = folderWith(t, { in: capture(format, randomSamples(seeded(1), 250_000, 16)) });
		const peak = (times) => peakKiB(`cat ${"in ".repeat(times)}`, `${command} --threads 2`, cwd);
		const [once, tenTimes] = [peak(1), peak(10)];

		assert.ok(tenTimes <= once + NOISE_KIB, `${once} KiB, then ${tenTimes} KiB`);
	});
}

for (const reader of READERS) {
	test(`${reader}: an endless line, plain or gzipped`, { skip }, () => {
		for (const pack of ["cat", "gzip -1"])
			assertRefused(
				bash(`tr '\\0' x </dev/zero | ${pack} | ${bounded(reader)}`),
				/stdin:1: .*limit of 128 MiB/,
			);
	});
}

const MAP = `printf '{"type": "map", "data": {"@": {'`;

for (const [name, tool, script, cause] of [
	["JSON key", "collapse-bpftrace", `${MAP}; printf '"'; yes walk | tr -d '\\n'`, /128 MiB/],
	["JSON key of quotes", "collapse-bpftrace", `${MAP}; printf '"'; yes '\\"' | tr -d '\\n'`, /128 MiB/],
	["nest of JSON arrays", "collapse-bpftrace", `${MAP}; printf '"k": '; yes '['`, /100 levels/],
	["nest of JSON objects", "collapse-bpftrace", `${MAP}; yes '"k": {' | tr -d '\\n'`, /100 levels/],
	["leak", "collapse-generic", "echo ' 8 bytes in 1 allocations from stack'; yes '  walk'", /1,000,000 frames/],
])
	test(`${tool}: an endless ${name}`, { skip }, () => {
		assertRefused(bash(`{ ${script}; } 2>/dev/null | ${bounded(`${tool} --threads 2`)}`), cause);
	});

const ENTRY = "@[\n    main+1\n]: 2\n";
const BLOCK = "  main+0x1\n\t2\n";

for (const [tool, before, line, after, expected] of [
	["collapse-perf", "app 7 1.000000: 5 cycles:\n\t11 work (/app)\n", "Warning: out of order", "\t12 main (/app)\n\n", "app;main;work 5\n"],
	["collapse-bpftrace", ENTRY, "  812   bash  /etc/passwd", ENTRY, "main+1 4\n"],
	["collapse-bpftrace", "@[\n    work+1\n", "WARNING: map is full", "    main+1\n]: 2\n", "main+1;work+1 2\n"],
	["collapse-stap", "  work+0x1\n", "WARNING: Missing unwind data", BLOCK, "main;work 2\n"],
	["collapse-stap", BLOCK, "bash opened /etc/passwd", BLOCK, "main 4\n"],
	["collapse-generic", BLOCK, "12:00:01 served in 12", BLOCK, "main 4\n"],
	["collapse-generic", "a;b 1\n", "served a request", "a;b 1\n", "a;b 2\n"],
])
	test(`${tool}: a long run of '${line}' costs no memory`, { skip }, (t) => {
		const script = `{ printf %s "$BEFORE"; yes "$LINE" | head -n 150000; printf %s "$AFTER"; } |
			/usr/bin/time -f %M -o peak ${tool} --threads 2 && cat peak`;
		const env = { BEFORE: before, LINE: line.padEnd(1000), AFTER: after };
		const [, stacks, peak] = /^(.*\n)(\d+)\n$/s.exec(stdoutOf(script, { env, cwd: folderWith(t) }));

		assert.equal(stacks, expected);
		assert.ok(peak < 40_000, `${peak} KiB`);
	});

test("lines are numbered and counted across a run that is parsed as it comes", () => {
	const input = `${BLOCK}${"served a request\n".repeat(30_000)}${BLOCK}  lost+0x1\n\t-1\n`;

	for (const FLAMEKIT_CHUNK_SIZE of ["", "100"])
		assert.match(
			bash("collapse-stap --threads 3", { input, env: { FLAMEKIT_CHUNK_SIZE } }).stderr,
			/stdin:3: skipped 30000 lines not followed.*\n.*stdin:30005: skipped 2 lines of stacks with a neg/,
		);
});

test("a coloured capture is cut between its stacks like any other", { skip }, () => {
	const colour = (line) => `\x1b[32m${line}\x1b[0m`;
	const env = { BLOCK: `${colour(`main+0x1 [${"m".repeat(999)}]`)}\n${colour("\t1")}` };

	assert.equal(stdoutOf('yes "$BLOCK" | head -n 280000 | collapse-stap 2>&1', { env }), "main 140000\n");
});

test("running out of memory is a message and exit 1", { skip }, () => {
	for (const reader of ["collapse-generic", "flamegraph", "difffolded /dev/null -"])
		assertRefused(
			bash(`seq -f 'main;f%.0f 1' 1 1e9 | ${bounded(`${reader} --threads 2`, 100_000)}`),
			/out of memory/,
		);
});

test("an input past 4 GiB adds up exactly, and its lines are counted", { skip }, () => {
	const { stdout, stderr } = bash(
		`{ yes "main;$(printf %01000d 0) 3" | head -n 4400000; echo oops; } | difffolded /dev/null -`,
	);

	assert.equal(stdout, `main;${"0".repeat(1000)} 0 13200000\n`);
	assert.match(stderr, /stdin:4400001: skipped 1 line/);
});

test("a pattern that backtracks without end is stopped", () => {
	for (const option of ["--focus '(a+)+$'", "--rename '(a|aa)+$=x'"])
		assertRefused(
			bash(`timeout 60 collapse-generic ${option}`, { input: `main;${"a".repeat(200)}! 1\n` }),
			/gave up matching the pattern/,
		);
});

test("a pattern's work is capped over all names, but a long honest one is not stopped", () => {
	const names = (count, name) => Array.from({ length: count }, (_, i) => name(i));
	const costly = names(20_000, (i) => `${"a".repeat(15)}!${i} 1\n`).join("");
	const choices = names(300, (i) => `(?:f|g)n_${i}x`).join("|");

	for (const option of ["--focus '(a+)+$'", "--rename '(a+)+$=x'"])
		assertRefused(bash(`collapse-generic ${option}`, { input: costly }), /limit of 50,000,000 steps/);
	assert.equal(
		stdoutOf(`collapse-generic --focus '${choices}'`, {
			input: `${names(2000, (i) => `ffffgggg_${i}x 1\n`).join("")}fn_299x 3\n`,
		}),
		"fn_299x 3\n",
	);
});
