// What goes wrong around a filter: the disk, the pipe, the writer, the threads.

import assert from "node:assert/strict";
import { test } from "node:test";
import { capture, folded, FORMATS, randomSamples } from "../support/captures.mjs";
import { seeded } from "../support/random.mjs";
import { bash, folderWith, memoryIsNotOurs, stdoutOf } from "../support/shell.mjs";

const samples = randomSamples(seeded(1), 20_000);
const FILTERS = [
	...Object.entries(FORMATS).map(([format, { command }]) => [format, command]),
	["folded", "flamegraph --minwidth 0"],
	["folded", "flamegraph --html"],
	["folded", "difffolded in"],
];

for (const [format, command] of FILTERS) {
	const setUp = (t) => ({ cwd: folderWith(t, { in: capture(format, samples) }) });

	test(`${command} (${format}): a full disk or a closed stdout is exit 1`, (t) => {
		const options = setUp(t);

		for (const output of [">/dev/full", ">&-"]) {
			const { status, stderr } = bash(`${command} in ${output}`, options);

			assert.equal(status, 1);
			assert.match(stderr, /cannot write/);
		}
	});

	test(`${command} (${format}): a reader that leaves ends it quietly`, (t) => {
		const options = setUp(t);

		for (const signals of ["", "trap '' PIPE;"]) {
			const { stdout, stderr } = bash(
				`${signals} ${command} in | head -c 1 >/dev/null; echo \${PIPESTATUS[0]}`,
				options,
			);

			assert.deepEqual([stdout, stderr], ["141\n", ""]);
		}
	});

	test(`${command} (${format}): a file that cannot be read is exit 1`, (t) => {
		const options = setUp(t);

		for (const [path, cause] of [
			["absent", /cannot open absent \(No such file/],
			[folderWith(t, {}), /the folder .* holds no files/],
			["/proc/self/mem", /cannot read .* \(Input\/output error/],
		]) {
			const { status, stderr } = bash(`${command} ${path}`, options);

			assert.equal(status, 1);
			assert.match(stderr, cause);
		}
	});
}

test("a slow writer changes nothing, even when it splits the gzip signature", (t) => {
	const cwd = folderWith(t, { in: capture("perf", samples) });
	const trickle = "{ head -c 1; sleep 0.2; head -c 70000; sleep 0.2; cat; }";

	for (const file of ["in", "in.gz"])
		assert.ok(
			stdoutOf(`gzip -kf in; ${trickle} <${file} | collapse-perf`, { cwd }) === folded(samples),
		);
});

test("threads that cannot start are done without", { skip: memoryIsNotOurs }, (t) => {
	const cwd = folderWith(t, { in: capture("perf", samples) });

	// Each thread asks for a stack of `ulimit -s`, which cannot fit under `ulimit -v`.
	assert.ok(
		stdoutOf("ulimit -s 2000000 -v 1000000 && collapse-perf --threads 7 in", { cwd }) ===
			folded(samples),
	);
});

test("stdin is read from where it stands", (t) => {
	const cwd = folderWith(t, { in: `first 1\n${capture("folded", samples)}` });

	assert.ok(stdoutOf("{ read -r; collapse-generic; } <in", { cwd }) === folded(samples));
});
