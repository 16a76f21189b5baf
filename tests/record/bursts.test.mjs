// No event is lost in a burst, or while the thread that empties the rings gets no CPU.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { background, freeze, needs, needsAll, plain, profile, record, recording, running, until } from "./harness.mjs";

const withPriority = needsAll(needs.builtin, needs.priority);

function expectWholeBurst(stacks, freed) {
	assert.equal(stacks.weight("main", "burst_kept", "wrap_malloc"), 2_400_000, stacks.stderr);
	assert.equal(stacks.weight(), 2_400_000 + freed);
}

/** A process's threads are listed in the order of their birth, and record starts that one first. */
function drainOf(pid) {
	const threads = fs.opendirSync(`/proc/${pid}/task`), [, second] = [threads.readSync(), threads.readSync()];

	threads.closeSync();
	return second.name;
}

/** Records a workload while that thread stands still, as it does on a CPU that is stuck. */
async function profileWithoutDrain(t, mode, workload) {
	const target = await running(t, plain(), "gated", workload);
	const job = await recording("--mode", mode, "-p", target.pid);
	const freezer = background(t, freeze(), drainOf(job.pid));

	await until(() => freezer.seen.stdout, "the thread is frozen");
	target.child.stdin.write("\n");
	await target.done;
	freezer.child.stdin.end();
	return job.done;
}

test("leaks loses nothing in a burst of 100,000 allocations", withPriority, async () => {
	expectWholeBurst(await profile("--mode", "leaks", plain(), "burst"), 0);
});

test("memory loses nothing in such a burst, though the drain is stalled", withPriority, async (t) => {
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
