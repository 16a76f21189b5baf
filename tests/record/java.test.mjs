// record names the methods of Java programs, harms no JVM, and leaves nothing behind.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
	Profile, advised, folder, lineOn, needs, needsAll, profile, profileBusy, profileOf, record, recording, run, scratch,
	start, until, untilBusy,
} from "./harness.mjs";
import {
	asNobody, expectPricing, foldersOf, javaHome, jdk, mostlyIn, needsJava, needsRoot, pidIn, runningJvm, shop, withOnly, wrapped,
} from "./runtimes.mjs";

const JDK_8 = jdk(/^1\.8/), JDK_11 = jdk(/^11\./), WITH_VIRTUAL_THREADS = jdk(/^(2[1-9]|[3-9]\d)/);

/** Of a runtime with only the base module, as in many containers. */
function smallestJava() {
	const home = join(scratch, "smallest");

	if (!fs.existsSync(home)) execFileSync("jlink", ["--add-modules", "java.base", "--output", home]);
	return join(home, "bin/java");
}

const bytesWrittenFor = (recorder) =>
	parseInt(execFileSync("du", ["-sb", `/tmp/${foldersOf(recorder)[0]}`], { encoding: "utf8" }));

/** Records a busy JVM until it has used enough CPU time for its flight recorder to have many samples. */
async function profileJvm(pid) {
	const job = await recording("-p", pid);

	await untilBusy(pid, 80);
	return job.stop();
}

/** Records a job's waits until it has been stuck for a second. `began` is when it got stuck. */
async function profileStuck(name) {
	const job = start(["record", "--mode", "offcpu", ...shop(name, 1)]);

	await until(() => / ms\n/.test(job.seen.stderr), "it is stuck");
	await sleep(1000);
	job.child.kill("SIGTERM");

	const stacks = profileOf(await job.done);

	return { stacks, began: Number(/stuck at (\d+)/.exec(stacks.stderr)[1]) };
}

const recordingsIn = (pid) => execFileSync("jcmd", [pid, "JFR.check"], { encoding: "utf8" });

