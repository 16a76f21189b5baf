// What holds for every collapser, on seeded random samples whose result is known.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
	capture,
	EVERY_SHAPE,
	folded,
	FORMATS,
	oddSamples,
	randomSamples,
} from "../support/captures.mjs";
import { seeded } from "../support/random.mjs";
import { bash, folderWith, stdoutOf } from "../support/shell.mjs";

const total = (text, column = -1) =>
	(text.match(/.+/g) ?? []).reduce((sum, line) => sum + BigInt(line.split(" ").at(column)), 0n);

/** The distinct results, with messages and status, of a command whose input is cut in many ways. */
function resultsOfCuts(command, cwd, sizes, threads) {
	const script = `for size in '' ${sizes}; do for threads in ${threads}; do
		FLAMEKIT_CHUNK_SIZE=$size ${command} --threads $threads in 2>&1; echo "exit $?"; printf '\\0'
	done; done`;

	return [...new Set(stdoutOf(script, { cwd }).split("\0").slice(0, -1))];
}

// Under ASan, the search for leaks is half of a tiny run. The damaged inputs keep it.
const withoutLeakSearch = (command) => `LSAN_OPTIONS=detect_leaks=0 ${command}`;

/** Loses some lines, repeats some and cuts some short. */
function damaged(random, text) {
	const harm = (line) => [[], [line, line], [line.slice(0, random(line.length + 1))]][random(3)];

	return text
		.split("\n")
		.flatMap((line) => (random(7) ? [line] : harm(line)))
		.join("\n");
}

for (const [shape, { command }] of Object.entries(EVERY_SHAPE)) {
	test(`${shape}: the same bytes at 1, 2 and 7 threads, with cuts everywhere`, (t) => {
		const samples = oddSamples(shape, seeded(1), 12, 3);
		const cwd = folderWith(t, { in: capture(shape, samples) });

		// Where it is cut depends on the size alone, so each size needs only one count of threads.
		for (const [threads, sizes] of [[1, "1 23 200"], [2, "{1..40..2} {41..400..14}"], [7, "{2..40..2} {48..400..14}"]])
			assert.deepEqual(resultsOfCuts(withoutLeakSearch(command), cwd, sizes, threads), [`${folded(samples)}exit 0\n`]);
	});

	test(`${shape}: damaged, it gives the same output and messages wherever it is cut`, (t) => {
		for (const random of [1, 2, 3].map(seeded)) {
			const cwd = folderWith(t, {
				in: damaged(random, capture(shape, oddSamples(shape, random, 60))),
			});

			assert.deepEqual(resultsOfCuts(command, cwd, "1 23 61 200 509", "2 7").slice(1), []);
		}
	});

	test(`${shape}: collapsed in parts and merged, it equals the whole`, (t) => {
		const samples = oddSamples(shape, seeded(4), 300, 2);
		const parts = [0, 100, 200].map((start) => {
			const input = capture(shape, samples.slice(start, start + 100));

			return [`host${start}.folded.gz`, gzipSync(stdoutOf(command, { input }))];
		});
		const cwd = folderWith(t, Object.fromEntries(parts));

		assert.equal(stdoutOf("collapse-generic host*.folded.gz 2>&1", { cwd }), folded(samples));
	});
}

for (const [format, { command }] of Object.entries(FORMATS)) {
	test(`${format}: megabytes fold whole from a file, a pipe and gzip, in any order`, (t) => {
		const samples = randomSamples(seeded(2), format === "folded" ? 80_000 : 30_000);
		const cwd = folderWith(t, {
			in: capture(format, samples),
			reversed: capture(format, [...samples].reverse()),
		});
		const expected = folded(samples);

		for (const line of [
			`${command} --threads 1 in`,
			`${command} --threads 2 <in`,
			`${command} --threads 7 reversed`,
			`cat in | ${command} --threads 7`,
			`gzip -1 <in | ${command} --threads 2`,
		])
			assert.ok(stdoutOf(line, { cwd }) === expected, line);
	});

	test(`${format}: weight in is weight out plus weight reported as dropped`, () => {
		const samples = randomSamples(seeded(3), 300);
		const { stdout, stderr } = bash(`${command} --ignore walk --focus '^f' --max-depth 3`, {
			input: capture(format, samples),
		});
		const [, dropped] = stderr.match(/dropped a weight of (\d+)/);

		assert.equal(total(stdout) + BigInt(dropped), total(folded(samples)));
	});

	test(`${format}: counts past 2^53 are exact, and past 2^64 an error`, () => {
		const sample = (weight) => ({ frames: ["app", "f"], weight });
		const large = [sample(2n ** 62n), sample(2n ** 62n + 1n), sample(2n ** 63n - 2n)];
		const over = bash(command, { input: capture(format, [...large, sample(1)]) });

		assert.equal(
			stdoutOf(command, { input: capture(format, large) }),
			`app;f ${2n ** 64n - 1n}\n`,
		);
		assert.deepEqual([over.status, over.stdout], [1, ""]);
		assert.match(over.stderr, /overflow/);
	});
}

test("real perf text folds the same wherever it is cut", (t) => {
	for (const name of readdirSync("tests/cases/real-perf")) {
		const cwd = folderWith(t, {
			in: readFileSync(`tests/cases/real-perf/${name}/input`).subarray(0, 6000),
		});

		assert.equal(resultsOfCuts("collapse-perf --srcline", cwd, "29 101 173 331 997", 7).length, 1, name);
	}
});

test("the first skipped line is named whichever thread meets it", () => {
	const lines = Array.from({ length: 5000 }, (_, i) => (i % 777 === 776 ? "oops" : "a;b 1"));

	for (const threads of [1, 2, 7])
		assert.match(
			bash(`flamegraph --threads ${threads}`, {
				input: lines.join("\n"),
				env: { FLAMEKIT_CHUNK_SIZE: "50" },
			}).stderr,
			/stdin:777: skipped 6 lines/,
		);
});

test("difffolded keeps both totals, at any thread count", (t) => {
	const [before, after] = [4, 5].map((seed) => randomSamples(seeded(seed), 3000));
	const cwd = folderWith(t, { a: capture("folded", before), b: capture("folded", after) });
	const env = { FLAMEKIT_CHUNK_SIZE: "300" };
	const [one, ...others] = [1, 2, 7].map((threads) =>
		stdoutOf(`difffolded --threads ${threads} a b`, { cwd, env }),
	);

	assert.equal(total(one, -2), total(folded(before)));
	assert.equal(total(one), total(folded(after)));
	assert.deepEqual(others, [one, one]);
});
