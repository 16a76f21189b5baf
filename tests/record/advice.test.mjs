// Each test takes the advice from record's own words, follows it, and gets a better graph.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
	advised, background, bare, folder, framed, here, lineOn, needs, needsAll, pathOf, plain, profile, profileOf,
	record, run, scratch, stripped, succeeds, throwing, untilAsleep, withFake,
} from "./harness.mjs";

const both = needsAll(needs.perf, needs.bpftrace);

describe("advice", { concurrency: 2 }, () => {
	for (const [mode, workload, frames, first] of [
		["cpu", "after-exec", ["main", "after_exec", "burn"], ["--call-graph", "fp"]],
		["leaks", "leaks", ["main", "leaks", "leak_many"], ["--backend", "bpftrace"]],
	]) {
		test(`${mode}: code without frame pointers`, both, async () => {
			const words = ["--mode", mode, plain(), workload];
			const poor = await profile(...first, ...words);
			const better = await profile(...first, ...advised(poor, /has no frame pointers/), ...words);

			assert.equal(poor.weight(...frames), 0);
			assert.ok(better.weight(...frames) > 0, better.text);
			assert.doesNotMatch(better.stderr, /frame pointers/);
		});
	}

	test("the function that blocked", both, async () => {
		const words = ["--mode", "offcpu", framed(), "sleeps"];
		const poor = await profile("--backend", "bpftrace", ...words);

		assert.ok((await profile(...advised(poor, /hides the function/), ...words)).weight("long_nap", "pause_for") > 0);
	});

	test("an idle target", needs.perf, async (t) => {
		const { pid } = background(t, plain(), "deadlock");
		const words = ["-p", pid, "-d", "0.2"];

		await untilAsleep(pid, 2);
		assert.ok((await profile(...advised(await record(...words), /no samples/), ...words)).weight("wait_for_lock") > 0);
	});

	test("a probed function's caller", needs.perf, async () => {
		const words = ["--mode", "memory", framed(), "memory"];
		const poor = await profile("--call-graph", "fp", ...words);

		assert.equal(poor.weight("use_malloc"), 0);
		assert.equal((await profile(...advised(poor, /caller may be missing/), ...words)).weight("use_malloc"), 100000);
	});

	test("a wrapper's own lack of frame pointers is no reason for DWARF", needs.sampling, async () => {
		assert.doesNotMatch((await profile("--call-graph", "fp", "nice", framed(), "after-exec")).stderr, /dwarf/);
	});

	for (const backend of ["builtin", "perf", "bpftrace"]) {
		test(`${backend}: a stripped program is spoken of once`, needs[backend], async () => {
			const poor = await profile("--backend", backend, stripped(), "after-exec");

			assert.match(lineOn(poor, /is stripped/), /use a build with its symbols/);
			assert.equal(poor.weight("burn"), 0);
			assert.ok((await profile("--backend", backend, plain(), "after-exec")).weight("burn") > 0);
		});
	}

	test("no cure is an option that record lacks", needs.perf, async () => {
		const copy = join(folder(), "brief");

		fs.copyFileSync(plain(), copy);
		const gone = await profile("--backend", "perf", "sh", "-c", '"$0" after-exec; rm "$0"', copy);

		assert.match(lineOn(gone, /brief/), /is gone, end the recording earlier$/);
		fs.copyFileSync(plain(), copy);

		const rebuilt = await profile("--backend", "perf", "sh", "-c", '"$0" after-exec; cp "$1" "$0.new"; mv "$0.new" "$0"', copy, framed());

		assert.match(lineOn(rebuilt, /brief/), /has changed since the recording, so its frames have no names$/);
		assert.match(lineOn(await profile("-e", "page-faults,cs", plain(), "faults"), /dropped/), /samples\)$/);
	});

	test("a program with no malloc to probe", needs.perf, async () => {
		const poor = await record("--mode", "memory", bare(), "faults");

		assert.ok((await profile(...advised(poor, /no malloc/), bare(), "faults")).weight() >= 3000);
	});

	test("a function that may throw", both, async () => {
		const poor = await record("--mode", "latency", "--function", `${throwing()}:main`, throwing());

		assert.ok((await profile(...advised(poor, /^use /), "-F", "10000", throwing())).weight() > 0);
	});

	test("--slower-than is not blamed for a function that was never called", needs.bpftrace, async () => {
		const poor = await record("--slower-than", "1s", "--function", "framed:serve", framed(), "faults");

		assert.match(lineOn(poor, /no samples/), /was not called/);
	});

	test("a burst that perf lost", needs.sampling, async () => {
		const pidFile = join(folder(), "pid");
		const env = withFake("perf", `echo $$ >${pidFile}; exec ${pathOf("perf")} "$@"`);
		// While perf is stopped, 3,000 of the largest samples overfill its buffer.
		const stall = 'read perf <"$1"; kill -STOP $perf; "$0" faults; kill -CONT $perf; sleep 0.1';
		const recording = async (...words) =>
			profileOf(await run(["record", "--backend", "perf", "--mode", "faults", ...words, "sh", "-c", stall, plain(), pidFile], { env }));
		const poor = await recording("--call-graph", "dwarf,65528");
		const [, lost] = /^record: perf lost (\d+) events/m.exec(poor.stderr) ?? assert.fail(poor.stderr);

		assert.ok(poor.weight("touch_pages") < 3000, poor.text);
		poor.expectNear(poor.weight("touch_pages") + Number(lost), 3000, 500);
		assert.doesNotMatch(poor.stderr, /bpftrace/, "it cannot serve this mode");
		assert.ok((await recording(...advised(poor, /perf lost/))).weight("touch_pages") >= 3000);
	});

	test("leaks warns that a lost free shows as a leak", both, async () => {
		const stall = 'kill -STOP $PPID; "$0" burst; kill -CONT $PPID';
		const program = framed();
		const { stderr } = await run(["record", "--mode", "leaks", "sh", "-c", stall, program], {
			env: { ...process.env, LD_LIBRARY_PATH: scratch }, // So that the shell has the C library of the workload.
			tracers: true,
		});

		assert.match(stderr, /lost \d+ events.*a block whose free was lost shows as a leak.*--backend bpftrace/);
	});

	const withJava = { skip: !succeeds("javac", "-version") && "Java is not installed" };

	test("a JVM gets Java's flags, and not node's or DWARF", needsAll(needs.sampling, withJava), async () => {
		const cwd = folder();
		const recording = (...flags) => profile("--backend", "builtin", "java", "-cp", cwd, ...flags, "Shop", "work", "1500");

		execFileSync("javac", ["-d", cwd, join(here, "workloads/Shop.java")]);
		const poor = await recording();
		const better = await recording(...new Set(poor.stderr.match(/-XX:\S+/g)));

		fs.rmSync(`/tmp/perf-${/pid (\d+)/.exec(better.stderr)[1]}.map`);
		assert.doesNotMatch(poor.stderr, /node|dwarf|-fno-omit/);
		assert.doesNotMatch(poor.text, /Shop/);
		assert.match(better.text, /Shop\W+price/);
	});

	test("children too brief for the clock", both, async () => {
		const words = ["-F", "200", "sh", "-c", "for i in $(seq 500); do /bin/true; done"];
		const poor = await run(["record", ...words], { tracers: true });
		// On a busy machine, too few may be missed to speak of it.
		const cure = /CPU time/.test(poor.stderr) ? advised(poor, /CPU time/) : ["--backend", "bpftrace"];
		const better = await profile(...cure, ...words);

		assert.ok(better.weight("true") > 0, better.text);
	});

	const withGo = { skip: !succeeds("go", "version") && "Go is not installed" };

	test("a Go program's waits", needsAll(needs.perf, withGo), async () => {
		const cwd = folder();

		execFileSync("go", ["build", "-o", "waits", join(here, "workloads/waits.go")], { cwd });
		const { stderr } = await run(["record", "--mode", "offcpu", "./waits", "block.pprof"], { cwd });
		const [, command] = /goroutines wait unseen.*\n.*`(flamegraph [^`]*)`.*SetBlockProfileRate/.exec(stderr) ?? assert.fail(stderr);

		assert.doesNotMatch(stderr, /C library|dwarf|-fno-omit/);
		assert.match((await run(command.split(" "), { cwd })).stdout, /<title>main\.awaitReply \([\d.]+ m?s, /);
	});
});