test("Java: a command's methods, by the cure for its wrapper too", needsAll(needsJava, needs.sampling), async () => {
	const job = start(["record", ...shop("work", 3000)]);
	const stacks = profileOf(await job.done);

	expectPricing(stacks);
	assert.match(stacks.stderr, /^record: set 'JAVA_TOOL_OPTIONS=.*--native/m);
	assert.doesNotMatch(stacks.stderr, /Started recording|^name=/m);
	assert.deepEqual(foldersOf(job.child.pid), []);

	const hidden = wrapped(shop("work", 6000));
	const poor = await profile("--call-graph", "fp", ...wrapped(shop("work", 1000)));

	assert.match(lineOn(poor, /JIT/), /: leave out --call-graph, and add --runtime java, or/);
	assert.ok((await profile("--runtime", "java", ...hidden)).weight("Shop.price") > 0);
	assert.match((await record("--dry-run", ...shop("work", 1))).stdout, /^env .* java .*-XX:StartFlightRecording=.* Shop work 1$/m);
});

test("Java: the collector stands beside the methods, and both add up to the CPU time", needsAll(needsJava, needs.sampling), async (t) => {
	const jvm = await runningJvm(t, shop("churn", 1e9, "java", "-Xmx160m", "-XX:+UseParallelGC"));
	const ticks = () => fs.readFileSync(`/proc/${jvm.pid}/stat`, "utf8").split(" ").slice(13, 15).reduce((sum, field) => sum + Number(field), 0);
	const job = await recording("-p", jvm.pid, "-F", "500");
	const before = ticks();

	jvm.input.write("\n");
	await until(() => jvm.seen.stdout.includes("churned"), "it has worked");

	const spent = ticks() - before, stacks = await job.stop();

	stacks.expectNear(stacks.weight(), 5 * spent, spent);
	mostlyIn(stacks, /^GC_Thread/);
	assert.ok(stacks.weight("main", "Shop.checkout", "Shop.churn") > 0, stacks.text);
});

test("Java: an intrinsic's time goes to no other method in silence", needsAll(needsJava, needs.sampling), async () => {
	const stacks = await profile(...shop("digest", 1));

	// Load raises its tenth, as the recorder goes by the wall clock. With no CPU to spare, the recorder's misses have another excuse.
	assert.ok(stacks.weight("Shop.price") < 0.65 * stacks.weight() || (availableParallelism() < 2 && /nearest stack/.test(stacks.stderr)), stacks.text);
	if (stacks.weight("[JIT code]") > stacks.weight() / 2) lineOn(stacks, /blind in intrinsics/);
});

test("Java: what ran before a JVM was joined gets no method's name, and is told of", needsAll(needsJava, needs.sampling), async () => {
	const command = shop("work", 1000), poor = await profile("--runtime", "java", ...wrapped(command));

	assert.ok(poor.weight("[JIT code]") > 0);
	assert.match(lineOn(poor, /did not see/), /run java directly/);
	assert.ok((await profile(...command)).weight("Shop.price") > poor.weight("Shop.price"));
});

test("Java: a mode that the flight recorder lacks leads to one that it has", needsAll(needsJava, needs.perf), async () => {
	const poor = await profile("--mode", "hotcold", ...shop("wait", 10));

	assert.ok((await profile(...advised(poor, /JIT/), ...shop("wait", 2))).weight("Shop.nap") > 0);
});

test("Java: a wait that spans the whole recording counts", needsJava, async (t) => {
	const jvm = await runningJvm(t, shop("hang", 1));

	mostlyIn(await profile("--mode", "offcpu", "-p", jvm.pid, "-d", "0.2"), /^main;Shop.main;Shop.checkout;java.lang.Thread.sleep/);
});

test("Java: a wait that began before the recording counts until it ends", needsJava, async (t) => {
	const jvm = await runningJvm(t, shop("await-input", 1));

	await until(() => /Thread\.join/.test(execFileSync("jstack", [jvm.pid], { encoding: "utf8" })), "it waits");

	const job = await recording("--mode", "offcpu", "-p", jvm.pid);

	await sleep(300);
	jvm.input.write("go\n");
	await until(() => /Shop\.nap/.test(execFileSync("jstack", [jvm.pid], { encoding: "utf8" })), "it naps");

	const stacks = await job.stop();

	assert.ok(stacks.weight("Shop.awaitInput", "java.lang.Thread.join") > 100e3, stacks.text);
});

test("Java: a deadlock counts from when it began", needsJava, async () => {
	const { stacks, began } = await profileStuck("deadlock");

	for (const thread of ["main", "clerk"]) {
		const milliseconds = stacks.weight(thread, "Shop.lockBoth") / 1000;

		assert.ok(milliseconds > 100 && milliseconds < Date.now() - began + 800, stacks.text);
	}
});

test("Java: a hung read counts from when it began", needsJava, async () => {
	const { stacks, began } = await profileStuck("call-peer");
	const milliseconds = stacks.weight("main", "Shop.awaitAnswer") / 1000;

	assert.ok(milliseconds > 500 && milliseconds < Date.now() - began + 500, stacks.text);
});

test("Java: a read that spans the recording counts, but native code only while it is off the CPU", needsJava, async (t) => {
	const jvm = await runningJvm(t, shop("call-peer", 1));

	await until(() => /Shop\.awaitAnswer/.test(execFileSync("jstack", [jvm.pid], { encoding: "utf8" })), "it is stuck");

	const job = await recording("--mode", "offcpu", "-p", jvm.pid), began = Date.now();

	await untilBusy(jvm.pid, 150);

	const stacks = await job.stop(), hung = stacks.weight("main", "Shop.awaitAnswer");

	assert.ok(hung > 500e3 && hung < (Date.now() - began + 2000) * 1000, stacks.text);
	assert.ok(stacks.weight("Shop.pack") < hung - 400e3, stacks.text);
});

test("Java: a stall that ends in the recording counts, whatever follows it", needsJava, async (t) => {
	const jvm = await runningJvm(t, shop("release", 1));
	const threads = () => execFileSync("jstack", [jvm.pid], { encoding: "utf8" });

	await until(() => threads().match(/Shop\.stall/g)?.length === 3 && /initialization monitor/.test(threads()), "they stall");

	const job = await recording("--mode", "offcpu", "-p", jvm.pid);

	await sleep(300);
	jvm.input.write("\n");
	await until(() => !/"leaver"/.test(threads()) && threads().match(/Shop\.idle/g).length === 3, "they have gone on");

	const stacks = await job.stop(), idle = stacks.weight("stayer", "Shop.idle");

	for (const waited of [stacks.weight("leaver", "Shop.stall"), stacks.weight("stayer") - idle])
		assert.ok(waited > 100e3 && idle > 0, stacks.text);
	assert.ok(stacks.weight("opener") > 1.5 * stacks.weight("opener", "Shop.idle"), stacks.text);
	assert.equal(stacks.weight("leaver", "[estimated]"), 0);
});

test("Java: a running JVM's waits are its program's alone", needsJava, async (t) => {
	const jvm = await runningJvm(t, shop("wait", 1e9));

	mostlyIn(await profile("--mode", "offcpu", "-p", jvm.pid, "-d", "1"), /^main;Shop.main;Shop.checkout;Shop.nap;/);
});

test("Java: a command that is killed gives what it had written, and leaves no file", needsJava, async () => {
	const job = start(["record", ...shop("work", 1e9)]);

	await until(() => pidIn(job.seen.stderr), "it runs");
	// The JVM writes once a second, and the last of these may not be complete.
	for (let writes = 0; writes < 3; writes++) {
		await untilBusy(pidIn(job.seen.stderr), 50);
		const before = bytesWrittenFor(job.child.pid);
		await until(() => bytesWrittenFor(job.child.pid) > before, "it has written more");
	}
	process.kill(Number(pidIn(job.seen.stderr)), "SIGKILL");

	const { status, stdout, stderr } = await job.done;

	assert.equal(status, 1);
	expectPricing(new Profile(stdout));
	assert.match(stderr, /cut short/);
	assert.deepEqual([...foldersOf(job.child.pid), ...fs.readdirSync("/tmp").filter((name) => name.endsWith(`_${pidIn(stderr)}`))], []);
});

test("Java: a running JVM under perf gets names from jcmd", needsAll(needsJava, needs.sampling), async (t) => {
	const jvm = await runningJvm(t, shop("work", 1e9));
	const natively = () => profileBusy(jvm.pid, "--native", "-p", jvm.pid);
	const [, command] = /`(jcmd PID \S+)`/.exec(lineOn(await natively(), /JIT/));

	t.after(() => fs.rmSync(`/tmp/perf-${jvm.pid}.map`, { force: true }));
	// A map lacks what is compiled after it.
	for (let tries = 0; !/Shop/.test((await natively()).text); tries++) {
		assert.ok(tries < 10, "no map gave names");
		await run(command.replace("PID", jvm.pid).split(" "));
	}
});

test("Java: a command that is left alone names its methods with the flags that record gives", needsAll(needsJava, needs.sampling), async (t) => {
	const poor = await profile("--native", ...shop("work", 300));
	const [, flags] = /run java with (.*)/.exec(lineOn(poor, /JIT/));
	const cured = await profile("--native", ...shop("work", 1000, "java", ...flags.split(" ")));

	t.after(() => fs.rmSync(`/tmp/perf-${pidIn(cured.stderr)}.map`));
	assert.doesNotMatch(poor.stderr, /JAVA_TOOL_OPTIONS/);
	assert.match(cured.text, /Shop.price/);
});

test("Java: waits in microseconds, and allocations in bytes", needsJava, async () => {
	const waits = await profile("--mode", "offcpu", "--group-by", "tid", "-o", "-", "-o", join(folder(), "a.html"), ...shop("wait", 5));
	const blocks = await profile("--mode", "memory", ...shop("allocate", 300));

	assert.ok(waits.weight("Shop.nap") >= 490e3 && waits.weight("Shop.nap") < 5e6, waits.text);
	assert.equal(waits.weight("[no tid]"), 0, "the rounded samples add up to their stacks");
	blocks.expectNear(blocks.weight("Shop.checkout", "Shop.stock"), 300 << 20, 60 << 20);
});

test("Java: a running JVM keeps nothing of ours, also after a kill", needsAll(needsJava, needs.sampling), async (t) => {
	const jvm = await runningJvm(t, shop("work", 1e9));

	const stacks = await profileJvm(jvm.pid);

	expectPricing(stacks);
	lineOn(stacks, /threads.* stay in the JVM/);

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

test("Java: a JVM whose parent is given", needsAll(needsJava, needs.sampling), async (t) => {
	const child = await runningJvm(t, wrapped(shop("work", 1e9)));

	assert.match(lineOn(await profileBusy(child.pid, "-p", child.parent), /JIT/), /: give -p the runtime's own process/);
	expectPricing(await profileJvm(child.pid));
});

/** The JVM is recorded natively, with the cause, and gets no signal: it lives, and prints no threads. */
async function expectLeftAlone(jvm, cause, ...words) {
	const stacks = await profile(...words, "-p", jvm.pid, "-d", "0.3");

	assert.match(lineOn(stacks, /natively/), cause);
	assert.ok(stacks.weight() > 0);
	assert.ok(fs.existsSync(`/proc/${jvm.pid}/exe`));
	assert.equal(jvm.seen.stdout, "open\n");
}

test("Java: with -Xrs a JVM is asked only while it has its socket", needsAll(needsJava, needs.sampling), async (t) => {
	const jvm = await runningJvm(t, shop("work", 1e9, "java", "-Xrs", "-XX:+PerfDisableSharedMem"));

	expectPricing(await profileJvm(jvm.pid));
	fs.rmSync(`/tmp/.java_pid${jvm.pid}`);
	await expectLeftAlone(jvm, /-Xrs/);
});

test("Java: a JVM that takes no requests, though nothing outside it says so", needsAll(needsJava, needs.sampling), async (t) => {
	const flags = join(folder(), "flags");

	fs.writeFileSync(flags, "-XX:+DisableAttachMechanism -XX:+PerfDisableSharedMem");
	const jvm = await runningJvm(t, shop("work", 1e9, "java", `@${flags}`));

	fs.rmSync(flags);
	await expectLeftAlone(jvm, /DisableAttachMechanism/);
});

test("Java: a running JVM without a recorder, and one that is stopped", needsAll(needsJava, needs.sampling), async (t) => {
	const jvm = await runningJvm(t, shop("work", 1e9, smallestJava()));

	await expectLeftAlone(jvm, /jdk\.jfr/);
	process.kill(Number(jvm.pid), "SIGSTOP");
	const { stderr } = await record("-p", jvm.pid, "-d", "0.1").finally(() => process.kill(Number(jvm.pid), "SIGCONT"));

	assert.match(stderr, /natively.* is stopped/);
});

test("Java: what a command inherits lets any JVM start, then and later", needsJava, async () => {
	const script = 'echo "$JAVA_TOOL_OPTIONS" >options; "$@"', cwd = folder();
	const small = shop("wait", 25, smallestJava());
	const during = await run(["record", "--runtime", "java", "--mode", "offcpu", "sh", "-c", script, "sh", ...small], { cwd });

	assert.match(during.stderr, /pid \d+ runs/);
	assert.match(lineOn(during, /one JVM/), /jdk\.jfr/);

	const env = { ...process.env, JAVA_TOOL_OPTIONS: fs.readFileSync(join(cwd, "options"), "utf8") };
	const later = await run(shop("work", 1), { env });

	assert.deepEqual([later.status, later.stdout], [0, "open\n"]);
});

test("Java: a daemon that outlives the command is recorded, and then left in peace", needsJava, async (t) => {
	const script = '"$@" >/dev/null 2>log & until [ -e done ]; do sleep 0.05; done', cwd = folder();
	const job = start(["record", "--runtime", "java", "--mode", "offcpu", "sh", "-c", script, "sh", ...shop("wait", 1e9)], { cwd });
	const daemon = () => fs.existsSync(join(cwd, "log")) && pidIn(fs.readFileSync(join(cwd, "log"), "utf8"));

	await until(daemon, "it runs");
	t.after(() => process.kill(Number(daemon())));
	await until(() => foldersOf(job.child.pid).length > 0 && /running/.test(recordingsIn(daemon())), "it records");
	await sleep(300);
	fs.writeFileSync(join(cwd, "done"), "");

	const stacks = profileOf(await job.done);

	assert.ok(stacks.weight("Shop.nap") > 0);
	lineOn(stacks, /run java directly/);
	assert.match(recordingsIn(daemon()), /No available recordings/);
	assert.deepEqual(foldersOf(job.child.pid), []);
});

/** A JDK of links to the system's, with its own bin/java. `except` is left out of lib/. */
function copyOfJdk(...except) {
	const home = folder();

	fs.chmodSync(home, 0o755);
	for (const part of ["bin", "lib"]) fs.mkdirSync(join(home, part));
	fs.copyFileSync(join(javaHome(), "bin/java"), join(home, "bin/java"));
	for (const part of ["conf", "release", ...fs.readdirSync(join(javaHome(), "lib")).map((name) => `lib/${name}`)])
		if (!except.includes(part)) fs.symlinkSync(join(javaHome(), part), join(home, part));
	return home;
}

test("Java: a JDK laid out as Debian's 11, and one with no recorder", needsAll(needsJava, needs.sampling), async () => {
	const home = copyOfJdk("lib/libjli.so");

	fs.mkdirSync(join(home, "lib/jli"));
	fs.copyFileSync(join(javaHome(), "lib/libjli.so"), join(home, "lib/jli/libjli.so"));
	fs.symlinkSync("jli/libjli.so", join(home, "lib/libjli.so"));
	assert.ok((await profile("--mode", "offcpu", ...shop("wait", 2, join(home, "bin/java")))).weight("Shop.nap") > 0);

	const poor = await profile(...shop("work", 200, smallestJava()));

	assert.match(lineOn(poor, /natively/), /no flight recorder/);
});

test("Java: another user's JVM is asked with no jcmd, and keeps its own files", needsAll(needsJava, needsRoot), async (t) => {
	const home = copyOfJdk(), marker = join(folder(), "ran"), program = join(folder(), "program");

	fs.writeFileSync(program, `#!/bin/sh\n: >${marker}\n`, { mode: 0o755 });
	fs.symlinkSync(program, join(home, "bin/jcmd"));

	const jvm = await runningJvm(t, asNobody(...shop("work", 1e9, join(home, "bin/java"))));
	const job = start(["record", "-p", jvm.pid], { env: withOnly("record") });
	const files = () => foldersOf(job.child.pid).flatMap((name) => [`/tmp/${name}`, `/tmp/${name}/recording.jfr`]);

	await until(() => files().length > 0 && files().every(fs.existsSync), "it records");
	assert.deepEqual(files().map((path) => fs.statSync(path).uid), [65534, 65534]);
	await untilBusy(jvm.pid, 100);
	job.child.kill("SIGINT");
	expectPricing(profileOf(await job.done));
	assert.ok(!fs.existsSync(marker));
	assert.deepEqual(files(), []);
});

test("Java: a JVM in a container, whose /tmp is a link", needsAll(needsJava, needs.namespaces, needs.sampling), async (t) => {
	const root = folder();
	const script = `mount -t tmpfs none ${root} && cd ${root} && mkdir proc dev scratch && ln -s /scratch tmp &&
		for part in /bin /etc /lib /lib64 /usr ${javaHome()}; do [ ! -e $part ] || { mkdir -p .$part && mount --rbind $part .$part; }; done &&
		cp ../Shop.class . && mount -t proc none proc && mount --rbind /dev dev &&
		exec chroot . ${javaHome()}/bin/java -cp / Shop work 1000000000`;

	shop("wait", 1);
	const job = start(["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-c", script]);

	t.after(() => job.child.kill("SIGKILL"));
	await until(() => pidIn(job.seen.stderr), "it runs");

	const pid = execFileSync("pgrep", ["-P", String(job.child.pid)], { encoding: "utf8" }).trim();

	expectPricing(await profileJvm(pid));
	assert.equal(job.seen.stdout, "open\n");
});

for (const [name, { java, needs: needsJdk }] of Object.entries({ 8: JDK_8, 11: JDK_11 })) {
	test(`Java: JDK ${name} as the command, and behind a script, with its stdout untouched`, needsAll(needsJava, needsJdk), async () => {
		const path = join(folder(), "stacks"), words = ["record", "--mode", "offcpu", "-o", path];
		const expectNaps = ({ status, stdout, stderr }) => {
			assert.deepEqual([status, stdout], [0, "open\n"], stderr);
			assert.ok(new Profile(fs.readFileSync(path, "utf8")).weight("Shop.nap") > 0);
			assert.equal(/before JDK 11, a read/.test(stderr), name === "8", stderr);
		};

		expectNaps(await run([...words, ...shop("wait", 2, java)]));

		const job = start([...words, "--runtime", "java", ...wrapped(shop("wait", 1e9, java))]);

		await until(() => pidIn(job.seen.stderr) && foldersOf(job.child.pid).length > 0 && /running/.test(recordingsIn(pidIn(job.seen.stderr))), "it records");
		await sleep(300);
		job.child.kill("SIGTERM");
		expectNaps(await job.done);
	});
}

test("Java: another user's JDK 8, until it loses its socket", needsAll(needsJava, JDK_8.needs, needsRoot, needs.builtin), async (t) => {
	const jvm = await runningJvm(t, asNobody(...shop("wait", 1e9, JDK_8.java)));

	assert.ok((await profile("--mode", "offcpu", "-p", jvm.pid, "-d", "0.5")).weight("Shop.nap") > 0);
	fs.rmSync(`/tmp/.java_pid${jvm.pid}`);
	await expectLeftAlone(jvm, /lost its attach socket/, "--mode", "offcpu");
});

test("Java: virtual threads have their methods", needsAll(needsJava, WITH_VIRTUAL_THREADS.needs, needs.sampling), async (t) => {
	const jvm = await runningJvm(t, shop("work-virtually", 1, WITH_VIRTUAL_THREADS.java));

	mostlyIn(await profileJvm(jvm.pid), /^\[virtual thread\];.*Shop.price/);
});

test("Java: the waits of virtual threads are in the dump that record names", needsAll(needsJava, WITH_VIRTUAL_THREADS.needs), async (t) => {
	const jvm = await runningJvm(t, shop("park-virtually", 1, WITH_VIRTUAL_THREADS.java)), file = join(folder(), "dump");
	const [, command] = /`(.*)`/.exec(lineOn(await record("--mode", "offcpu", "-p", jvm.pid, "-d", "0.3"), /virtual threads/));

	await run(command.replace("PID", jvm.pid).replace("FILE", file).split(" "));
	assert.match((await run(["collapse-generic", file])).stdout, /Shop.*parkNanos/);
});
