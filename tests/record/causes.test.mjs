// Who ended a wait, what a slow call did, and who held the heap at its peak.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
	Profile, background, causes, folder, framed, needs, needsAll, plain, profile, profileOf, record, run, until, untilAsleep,
} from "./harness.mjs";

const check = (name, body) => test(name, needs.builtin, body);
const truthOf = ({ stderr }, name) => Number(new RegExp(`truth ${name} (\\d+)`).exec(stderr)[1]);
const foldKept = (capture) => execFileSync("collapse-generic", [capture], { encoding: "utf8", stdio: "pipe" });

/** Starts a copy of the workload under another name, in a folder where it holds a lock. */
async function holdLock(t) {
	const cwd = folder();

	fs.copyFileSync(causes(), join(cwd, "stranger"));
	const holder = background(t, "env", "-C", cwd, "./stranger", "holder");
	await until(() => holder.seen.stdout, "it has the lock");
	return cwd;
}

/** The wait under `frame` has to be as long as the workload says, with these frames on top. */
function expectWaker(stacks, frame, ...waker) {
	const truth = truthOf(stacks, frame);

	stacks.expectNear(stacks.weight(frame), truth, 20_000 + truth / 10);
	assert.ok(stacks.weight(frame, "--", ...waker.map((name) => `${name}_[w]`)) > 0.8 * stacks.where(
		(frames) => frames.includes(frame) && !frames.includes("[preempted]")), stacks.text);
}

check("offwake tops each wait with its waker: a process that exits at once, a timer, a peer", async (t) => {
	const cwd = await holdLock(t);
	const capture = join(cwd, "capture");

	fs.copyFileSync(plain(), join(cwd, "bystander"));
	background(t, join(cwd, "bystander"), "breed");
	const stacks = profileOf(await run(["record", "--mode", "offwake", "--keep", capture, causes(), "waiter"], { cwd }));

	expectWaker(stacks, "take_lock", "unlock_and_leave", "main", "stranger");
	assert.match(stacks.text, /;take_lock;.*;--;.*;unlock_and_leave_\[w\];.*;main_\[w\];.*;stranger_\[w\] \d+\n/);
	expectWaker(stacks, "nap", "[timer]");
	assert.match(stacks.text, /;nap;.*;--;.*hrtimer_wakeup_\[w\];.*;\[timer\]_\[w\] \d+\n/);
	expectWaker(stacks, "await_answer", "answer", "causes");
	assert.equal(foldKept(capture), stacks.text);
	assert.doesNotMatch(stacks.text, /bystander/);
	assert.ok(!fs.readFileSync(capture).includes("bystander"));
});

test("offwake finds the waker in a pid namespace", needsAll(needs.builtin, needs.namespaces), async (t) => {
	const cwd = await holdLock(t);
	const words = ["unshare", "--pid", "--fork", "--mount-proc", "record", "--mode", "offwake", causes(), "waiter"];
	const stacks = profileOf(await run(words, { cwd }));

	expectWaker(stacks, "take_lock", "[other namespace]");
	expectWaker(stacks, "await_answer", "answer");
});

check("offwake follows waits from before the start, and says which have not ended", async (t) => {
	const stuck = background(t, plain(), "deadlock");

	await untilAsleep(stuck.pid, 2);
	const stacks = await profile("--mode", "offwake", "-p", stuck.pid, "-d", "0.2");
	assert.ok(stacks.weight("wait_for_lock", "--", "[still waiting]_[w]") >= 200_000, stacks.text);
	assert.equal(stacks.weight("[still waiting]_[w]"), stacks.weight());
});

for (const [callGraph, program] of [["dwarf", plain], ["fp", framed]]) {
	check(`--slower-than with ${callGraph} puts the wait of a slow call on top of it`, async () => {
		const stacks = await profile("--slower-than", "0.5s", "--call-graph", callGraph, "--function", `${program()}:serve`, program(), "spikes");

		assert.equal(stacks.weight("main", "slow_request", "serve"), stacks.weight(), stacks.text);
		assert.ok(stacks.weight("do_nanosleep_[o]") >= 590_000, stacks.text);
	});
}

check("--slower-than splits the slow call's time, with nothing from the others", async () => {
	const capture = join(folder(), "capture");
	const stacks = await profile("--slower-than", "790ms", "--function", "causes:insert", "--keep", capture, causes(), "inserts");
	const [rehash, flush] = [truthOf(stacks, "rehash"), truthOf(stacks, "flush")];
	const [, maximum, unit] = /50 calls returned: .* maximum (\S+) (m?s); 1 slower/.exec(stacks.stderr) ?? assert.fail(stacks.stderr);

	// It burns 400 ms of CPU time, to which a virtual machine's host may add any delay.
	assert.ok(stacks.weight("rehash", "burn") > Math.max(320_000, 0.9 * stacks.weight("rehash")), stacks.text);
	stacks.expectNear(stacks.weight("rehash") + stacks.weight("rehash_[o]"), rehash, rehash / 10);
	stacks.expectNear(stacks.weight("flush_[o]"), flush, flush / 10);
	stacks.expectNear(stacks.weight(), maximum * (unit === "s" ? 1e6 : 1e3), stacks.weight() / 100);
	assert.equal(stacks.weight("main", "inserts", "insert"), stacks.weight());
	assert.doesNotMatch(stacks.text, /lookup|unknown/);
	assert.equal(foldKept(capture), stacks.text);
});

check("--slower-than blames no function for time that the clock missed", async () => {
	const stacks = await profile("--slower-than", "1ns", "-F", "1", "--function", "plain:transfer", plain(), "calls");

	assert.equal(stacks.where((frames) => frames.at(-1) === "transfer"), 0);
	assert.ok(stacks.weight("often", "transfer", "[not sampled]") > 0, stacks.text);
});

check("--slower-than does not count what follows a longjmp out of the function", async () => {
	const { stdout, stderr } = await record("--slower-than", "0.5s", "--function", "causes:attempt", causes(), "give-up");

	assert.equal(stdout, "", stderr);
	assert.match(stderr, /no samples/);
});

check("nor does plain latency", async () => {
	const { stdout, stderr } = await record("--mode", "latency", "--function", "causes:attempt", causes(), "give-up");

	assert.equal(stdout, "", stderr);
	assert.match(stderr, /no samples/);
});

check("peak has the bytes that were live at the peak, and says when", async () => {
	const capture = join(folder(), "capture");
	const stacks = await profile("--mode", "peak", "--keep", capture, causes(), "peak");
	const [, seconds] = /peaked at 23001000 bytes .*, (\S+) s into/.exec(stacks.stderr) ?? assert.fail(stacks.stderr);

	stacks.expect({ main: 23_001_000, load_table: 23_000_000, index_rows: 3_000_000, leak: 1000, churn: 0, child_hoards: 0 });
	assert.ok(seconds >= 0.3, seconds);
	assert.equal(foldKept(capture), stacks.text);
	assert.equal(new Profile(execFileSync("collapse-perf", ["--leaks", capture], { encoding: "utf8" })).weight("child_hoards"), 44_000_000);
});

test("the other back ends say that they lack these modes", async () => {
	for (const mode of ["offwake", "peak"])
		for (const backend of ["perf", "bpftrace", "stap"]) {
			const { status, stderr } = await record("--backend", backend, "--mode", mode, "true");

			assert.equal(status, 2);
			assert.match(stderr, new RegExp(`${backend} cannot serve --mode ${mode}`));
		}
});
