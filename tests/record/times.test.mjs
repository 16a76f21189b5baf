// The modes that measure time, under every tracer that serves them, on workloads whose truth is known.

import assert from "node:assert/strict";
import fs from "node:fs";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
	background, folder, framed, needs, plain, profile, profileBusy, record, recording, running, suitedTo, throwing,
	timedProfile, untilAsleep, withLibstdcxx,
} from "./harness.mjs";

const ONE_CPU = /^Cpus_allowed_list:\t(\d+)/m.exec(fs.readFileSync("/proc/self/status", "utf8"))[1];
const isSyscall = (frame) => /do_syscall_64|el0_svc/.test(frame);

const WAIT = 400_000; // Microseconds.

/** Records a command until its two threads have been stuck for WAIT. */
async function profileDeadlock(...words) {
	const job = await recording(...words, framed(), "deadlock");

	await untilAsleep(execFileSync("pgrep", ["-P", String(job.pid), "-x", "framed"], { encoding: "utf8" }).trim(), 2);
	await sleep(WAIT / 1000);
	process.kill(job.pid, "SIGTERM");
	return job.done;
}

function expectOpenWait(stacks, ...names) {
	const weight = stacks.weight(...names);

	assert.ok(weight >= 0.9 * WAIT && weight <= stacks.microseconds + 60_000, `${stacks.microseconds} us:\n${stacks.text}`);
}

for (const backend of ["builtin", "perf", "bpftrace"]) {
	const check = (name, body) => test(`${backend}: ${name}`, needs[backend], body);
	const measuring = (mode, ...words) => profile("--backend", backend, "--mode", mode, ...words);
	const timing = (...words) => timedProfile("--backend", backend, "--mode", "offcpu", ...words);
	const program = () => suitedTo(backend);

	check("cpu finds the 70/20/10 split, in samples", async () => {
		const stacks = await measuring("cpu", "-F", "999", program(), "cpu");

		stacks.expectCpuSplit();
		stacks.expectNear(stacks.weight(), 999, 300);
	});

	check("cpu names the frames of a short-lived thread, child and exec", async () => {
		const stacks = await measuring("cpu", "sh", "-c", `${framed()} family; true`);

		for (const name of ["in_thread", "in_child", "after_exec"])
			stacks.expectNear(stacks.weight(name, "burn"), 50, 25);
		assert.doesNotMatch(stacks.text, /record-launcher/);
	});

	check("cpu follows the children that a process already has", async (t) => {
		const { pid } = await running(t, "sh", "-c", `${framed()} forever & wait`);
		const child = execFileSync("pgrep", ["-P", pid], { encoding: "utf8" }).trim();
		const stacks = await profileBusy(child, "--backend", backend, "-p", pid);

		assert.ok(stacks.weight("framed", "forever", "burn") > 10, stacks.text);
	});

	check("cpu with -a sees a process that it was not told of", async (t) => {
		const { pid } = await running(t, framed(), "forever");
		const stacks = await profileBusy(pid, "--backend", backend, "-a", "-F", "499");

		assert.ok(stacks.weight("framed", "forever", "burn") > 10);
	});

	check("offcpu weighs sleeps by their callers, under the kernel's frames", async () => {
		const stacks = await measuring("offcpu", program(), "sleeps");

		stacks.expectTime("long_nap");
		stacks.expectTime("short_nap");
		assert.ok(stacks.where((frames) => frames.some(isSyscall)) > 850_000, stacks.text);
		// The function that called nanosleep is there, or record says why not.
		if (backend !== "bpftrace") assert.ok(stacks.weight("long_nap", "pause_for") > 590_000);
		else assert.match(stacks.stderr, /hides the function that blocked/);
	});

	check("offcpu tells preemption from blocking; --user leaves out the kernel", async () => {
		const stacks = await measuring("offcpu", "--user", "taskset", "-c", ONE_CPU, framed(), "rivals");

		assert.ok(stacks.weight("twenty", "[preempted]") > 50_000, stacks.text);
		assert.equal(stacks.weight("twenty", "burn"), stacks.weight("twenty", "burn", "[preempted]"));
		assert.doesNotMatch(stacks.text, /schedule/);
	});

	check("offcpu with --kernel leaves out user frames", async () => {
		const stacks = await measuring("offcpu", "--kernel", program(), "sleeps");

		assert.ok(stacks.weight("do_nanosleep") > 850_000, stacks.text);
		assert.doesNotMatch(stacks.text, /long_nap|main/);
	});

	check("offcpu shows threads that were blocked all along, down to main", async (t) => {
		const stuck = background(t, program(), "deadlock");

		await untilAsleep(stuck.pid, 2);
		const stacks = await timing("-p", stuck.pid, "-d", "0.5");
		assert.ok(stacks.microseconds >= 5e5);
		stacks.expectAllAlong("stuck_thread", "wait_for_lock");
		stacks.expectAllAlong("main", "deadlock", "wait_for_thread");
		assert.match(stacks.text, /wait_for_lock;.*futex_wait/);
	});

	check("offcpu gives such a thread the same frames as one that it saw block", async (t) => {
		const stuck = background(t, framed(), "deadlock");
		const waiter = ({ stacks }) => stacks.filter(({ frames }) => frames.includes("stuck_thread")).sort((a, b) => b.weight - a.weight)[0].frames;

		await untilAsleep(stuck.pid, 2);
		const seen = waiter(await profileDeadlock("--backend", backend, "--mode", "offcpu", "--user"));
		const found = waiter(await measuring("offcpu", "--user", "-d", "0.1", "-p", stuck.pid));
		if (backend !== "bpftrace") assert.deepEqual(found, seen);
		else assert.deepEqual(found.filter((frame) => seen.includes(frame)), seen);
	});

	check("offcpu closes the waits that are still open at the end", async () => {
		const stacks = await profileDeadlock("--backend", backend, "--mode", "offcpu");

		expectOpenWait(stacks, "stuck_thread");
		assert.ok(stacks.weight() - stacks.weight("stuck_thread") >= 0.9 * WAIT, stacks.text);
	});

	check("offcpu counts a wait that began earlier once, up to its end", async (t) => {
		const target = await running(t, program(), "gated", "sleeps");

		await untilAsleep(target.pid, 1);
		const job = await recording("--backend", backend, "--mode", "offcpu", "-p", target.pid);
		await sleep(WAIT / 1000);
		target.child.stdin.write("\n");
		const stacks = Object.assign(await job.done, { stderr: (await target.done).stderr });

		stacks.expectTime("long_nap");
		assert.ok(stacks.weight("wait_at_gate") >= 0.9 * WAIT, stacks.text);
		assert.ok(stacks.weight() <= stacks.microseconds + 60_000, stacks.text);
	});

	check("hotcold has both times in microseconds, and marks the cold frames", async () => {
		const stacks = await measuring("hotcold", program(), "mixed");

		stacks.expectNear(stacks.weight("seventy"), 700_000, 105_000);
		stacks.expectTime("long_nap", "long_nap_[o]");
	});
}

