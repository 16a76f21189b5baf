// SystemTap cannot load its modules on most test machines. So its scripts are parsed here, and
// what they printed in a virtual machine (stap/*.out; docs/development.md) is played back to record.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
	ALLOCATED, folder, here, inFirstPidNamespace, plain, profileOf, record, run, succeeds, withFake,
} from "./harness.mjs";

const installed = { skip: !succeeds("stap", "--version") && "SystemTap is not installed" };
const playable = { skip: !inFirstPidNamespace && "record refuses SystemTap in a pid namespace" };

/** stap reads a kernel's configuration even to parse. An empty one serves. */
function emptyKernelTree() {
	const tree = folder();

	fs.mkdirSync(join(tree, "include/config"), { recursive: true });
	fs.writeFileSync(join(tree, "include/config/kernel.release"), "6.1.0\n");
	for (const name of [".config", "Module.symvers"]) fs.writeFileSync(join(tree, name), "");
	return tree;
}

// Under a sanitizer, the playback below writes the same scripts.
for (const mode of process.env.SANITIZED ? [] : ["cpu", "offcpu", "memory"]) {
	test(`the script for ${mode} parses, with its options`, installed, async () => {
		const plan = await record("--dry-run", "--backend", "stap", "--mode", mode, plain());
		const command = /^stap (.*) > capture (<<'SCRIPT'\n[^]*^SCRIPT)$/m.exec(plan.stdout);
		const parsed = await run(["sh", "-c", `stap -p1 -r ${emptyKernelTree()} ${command[1]} ${command[2]}`], { tracers: true });

		assert.equal(parsed.status, 0, parsed.stderr);
		assert.match(parsed.stdout, /signal:signal_generate/);
	});
}

/** Runs record with a stap that prints this text, and then runs this shell command. */
function playBack(mode, output, ending = "") {
	const file = join(folder(), "output");
	const fake = withFake("stap", `[ "$1" = --version ] || { cat ${file}; ${ending}\n}`);

	fs.writeFileSync(file, output);
	return run(["record", "--backend", "stap", "--mode", mode, plain(), "forever"], {
		env: { ...fake, SYSTEMTAP_RELEASE: "any" },
	});
}

const fixture = (mode) => fs.readFileSync(join(here, "stap", `${mode}.out`), "utf8");

test("cpu finds the 70/20/10 split", playable, async () => {
	profileOf(await playBack("cpu", fixture("cpu"))).expectCpuSplit();
});

test("offcpu weighs the sleeps, without the module's frames or a doubled one", playable, async () => {
	const stacks = profileOf(await playBack("offcpu", fixture("offcpu")));

	stacks.expectNear(stacks.weight("long_nap", "pause_for", "do_nanosleep"), 600_000, 60_000);
	stacks.expectNear(stacks.weight("short_nap", "pause_for", "do_nanosleep"), 300_000, 30_000);
	assert.doesNotMatch(stacks.text, /stap_|;(entry_\w+);\1;/);
});

test("offcpu tells preemption from blocking", playable, async () => {
	const stacks = profileOf(await playBack("offcpu", fixture("preempted")));

	stacks.expectNear(stacks.weight("twenty", "[preempted]"), 100_000, 10_000);
	assert.equal(stacks.weight("twenty"), stacks.weight("twenty", "[preempted]"));
});

test("memory counts each allocator's bytes exactly once", playable, async () => {
	profileOf(await playBack("memory", fixture("memory"))).expect(ALLOCATED);
});

test("output that stops short, and a full array, are reported", playable, async () => {
	const cut = await playBack("memory", fixture("memory").replace(/lost 0\n$/, ""));
	const full = await playBack("memory", fixture("memory").replace(/lost 0\n$/, "lost 512\n"));

	assert.equal(cut.status, 1);
	assert.match(cut.stderr, /output stops short/);
	assert.match(full.stderr, /SystemTap lost 512 bytes/);
});

test("missing debug info", playable, async () => {
	const complaint = "semantic error: missing x86_64 kernel/module debuginfo";
	const { status, stderr } = await playBack("cpu", "", `echo '${complaint}' >&2; exit 1`);

	assert.equal(status, 1);
	assert.match(stderr, /lacks debug info.*stap-prep/);
});
