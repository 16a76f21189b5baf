// What the tests of languages' runtimes share.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { folder, here, pathOf, scratch, start, succeeds, until } from "./harness.mjs";

export const has = (...command) => ({ skip: !succeeds(...command) && `${command[0]} is not installed` });
export const needsJava = has("javac", "-version");
export const needsPySpy = has("py-spy", "--version");

export const asNobody = (...command) => ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", ...command];
export const needsRoot = { skip: !succeeds(...asNobody("true")) && "it takes root to be another user" };

/** A script that hides from record what it runs. */
export function wrapped(command) {
	const path = join(folder(), "wrapper");

	fs.writeFileSync(path, '#!/bin/sh\n"$@"\n', { mode: 0o755 });
	return [path, ...command];
}

/** An environment with only these programs on its PATH. */
export function withOnly(...names) {
	const bin = folder();

	for (const name of names) fs.symlinkSync(pathOf(name), join(bin, name));
	return { ...process.env, PATH: bin };
}

export const mostlyIn = (stacks, calls) =>
	assert.ok(stacks.where((frames) => calls.test(frames.join(";"))) > stacks.weight() / 2, stacks.text);

/** On a busy machine the compilers may outweigh the program. */
export function expectPricing(stacks) {
	assert.ok(stacks.where((frames) => frames.slice(0, 4).join() === "main,Shop.main,Shop.checkout,Shop.price") > stacks.weight("main") / 2, stacks.text);
}

export const foldersOf = (pid) => fs.readdirSync("/tmp").filter((name) => name.startsWith(`flamekit-${pid}-`));
export const pidIn = (stderr) => /pid (\d+) runs/.exec(stderr)?.[1];

export function shop(job, rounds, ...java) {
	if (!fs.existsSync(join(scratch, "Shop.class")))
		execFileSync("javac", ["--release", "8", "-nowarn", "-d", scratch, join(here, "workloads", "Shop.java")]);
	return [...(java.length ? java : ["java"]), "-cp", scratch, "Shop", job, String(rounds)];
}

export const javaHome = () => dirname(dirname(fs.realpathSync(pathOf("java"))));

/** The java of a JDK whose version matches, among Debian's and those in $TEST_JDKS. */
export function jdk(version) {
	const debians = fs.existsSync("/usr/lib/jvm") ? fs.readdirSync("/usr/lib/jvm").map((name) => `/usr/lib/jvm/${name}`) : [];
	const matches = (home) => version.test(/"(.*)"/.exec(spawnSync(join(home, "bin/java"), ["-fullversion"]).stderr)?.[1] ?? "");
	const home = [...(process.env.TEST_JDKS?.split(":") ?? []), ...debians].find(matches);

	return { java: `${home}/bin/java`, needs: { skip: !home && `no JDK is of version ${version}` } };
}

/** Starts a JVM for the length of the test. It is not killed, so that it removes its own files. */
export async function runningJvm(t, argv, options) {
	const job = start(argv, options);

	await until(() => pidIn(job.seen.stderr), "it runs");
	const pid = pidIn(job.seen.stderr);

	t.after(() => process.kill(Number(pid)) && job.done);
	return { pid, parent: String(job.child.pid), seen: job.seen, input: job.child.stdin };
}
