// No event is lost in a burst, or while the thread that empties the rings gets no CPU.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { background, freeze, needs, needsAll, plain, profile, readOrEmpty, record, recording, running, until } from "./harness.mjs";

const withPriority = needsAll(needs.builtin, needs.priority);
const atFullSpeed = needsAll(withPriority, { skip: Boolean(process.env.SANITIZED) && "a sanitizer holds up the drain" });

function expectWholeBurst(stacks, freed) {
	assert.equal(stacks.weight("main", "burst_kept", "wrap_malloc"), 2_400_000, stacks.stderr);
	assert.equal(stacks.weight(), 2_400_000 + freed);
}

/** The drain is the first thread that record starts with a raised priority. It starts the real-time ones. */
async function drainOf(pid) {
	const priorityOf = (tid) => Number(readOrEmpty(`/proc/${pid}/task/${tid}/stat`).split(" ")[17]);
	const byBirth = () => execFileSync("ls", ["-U", `/proc/${pid}/task`], { encoding: "utf8" }).trim().split("\n");

	await until(() => byBirth().some((tid) => priorityOf(tid) < 0), "a real-time thread runs");
	return byBirth().slice(1).find((tid) => priorityOf(tid) <= 0);
}

/** Records a workload while that thread stands still, as it does on a CPU that is stuck. */
async function profileWithoutDrain(t, mode, workload) {
	const target = await running(t, plain(), "gated", workload);
	const job = await recording("--mode", mode, "-p", target.pid);
	const freezer = background(t, freeze(), await drainOf(job.pid));

	await until(() => freezer.seen.stdout || freezer.child.exitCode !== null, "the thread is frozen");
	assert.equal(freezer.seen.stdout, "frozen\n");
	target.child.stdin.write("\n");
	await target.done;
	freezer.child.stdin.end();
	return job.done;
}

test("leaks loses nothing in a burst of 100,000 allocations", atFullSpeed, async () => {
	expectWholeBurst(await profile("--mode", "leaks", plain(), "burst"), 0);
});

test("memory loses nothing in such a burst, though the drain is stalled", atFullSpeed, async (t) => {
	expectWholeBurst(await profileWithoutDrain(t, "memory", "burst"), 800_000);
});

test("cpu loses nothing while the drain is stalled", withPriority, async (t) => {
	const stacks = await profileWithoutDrain(t, "cpu", "cpu");

	assert.doesNotMatch(stacks.stderr, /lost/);
	stacks.expectCpuSplit();
});

// perf has one thread for all CPUs, so a stall of that thread's CPU or of its disk costs events.
test("perf is set to keep up with such a burst, and what it still loses is counted", needsAll(needs.perf, needs.priority), async () => {
	const words = ["--backend", "perf", "--mode", "memory", plain(), "burst"];
	const stacks = await profile(...words);
	const lost = Number(/perf lost (\d+) events/.exec(stacks.stderr)?.[1] ?? 0);
	const seen = stacks.weight("burst_kept") / 48 + stacks.weight("burst_freed") / 16;

	assert.match((await record("--dry-run", ...words)).stdout, / --affinity=cpu /);
	if (!lost) expectWholeBurst(stacks, 800_000);
	assert.ok(seen > 50_000 && seen <= 100_000 && seen + lost >= 100_000, `${seen} seen: ${stacks.stderr}`);
});
