// record names the functions of Java, JavaScript and Python programs, and leaves nothing behind.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
	background, folder, here, needs, needsAll, pathOf, profile, profileOf, run, scratch, start, succeeds, until,
} from "./harness.mjs";

const has = (...command) => ({ skip: !succeeds(...command) && `${command[0]} is not installed` });
const needsJava = has("javac", "-version");
const needsPySpy = has("py-spy", "--version");

function shop(job, rounds) {
	if (!fs.existsSync(join(scratch, "Shop.class")))
		execFileSync("javac", ["-d", scratch, join(here, "workloads", "Shop.java")]);
	return ["java", "-cp", scratch, "Shop", job, String(rounds)];
}

/** A script that hides from record what it runs. */
function wrapped(command) {
	const path = join(folder(), "wrapper");

	fs.writeFileSync(path, '#!/bin/sh\n"$@"\n', { mode: 0o755 });
	return [path, ...command];
}

/** An environment with only these programs on its PATH. */
function withOnly(...names) {
	const bin = folder();

	for (const name of names) fs.symlinkSync(pathOf(name), join(bin, name));
	return { ...process.env, PATH: bin };
}

const mostlyIn = (stacks, calls) =>
	assert.ok(stacks.where((frames) => calls.test(frames.join(";"))) > stacks.weight() / 2, stacks.text);
const PRICING = /^main;Shop.main;Shop.checkout;Shop.price$/;
const foldersOf = (pid) => fs.readdirSync("/tmp").filter((name) => name.startsWith(`flamekit-${pid}-`));
const recordingsIn = (pid) => execFileSync("jcmd", [pid, "JFR.check"], { encoding: "utf8" });

