// Every choice of `perf script -F` folds rightly, or a message says which -F to use.
// This tries two dozen; with SWEEP=all it tries them all, and prints the counts.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cannotRecord, compile, foldText, record, run, script } from "./support.mjs";

const SAMPLED = ["-e", "cpu-clock:u", "-c", "2000000", "-d", "--sample-cpu", "-k", "monotonic"];
const TRACED = ["-e", "sched:sched_switch", "-k", "monotonic"];
const OPTIONAL = ["comm", "pid", "tid", "cpu", "misc", "tod", "time", "period", "event"];
const QUICK = 8;

const skip = cannotRecord(...SAMPLED, "-g");

if (!skip) compile("busy.c", "busy");

function choicesOf(columns) {
	const all = Array.from({ length: 2 ** columns.length }, (_, bits) => columns.filter((_, i) => (bits >> i) & 1));

	// An odd stride meets every column both ways.
	return process.env.SWEEP === "all" ? all : Array.from({ length: QUICK }, (_, i) => all[(i * 331 + 1) % all.length]);
}

function sweep(t, file, columns, scriptOptions = []) {
	const print = (fields) => run("perf", ["script", "-i", file, ...scriptOptions, "-F", [...fields, "ip", "sym"].join()]);
	const reference = script(file, [...scriptOptions, "-F", "comm,tid,time,period,event,ip,sym"]);
	const expected = {};
	const counts = { right: 0, advised: 0, unprintable: 0 };
	const wrong = [];

	for (const fields of choicesOf(columns)) {
		const options = [...(fields.includes("comm") ? [] : ["--no-comm"]), ...(fields.includes("period") ? [] : ["--samples"])];
		const text = print(fields);
		const { stdout, stderr } = run("collapse-perf", [], { input: Buffer.from(text.stdout, "latin1") });

		expected[options] ??= foldText(reference, options);
		if (text.status !== 0) counts.unprintable++;
		else if (stdout === expected[options] && !/skipped/.test(stderr)) counts.right++;
		else if (/perf script -F comm,/.test(stderr)) counts.advised++;
		else wrong.push(fields.join());
	}
	t.diagnostic(JSON.stringify({ ...counts, wrong: wrong.length }));
	assert.deepEqual(wrong, []);
	assert.ok(counts.right > 4 * (counts.advised + counts.unprintable));
	return reference;
}

test("samples with call chains, from threads with odd names", { skip }, (t) => {
	const file = record("chains.data", [...SAMPLED, "-g"], ["./busy", "spin", "aliases"]);
	const folded = foldText(sweep(t, file, [...OPTIONAL, "addr"], ["--no-inline"]));

	for (const comm of ["worker_7", "job_12345", "a_1.5:", "tmux:_server", "io_[002]", "pool_U", "31337"])
		assert.ok(folded.split("\n").some((row) => row.startsWith(`${comm};`)), comm);
});

test("samples without call chains", { skip }, (t) => {
	sweep(t, record("flat.data", SAMPLED, ["./busy", "spin", "aliases"]), OPTIONAL, ["--no-inline"]);
});

test("tracepoints", { skip: skip || cannotRecord(...TRACED) }, (t) => {
	const file = record("traced.data", [...TRACED, "-g"], ["./busy", "nap", "aliases"]);

	sweep(t, file, [...OPTIONAL.filter((column) => column !== "pid"), "trace"], ["--no-inline"]);
});
