// record names the functions of Java, JavaScript and Python programs, and leaves nothing behind.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
	advised, background, folder, here, lineOn, needs, needsAll, pathOf, Profile, profile, profileOf, record, run,
	scratch, start, succeeds, until,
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
const pidIn = (stderr) => /pid (\d+) runs/.exec(stderr)?.[1];

/** Starts a JVM for the length of the test. It is not killed, so that it removes its own files. */
async function runningJvm(t, ...argv) {
	const job = start(argv);

	await until(() => pidIn(job.seen.stderr), "it runs");
	const pid = pidIn(job.seen.stderr);

	t.after(() => process.kill(Number(pid)) && job.done);
	return { pid, parent: String(job.child.pid) };
}

const recordingsIn = (pid) => execFileSync("jcmd", [pid, "JFR.check"], { encoding: "utf8" });

test("Java: a command's methods, by the cure for its wrapper too", needsAll(needsJava, needs.sampling), async () => {
	const job = start(["record", ...shop("work", 1500)]);
	const stacks = profileOf(await job.done);

	mostlyIn(stacks, PRICING);
	assert.match(stacks.stderr, /^record: set 'JAVA_TOOL_OPTIONS=.*--native/m);
	assert.doesNotMatch(stacks.stderr, /Started recording|^name=/m);
	assert.deepEqual(foldersOf(job.child.pid), []);

	const hidden = wrapped(shop("work", 1500));
	const poor = await profile("--call-graph", "fp", ...hidden);

	assert.match(lineOn(poor, /JIT/), /: leave out --call-graph, and add --runtime java, or/);
	mostlyIn(await profile("--runtime", "java", ...hidden), PRICING);
});

test("Java: a mode that the flight recorder lacks leads to one that it has", needsAll(needsJava, needs.perf), async () => {
	const poor = await profile("--mode", "hotcold", ...shop("wait", 10));

	assert.ok((await profile(...advised(poor, /JIT/), ...shop("wait", 2))).weight("Shop.nap") > 0);
});

test("Java: a JVM that runs no Java code", needsAll(needsJava, needs.sampling), async (t) => {
	const jvm = await runningJvm(t, ...shop("hang", 1));
	const poor = await record("--mode", "offcpu", "-p", jvm.pid, "-d", "0.2");
	const [, command] = /`(jstack PID \| flamegraph)`/.exec(poor.stderr) ?? assert.fail(poor.stderr);

	assert.doesNotMatch(poor.stderr, /--metric|settings=/);
	assert.match((await run(["sh", "-c", command.replace("PID", jvm.pid)])).stdout, /<title>Shop\.checkout /);
	if (!needs.perf.skip)
		assert.ok((await profile(...advised(poor, /no samples/), "--mode", "offcpu", "-p", jvm.pid, "-d", "0.2")).weight() > 0);
});

test("Java: a running JVM's waits are its program's alone", needsJava, async (t) => {
	const jvm = await runningJvm(t, ...shop("wait", 1e9));

	mostlyIn(await profile("--mode", "offcpu", "-p", jvm.pid, "-d", "1"), /^main;Shop.main;Shop.checkout;Shop.nap;/);
});

test("Java: a command that is killed gives what it had written, and leaves no file", needsJava, async () => {
	const job = start(["record", ...shop("work", 1e9)]);

	await until(() => pidIn(job.seen.stderr), "it runs");
	await sleep(4000); // The JVM writes once a second.
	process.kill(Number(pidIn(job.seen.stderr)), "SIGKILL");

	const { status, stdout, stderr } = await job.done;

	assert.equal(status, 1);
	mostlyIn(new Profile(stdout), PRICING);
	assert.match(stderr, /cut short/);
	assert.deepEqual([...foldersOf(job.child.pid), ...fs.readdirSync("/tmp").filter((name) => name.endsWith(`_${pidIn(stderr)}`))], []);
});

test("Java: a running JVM under perf gets names from jcmd", needsAll(needsJava, needs.sampling), async (t) => {
	const jvm = await runningJvm(t, ...shop("work", 1e9));
	const words = ["--native", "-p", jvm.pid, "-d", "0.5"];
	const [, command] = /`(jcmd PID \S+)`/.exec(lineOn(await profile(...words), /JIT/));

	t.after(() => fs.rmSync(`/tmp/perf-${jvm.pid}.map`, { force: true }));
	// A map lacks what is compiled after it.
	for (let tries = 0; !/Shop/.test((await profile(...words)).text); tries++) {
		assert.ok(tries < 10, "no map gave names");
		await run(command.replace("PID", jvm.pid).split(" "));
	}
});

test("Java: waits in microseconds, and allocations in bytes", needsJava, async () => {
	const waits = await profile("--mode", "offcpu", ...shop("wait", 5));
	const blocks = await profile("--mode", "memory", ...shop("allocate", 300));

	assert.ok(waits.weight("Shop.nap") >= 490e3 && waits.weight("Shop.nap") < 5e6, waits.text);
	blocks.expectNear(blocks.weight("Shop.checkout", "Shop.stock"), 300 << 20, 60 << 20);
});

test("Java: a running JVM keeps nothing of ours, also after a kill", needsAll(needsJava, needs.sampling), async (t) => {
	const jvm = await runningJvm(t, ...shop("work", 1e9));

	mostlyIn(await profile("-p", jvm.pid, "-d", "1"), PRICING);

	const job = start(["record", "-p", jvm.pid]);

	await until(() => /flamekit.*running/.test(recordingsIn(jvm.pid)), "it records");
	job.child.kill("SIGKILL");
	await until(() => foldersOf(job.child.pid).length === 0, "the folder is gone");
	assert.match(recordingsIn(jvm.pid), /No available recordings/);
});

test("Java: a command runs on unharmed when record is killed", needsJava, async () => {
	const job = start(["record", ...shop("work", 1e9)]);

	await until(() => pidIn(job.seen.stderr), "it runs");
	try {
		job.child.kill("SIGKILL");
		await until(() => foldersOf(job.child.pid).length === 0, "the folder is gone");
		assert.match(recordingsIn(pidIn(job.seen.stderr)), /No available recordings/);
	} finally {
		process.kill(Number(pidIn(job.seen.stderr)));
	}
	assert.match((await job.done).stderr, /runs\n$/);
});

test("Java: a JVM that does not answer jcmd, and one whose parent is given", needsAll(needsJava, needs.sampling), async (t) => {
	const deaf = await runningJvm(t, "java", "-XX:+DisableAttachMechanism", ...shop("work", 1e9).slice(1));
	const words = ["-p", deaf.pid, "-d", "0.3"];

	assert.ok((await profile(...advised(await record(...words), /does not answer/), ...words)).weight() > 0);

	const child = await runningJvm(t, ...wrapped(shop("work", 1e9)));

	assert.match(lineOn(await profile("-p", child.parent, "-d", "0.3"), /JIT/), /: give -p the runtime's own process/);
	mostlyIn(await profile("-p", child.pid, "-d", "1"), PRICING);
});

test("Java: without jcmd, the cure and perf's graph", needsAll(needsJava, needs.sampling), async (t) => {
	const home = dirname(dirname(fs.realpathSync(pathOf("java")))), jre = folder();

	fs.mkdirSync(join(jre, "bin"));
	fs.copyFileSync(join(home, "bin/java"), join(jre, "bin/java"));
	for (const part of ["lib", "conf"]) fs.symlinkSync(join(home, part), join(jre, part));

	const jvm = await runningJvm(t, join(jre, "bin/java"), ...shop("work", 1e9).slice(1));
	const stacks = profileOf(await run(["record", "-p", jvm.pid, "-d", "0.5"], { env: withOnly("record", "perf") }));

	assert.ok(stacks.weight() > 0);
	assert.match(stacks.stderr, /jcmd is not installed/);
});

const SCRIPT = `function price(n) { let sum = 0; for (let i = 0; i < n; i++) sum += i % 7; return sum; }
	function checkout() { globalThis.kept = price(1e6); }
	console.error("pid", process.pid, "runs");
	for (let i = 0; i < Number(process.argv[1]); i++) checkout();`;
const node = (rounds) => [process.execPath, "--no-turbo-inlining", "-e", SCRIPT, String(rounds)];
const hasMap = ({ stderr }) => fs.existsSync(`/tmp/perf-${pidIn(stderr)}.map`);

test("node: a command's functions, and no log or map", needs.sampling, async () => {
	const cwd = folder();

	fs.writeFileSync(join(cwd, "isolate-0x1-0-v8.log"), "the user's own");

	const stacks = profileOf(await run(["record", ...node(300)], { cwd }));

	mostlyIn(stacks, /checkout.*;JS:\W?price/);
	assert.deepEqual(fs.readdirSync(cwd), ["isolate-0x1-0-v8.log"]);
	assert.ok(!hasMap(stacks));
});

test("node: the cures for --native and for a wrapper work", needs.sampling, async () => {
	const native = await profile("--native", ...node(100));

	assert.doesNotMatch(native.text + native.stderr, /price|NODE_OPTIONS/);
	assert.match(native.stderr, /leave out --native/);

	const hidden = wrapped(["env", "--chdir", folder(), ...node(300)]);
	const cured = await profile(...advised(await profile(...hidden), /JIT/), ...hidden);

	mostlyIn(cured, /checkout.*;JS:\W?price/);
	assert.deepEqual(fs.readdirSync(hidden[3]), [], "a child's log is removed, wherever it is");
	assert.ok(!hasMap(cured));
});

test("node: a running one needs the flag", needs.sampling, async (t) => {
	const recording = async (...flags) => {
		const running = background(t, process.execPath, ...flags, ...node(1e9).slice(1));

		t.after(() => fs.rmSync(`/tmp/perf-${running.pid}.map`, { force: true }));
		await until(() => pidIn(running.seen.stderr), "it runs");
		return profile("-p", running.pid, "-d", "0.5").finally(() => running.child.kill());
	};
	const cured = await recording(/run node with (\S+)/.exec(lineOn(await recording(), /JIT/))[1]);

	mostlyIn(cured, /;JS:\W?price/);
	assert.equal(cured.stderr, "");
});

test("node: a kill leaves no log or map, and the log of --prof is kept", needs.sampling, async (t) => {
	const cwd = folder(), job = start(["record", ...node(1e9)], { cwd });

	await until(() => pidIn(job.seen.stderr), "it runs");
	t.after(() => process.kill(Number(pidIn(job.seen.stderr))));
	assert.ok(hasMap(job.seen));
	job.child.kill("SIGKILL");
	await until(() => !hasMap(job.seen), "the map is gone");
	assert.deepEqual(fs.readdirSync(cwd), []);

	profileOf(await run(["record", process.execPath, "--prof", ...node(10).slice(1)], { cwd }));
	assert.match(fs.readdirSync(cwd).join(), /^isolate-.*-v8\.log$/);
});

test("node: allocations stand on their JavaScript callers", needs.perf, async () => {
	const script = "function stock() { Buffer.allocUnsafeSlow(1e6); } function checkout() { stock(); } for (let i = 0; i < 200; i++) checkout();";
	const stacks = await profile("--mode", "memory", process.execPath, "-e", script);

	mostlyIn(stacks, /checkout.*;JS:\W?stock/);
	assert.doesNotMatch(stacks.stderr, /--call-graph/);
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
	if (needs.sampling.skip) return;

	const other = background(t, executable("python3"), "-c", "print('open', flush=True); input()");

	await until(() => other.seen.stdout.includes("open"), "it runs");
	assert.match(lineOn(await profile("-p", `${running.pid},${other.pid}`, "-d", "0.3"), /interpreter/), /give one pid/);
});

test("Python: without py-spy, the one cure", needsAll(has("python3", "-V"), needs.sampling), async () => {
	const env = { ...withOnly("record", "perf"), PYTHONPERFSUPPORT: "0" };
	const { stderr } = profileOf(await run(["record", ...python(0.3, executable("python3"))], { env }));

	assert.match(lineOn({ stderr }, /^record:/), /install py-spy/);
});

test("Python: the cures for a wrapper and for an idle process", needsAll(has("python3", "-V"), needsPySpy, needs.perf), async () => {
	const hidden = wrapped(python(0.7, executable("python3")));

	mostlyIn(await profile(...advised(await profile(...hidden), /interpreter/), ...hidden), /checkout;price/);

	const idle = [executable("python3"), "-S", "-c", "import time; time.sleep(0.5)"];
	const poor = await record("-F", "4", ...idle);

	// On a busy machine py-spy may catch it starting.
	if (poor.status !== 0) assert.ok((await profile(...advised(poor, /no samples/), ...idle)).weight() >= 450e3);
});

test("Python: without py-spy, 3.12 names its functions for perf", needsAll(has("python3.12", "-V"), needs.sampling), async () => {
	const env = withOnly("record", "perf");
	const stacks = profileOf(await run(["record", ...python(0.5, executable("python3.12"))], { env }));

	mostlyIn(stacks, /py::<module>.*py::checkout.*py::price/);
	assert.doesNotMatch(stacks.stderr, /py-spy|--call-graph/);
});

test("Python: waits, by the cure for a wrapper", needsAll(has("python3.12", "-V"), needs.perf), async () => {
	const words = ["--mode", "offcpu", ...wrapped([executable("python3.12"), "-c", "import time\ndef nap(): time.sleep(0.5)\nnap()"])];

	assert.match((await profile(...advised(await profile(...words), /interpreter/), ...words)).text, /py::nap.*nanosleep/);
});