test("Java: a command's methods, by the cure for its wrapper too", needsAll(needsJava, needs.sampling), async () => {
	const job = start(["record", ...shop("work", 1500)]);
	const stacks = profileOf(await job.done);

	mostlyIn(stacks, PRICING);
	assert.match(stacks.stderr, /^record: set 'JAVA_TOOL_OPTIONS=.*--native/m);
	assert.doesNotMatch(stacks.stderr, /Started recording|^name=/m);
	assert.deepEqual(foldersOf(job.child.pid), []);

	const hidden = wrapped(shop("work", 1500));
	const [, cure] = /without a perf map: add (.*), or/.exec((await profile(...hidden)).stderr);

	mostlyIn(await profile(...cure.split(" "), ...hidden), PRICING);
});

test("Java: waits in microseconds, and allocations in bytes", needsJava, async () => {
	const waits = await profile("--mode", "offcpu", ...shop("wait", 5));
	const blocks = await profile("--mode", "memory", ...shop("allocate", 300));

	assert.ok(waits.weight("Shop.nap") >= 490e3 && waits.weight("Shop.nap") < 5e6, waits.text);
	blocks.expectNear(blocks.weight("Shop.checkout", "Shop.stock"), 300 << 20, 60 << 20);
});

test("Java: a running JVM keeps nothing of ours, also after a kill", needsAll(needsJava, needs.sampling), async (t) => {
	const jvm = background(t, ...shop("work", 1e9));

	await until(() => jvm.seen.stdout.includes("open"), "it runs");
	mostlyIn(await profile("-p", jvm.pid, "-d", "1"), PRICING);

	const job = start(["record", "-p", jvm.pid]);

	await until(() => /flamekit.*running/.test(recordingsIn(jvm.pid)), "it records");
	job.child.kill("SIGKILL");
	await until(() => foldersOf(job.child.pid).length === 0, "the folder is gone");
	assert.match(recordingsIn(jvm.pid), /No available recordings/);
});

test("Java: without jcmd, the cure and perf's graph", needsAll(needsJava, needs.sampling), async (t) => {
	const home = dirname(dirname(fs.realpathSync(pathOf("java")))), jre = folder();

	fs.mkdirSync(join(jre, "bin"));
	fs.copyFileSync(join(home, "bin/java"), join(jre, "bin/java"));
	for (const part of ["lib", "conf"]) fs.symlinkSync(join(home, part), join(jre, part));

	const jvm = background(t, join(jre, "bin/java"), ...shop("work", 1e9).slice(1));

	await until(() => jvm.seen.stdout.includes("open"), "it runs");

	const stacks = profileOf(await run(["record", "-p", jvm.pid, "-d", "0.5"], { env: withOnly("record", "perf") }));

	assert.ok(stacks.weight() > 0);
	assert.match(stacks.stderr, /jcmd is not installed/);
});

const SCRIPT = `function price(n) { let sum = 0; for (let i = 0; i < n; i++) sum += i % 7; return sum; }
	function checkout() { globalThis.kept = price(1e6); }
	console.error("pid", process.pid, "runs");
	for (let i = 0; i < Number(process.argv[1]); i++) checkout();`;
const node = (rounds) => [process.execPath, "--no-turbo-inlining", "-e", SCRIPT, String(rounds)];
const pidIn = (stderr) => /pid (\d+) runs/.exec(stderr)[1];

test("node: a command's functions, and no log or map", needs.sampling, async () => {
	const cwd = folder();

	fs.writeFileSync(join(cwd, "isolate-0x1-0-v8.log"), "the user's own");

	const stacks = profileOf(await run(["record", ...node(300)], { cwd }));

	mostlyIn(stacks, /checkout.*;JS:\W?price/);
	assert.deepEqual(fs.readdirSync(cwd), ["isolate-0x1-0-v8.log"]);
	assert.ok(!fs.existsSync(`/tmp/perf-${pidIn(stacks.stderr)}.map`));
});

test("node: the cures for --native and for a wrapper work", needs.sampling, async () => {
	const native = await profile("--native", ...node(100));

	assert.doesNotMatch(native.text + native.stderr, /price|NODE_OPTIONS/);
	assert.match(native.stderr, /leave out --native/);
	assert.match((await profile(...wrapped(node(100)))).stderr, /add --runtime node/);

	const cured = await profile("--runtime", "node", ...wrapped(node(300)));

	fs.rmSync(`/tmp/perf-${pidIn(cured.stderr)}.map`, { force: true });
	mostlyIn(cured, /checkout.*;JS:\W?price/);
});

const PYTHON = `import sys, time
def price():
    return sum(i % 7 for i in range(10000))
def checkout():
    while time.process_time() < float(sys.argv[1]):
        price()
print("open", flush=True); checkout()`;
const python = (seconds, name = "python3") => [name, "-c", PYTHON, String(seconds)];
const executable = (name) =>
	spawnSync(name, ["-c", "import sys; print(sys.executable, end='')"], { encoding: "utf8" }).stdout;

test("Python: functions through py-spy, launched and running", needsAll(has("python3", "-V"), needsPySpy), async (t) => {
	const calls = /^python[\d.]*;<module>;checkout;price/;

	mostlyIn(await profile(...python(1)), calls);

	const running = background(t, ...python(1e6, executable("python3")));

	await until(() => running.seen.stdout.includes("open"), "it runs");
	mostlyIn(await profile("-p", running.pid, "-d", "2"), calls);
});

test("Python: without py-spy, the one cure", needsAll(has("python3", "-V"), needs.sampling), async () => {
	const env = { ...withOnly("record", "perf"), PYTHONPERFSUPPORT: "0" };
	const { stderr } = profileOf(await run(["record", ...python(0.3, executable("python3"))], { env }));

	assert.match(stderr, /install py-spy/);
	assert.doesNotMatch(stderr, /--call-graph/);
});

test("Python: without py-spy, 3.12 names its functions for perf", needsAll(has("python3.12", "-V"), needs.sampling), async () => {
	const env = withOnly("record", "perf");
	const stacks = profileOf(await run(["record", ...python(0.5, executable("python3.12"))], { env }));

	mostlyIn(stacks, /py::<module>.*py::checkout.*py::price/);
	assert.doesNotMatch(stacks.stderr, /py-spy|--call-graph/);
});
