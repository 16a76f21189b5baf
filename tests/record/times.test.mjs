// The modes that measure time, under every tracer that serves them, on workloads whose truth is known.

import assert from "node:assert/strict";
import fs from "node:fs";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import {
	Profile, background, folder, framed, needs, plain, profile, record, startOnTerminal, suitedTo,
	throwing, until, untilAsleep, withLibstdcxx,
} from "./harness.mjs";

const ONE_CPU = /^Cpus_allowed_list:\t(\d+)/m.exec(fs.readFileSync("/proc/self/status", "utf8"))[1];
const isSyscall = (frame) => /do_syscall_64|el0_svc/.test(frame);

for (const backend of ["builtin", "perf", "bpftrace"]) {
	const check = (name, body) => test(`${backend}: ${name}`, needs[backend], body);
	const recording = (mode, ...words) => profile("--backend", backend, "--mode", mode, ...words);
	const program = () => suitedTo(backend);

	check("cpu finds the 70/20/10 split, in samples", async () => {
		const stacks = await recording("cpu", "-F", "999", program(), "cpu");

		stacks.expectCpuSplit();
		stacks.expectNear(stacks.weight(), 999, 300);
	});

	check("cpu names the frames of a short-lived thread, child and exec", async () => {
		const stacks = await recording("cpu", "sh", "-c", `${framed()} family; true`);

		for (const name of ["in_thread", "in_child", "after_exec"])
			stacks.expectNear(stacks.weight(name, "burn"), 50, 25);
		assert.doesNotMatch(stacks.text, /record-launcher/);
	});

	check("cpu follows the children that a process already has", async (t) => {
		const parent = background(t, "sh", "-c", `${framed()} forever & echo started; wait`);

		await until(() => parent.seen.stdout, "the child runs");
		const stacks = await recording("cpu", "-p", parent.pid, "-d", "1");
		assert.ok(stacks.weight("framed", "forever", "burn") > 10, stacks.text);
	});

	check("cpu with -a sees a process that it was not told of", async (t) => {
		background(t, framed(), "forever");
		const stacks = await recording("cpu", "-a", "-d", "1", "-F", "499");
		assert.ok(stacks.weight("framed", "forever", "burn") > 10);
	});

	check("offcpu weighs sleeps by their callers, under the kernel's frames", async () => {
		const stacks = await recording("offcpu", program(), "sleeps");

		stacks.expectTime("long_nap");
		stacks.expectTime("short_nap");
		assert.ok(stacks.where((frames) => frames.some(isSyscall)) > 850_000, stacks.text);
		// The function that called nanosleep is there, or record says why not.
		if (backend !== "bpftrace") assert.ok(stacks.weight("long_nap", "pause_for") > 590_000);
		else assert.match(stacks.stderr, /hides the function that blocked/);
	});

	check("offcpu tells preemption from blocking; --user leaves out the kernel", async () => {
		const stacks = await recording("offcpu", "--user", "taskset", "-c", ONE_CPU, framed(), "rivals");

		assert.ok(stacks.weight("twenty", "[preempted]") > 50_000, stacks.text);
		assert.equal(stacks.weight("twenty", "burn"), stacks.weight("twenty", "burn", "[preempted]"));
		assert.doesNotMatch(stacks.text, /schedule/);
	});

	check("offcpu with --kernel leaves out user frames", async () => {
		const stacks = await recording("offcpu", "--kernel", program(), "sleeps");

		assert.ok(stacks.weight("do_nanosleep") > 850_000, stacks.text);
		assert.doesNotMatch(stacks.text, /long_nap|main/);
	});

	check("offcpu shows threads that were blocked all along, down to main", async (t) => {
		const stuck = background(t, program(), "deadlock");

		await untilAsleep(stuck.pid, 2);
		const stacks = await recording("offcpu", "-p", stuck.pid, "-d", "2");
		stacks.expectNear(stacks.weight("stuck_thread", "wait_for_lock"), 2e6, 2e5);
		stacks.expectNear(stacks.weight("main", "deadlock", "wait_for_thread"), 2e6, 2e5);
		assert.match(stacks.text, /wait_for_lock;.*futex_wait/);
	});

	check("offcpu gives such a thread the same frames as one that it saw block", async (t) => {
		const stuck = background(t, framed(), "deadlock");
		const waiter = ({ stacks }) => stacks.findLast(({ frames, weight }) => frames.includes("stuck_thread") && weight > 2e5).frames;

		await untilAsleep(stuck.pid, 2);
		const seen = waiter(await recording("offcpu", "--user", "-d", "1", framed(), "deadlock"));
		const found = waiter(await recording("offcpu", "--user", "-d", "0.5", "-p", stuck.pid));
		if (backend !== "bpftrace") assert.deepEqual(found, seen);
		else assert.deepEqual(found.filter((frame) => seen.includes(frame)), seen);
	});

	check("offcpu closes the waits that are still open at the end", async () => {
		const stacks = await recording("offcpu", "-d", "2", framed(), "deadlock");

		stacks.expectNear(stacks.weight("stuck_thread"), 2e6, 2e5);
		stacks.expectNear(stacks.weight(), 4e6, 4e5);
	});

	check("offcpu counts a wait that began earlier once, up to its end", async (t) => {
		const target = background(t, program(), "gated", "sleeps");
		const output = join(folder(), "out");

		await untilAsleep(target.pid, 1);
		const session = startOnTerminal(`record --backend ${backend} --mode offcpu -p ${target.pid} -o ${output}`);
		await until(() => /: 0\.[5-9] s|: [1-9]\.\d s/.test(session.seen.stdout), "it has recorded a while");
		target.child.stdin.write("\n");
		const shown = (await session.done).stdout;
		const stacks = Object.assign(new Profile(fs.readFileSync(output, "utf8")), await target.done);
		const elapsed = 1e6 * /over (\S+) s/.exec(shown)[1];

		stacks.expectTime("long_nap");
		assert.ok(stacks.weight("wait_at_gate") >= 450_000, stacks.text);
		stacks.expectNear(stacks.weight(), elapsed, 50_000 + elapsed / 10);
	});

	check("hotcold has both times in microseconds, and marks the cold frames", async () => {
		const stacks = await recording("hotcold", program(), "mixed");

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
		const stacks = await profile("--backend", backend, "--mode", "latency", "--function", "framed:wait_for_lock", "-d", "1", framed(), "deadlock");

		stacks.expectNear(stacks.weight("stuck_thread", "wait_for_lock"), 1e6, 2e5);
	});
}

test("latency takes a C program that merely has libstdc++ loaded", needs.builtin, async () => {
	for (const name of [`${withLibstdcxx()}:serve`, "libc:clock_nanosleep"])
		assert.match((await profile("--mode", "latency", "--function", name, withLibstdcxx(), "spikes")).stderr, /41 calls/);
});

test("latency refuses a process that throws, unless forced", needs.builtin, async (t) => {
	const target = background(t, throwing(), "100000");

	await untilAsleep(target.pid, 1);
	for (const name of ["throwing:shop::refuse", "libc:usleep"]) {
		const { status, stderr } = await record("--mode", "latency", "--function", name, "-p", target.pid);
		assert.equal(status, 1);
		assert.match(stderr, /may throw an exception.*\n.*--force/);
	}
	const stacks = await profile("--mode", "latency", "--function", "libc:usleep", "--force", "-p", target.pid, "-d", "0.5");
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