for (const backend of ["builtin", "bpftrace"]) {
	const program = () => suitedTo(backend);

	test(`${backend}: latency sums the calls, and counts recursion once`, needs[backend], async () => {
		const stacks = await profile("--backend", backend, "--mode", "latency", "--function", `${program()}:descend`, program(), "recursive");

		stacks.expectTime("recursive");
		assert.match(stacks.text, /^\w+;.*;main;recursive;descend \d+\n$/);
	});

	test(`${backend}: latency tells the count, median and maximum, and draws only the slow calls`, needs[backend], async () => {
		const slowerThan = (time) => ["--backend", backend, "--slower-than", time, "--function", "framed:serve", framed(), "spikes"];
		const stacks = await profile(...slowerThan("0.5s"));
		const [, median, maximum] = /41 calls returned: median (\S+) ms, maximum (\S+) ms; 1 slower than 500 ms/.exec(stacks.stderr) ??
			assert.fail(stacks.stderr);

		assert.ok(median >= 2 && median < 100, median);
		stacks.expectTime("slow_request");
		stacks.expectNear(stacks.weight(), 1000 * maximum, 1000);
		assert.match((await record(...slowerThan("60 s"))).stderr, /41 calls .* 0 slower than .*\n.*no call was that slow/);
	});

	test(`${backend}: latency counts a call that never returns`, needs[backend], async () => {
		const stacks = await profileDeadlock("--backend", backend, "--mode", "latency", "--function", "framed:wait_for_lock");

		expectOpenWait(stacks, "stuck_thread", "wait_for_lock");
	});
}

test("latency takes a C program that merely has libstdc++ loaded", needs.builtin, async () => {
	for (const name of [`${withLibstdcxx()}:serve`, "libc:clock_nanosleep"])
		assert.match((await profile("--mode", "latency", "--function", name, withLibstdcxx(), "spikes")).stderr, /41 calls/);
});

test("latency refuses a process that throws, unless forced", needs.builtin, async (t) => {
	const target = await running(t, throwing(), "100000");

	for (const name of ["throwing:shop::refuse", "libc:usleep"]) {
		const { status, stderr } = await record("--mode", "latency", "--function", name, "-p", target.pid);
		assert.equal(status, 1);
		assert.match(stderr, /may throw an exception.*\n.*--force/);
	}
	const stacks = await profileBusy(target.pid, "--mode", "latency", "--function", "libc:usleep", "--force", "-p", target.pid);
	assert.ok(stacks.weight("main", "usleep") > 100_000, stacks.text);
	assert.equal(target.child.exitCode ?? target.child.signalCode, null);
});

test("latency refuses a program that is marked as Go's", needs.builtin, async () => {
	const marked = join(folder(), "marked");

	execFileSync("objcopy", ["--add-section", `.go.buildinfo=${framed()}`, framed(), marked]);
	const { status, stderr } = await record("--mode", "latency", "--function", "marked:descend", marked, "recursive");
	assert.equal(status, 1);
	assert.match(stderr, /is Go, which moves stacks/);
});

test("event samples a counter", needs.sampling, async () => {
	(await profile("--mode", "event", "-e", "task-clock", plain(), "cpu")).expectCpuSplit();
});

test("--call-graph fp follows frame pointers", needs.sampling, async () => {
	const stacks = await profile("--call-graph", "fp", framed(), "cpu");

	stacks.expectCpuSplit();
	assert.doesNotMatch(stacks.stderr, /frame pointers/);
});
