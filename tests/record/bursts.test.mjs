// The sampler keeps up with a burst of events if it has a core to itself, so these run alone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { needs, needsAll, plain, profile } from "./harness.mjs";

for (const [mode, freed] of [["memory", 800_000], ["leaks", 0]]) {
	test(`${mode} loses nothing in a burst of 100,000 allocations`, needsAll(needs.perf, needs.priority), async () => {
		const stacks = await profile("--mode", mode, plain(), "burst");

		assert.equal(stacks.weight("main", "burst_kept", "wrap_malloc"), 2_400_000, stacks.stderr);
		assert.equal(stacks.weight(), 2_400_000 + freed);
	});
}
