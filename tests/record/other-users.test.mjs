// What a target's user controls does not get root's powers through record.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { background, folder, lineOn, needs, needsAll, profile, profileBusy, record, until } from "./harness.mjs";
import { asNobody, has, needsRoot, pidIn } from "./runtimes.mjs";

const BUSY = 'console.error("pid", process.pid, "runs"); for (let i = 0; ; i++) globalThis.kept = i % 7;';

test("a perf map counts only if its process can have written it", needsAll(needs.sampling, needsRoot, has(...asNobody(process.execPath, "-v"))), async (t) => {
	const running = background(t, ...asNobody(process.execPath, "-e", BUSY));
	const map = `/tmp/perf-${running.pid}.map`, secret = join(folder(), "secret");
	const recording = () => profileBusy(running.pid, "-p", running.pid);
	const expectRefused = async (cause) => {
		const stacks = await recording();

		assert.doesNotMatch(stacks.text, /from_the_map/);
		assert.match(lineOn(stacks, /names are not used/), cause);
		fs.rmSync(map);
	};

	t.after(() => fs.rmSync(map, { force: true }));
	fs.writeFileSync(secret, "0 7fffffffffff from_the_map\n", { mode: 0o600 });
	await until(() => pidIn(running.seen.stderr), "it runs");
	fs.symlinkSync(secret, map);
	await expectRefused(/is a link/);
	fs.copyFileSync(secret, map);
	fs.chownSync(map, 65533, 65533);
	await expectRefused(/another user/);
	fs.copyFileSync(secret, map);
	fs.chownSync(map, 65534, 65534);
	assert.match((await recording()).text, /from_the_map/);
});

test("a writer's logs are removed with its own rights", needsAll(needs.sampling, needsRoot, has(...asNobody(process.execPath, "-v"))), async () => {
	const theirs = folder(), ours = folder();
	// It puts a link to a folder of root's in place of its own, under the name that record knows.
	const script = `const fs = require("fs");
		setTimeout(() => {
			fs.renameSync("${theirs}/work", "${theirs}/moved");
			fs.symlinkSync("${ours}", "${theirs}/work");
		}, 500);`;
	const shell = `: >${ours}/isolate-0x1-$$-v8.log; exec "$@"`;

	fs.mkdirSync(join(theirs, "work"));
	for (const path of [theirs, join(theirs, "work")]) fs.chownSync(path, 65534, 65534);
	await profile("--runtime", "node", "sh", "-c", shell, "sh", ...asNobody("env", "--chdir", join(theirs, "work"), process.execPath, "-e", script));
	assert.match(fs.readdirSync(ours).join(), /^isolate-0x1-\d+-v8\.log$/);
});

test("a dry run does not run the loader that a command names", async () => {
	const home = folder(), marker = join(home, "ran");

	fs.writeFileSync(join(home, "loader"), `#!/bin/sh\n: >${marker}\n`, { mode: 0o755 });
	execFileSync("gcc", ["-x", "c", "-", `-Wl,--dynamic-linker=${home}/loader`, "-o", join(home, "program")], { input: "int main(void) { }" });
	assert.match((await record("--dry-run", "--backend", "perf", join(home, "program"))).stdout, /program/);
	assert.ok(!fs.existsSync(marker));
});

test("--keep leaves a file that was readable by all to its owner alone", needs.sampling, async (t) => {
	const path = join(folder(), "capture");

	fs.writeFileSync(path, "", { mode: 0o644 });
	const earlier = fs.openSync(path, "r");

	t.after(() => fs.closeSync(earlier));
	await profile("--keep", path, "sh", "-c", "i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done");
	assert.equal(fs.statSync(path).mode & 0o777, 0o600);
	assert.ok(fs.statSync(path).size > 0);
	assert.equal(fs.fstatSync(earlier).size, 0, "whoever had it open sees nothing");
});
