// Stacks that are cut and time that is missed: each test follows the advice that record gives.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
	advised, folder, lineOn, needs, needsAll, plain, profile, profileBusy, record, running, scratch,
} from "./harness.mjs";

test("code with neither unwinding tables nor frame pointers", needs.sampling, async () => {
	const program = join(folder(), "app");
	const source = `__attribute__((noinline)) void spin(void) { for (volatile long i = 0; i < 50000000; i++); }
		int main() { spin(); return 0; }`;
	const recording = (flag) => {
		execFileSync("gcc", ["-O1", "-fomit-frame-pointer", "-fno-unwind-tables", flag, "-xc", "-", "-o", program], { input: source });
		return profile(program);
	};
	const poor = await recording("-fno-asynchronous-unwind-tables");

	assert.equal(poor.weight("main", "spin"), 0);
	assert.ok((await recording(/-f[\w-]+$/.exec(lineOn(poor, /cut short/))[0])).weight("main", "spin") > 0);
});

test("a stack that is too deep for perf", needs.sampling, async () => {
	const poor = await profile("--backend", "perf", plain(), "deep");

	assert.equal(poor.weight("main", "burn"), 0);
	assert.ok((await profile(...advised(poor, /cut short/), plain(), "deep")).weight("main", "burn") > 0);
});

const options = execFileSync("findmnt", ["-no", "OPTIONS", "-T", scratch], { encoding: "utf8" });
const withSetuid = { skip: (/nosuid/.test(options) || /NoNewPrivs:\t1/.test(fs.readFileSync("/proc/self/status", "utf8"))) && "set-user-ID has no effect here" };

test("a set-user-ID program, which the kernel hides", needsAll(needs.builtin, withSetuid), async (t) => {
	const program = join(folder(), "changeling");

	fs.copyFileSync(plain(), program);
	fs.chownSync(program, 65534, 65534);
	fs.chmodSync(program, 0o4755);
	assert.match(lineOn(await record(program, "after-exec"), /CPU time/), /set-user-ID.*; -a sees/);
	assert.ok((await profileBusy((await running(t, program, "forever")).pid, "-a", "-F", "499")).weight("changeling", "burn") > 0);
});
