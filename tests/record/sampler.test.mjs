// What only the built-in sampler does. Where it gives advice, the test follows that.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import {
	advised, background, folder, framed, lineOn, needs, needsAll, pathOf, plain, profile, profileBusy, profileOf,
	readOrEmpty, record, recording, run, running, scratch, standalone, stripped, succeeds, throwing, timedProfile,
	until, untilAsleep, untilBusy,
} from "./harness.mjs";

/** Makes a folder that can be the root of the plain workload, which is /app there. */
function rootOfItsOwn() {
	const root = folder();
	const libraries = execFileSync("ldd", [plain()], { encoding: "utf8" }).match(/\/\S+/g);

	for (const path of libraries) fs.cpSync(path, join(root, path), { dereference: true });
	fs.copyFileSync(plain(), join(root, "app"));
	return root;
}

/** Makes a control group that lasts as long as the test. */
function controlGroup(t) {
	const path = join(CGROUPS, `record-test-${process.pid}-${t.name.length}`);

	fs.mkdirSync(join(path, "inner"), { recursive: true });
	t.after(async () => {
		fs.writeFileSync(join(path, "cgroup.kill"), "1");
		for (const group of [join(path, "inner"), path]) await until(() => succeeds("rmdir", group), "the group is empty");
	});
	return path;
}

const CGROUPS = /^\S+ (\S+) cgroup2 rw/m.exec(readOrEmpty("/proc/mounts"))?.[1];
const withCgroups = needsAll(needs.builtin, {
	skip: !(CGROUPS && succeeds("test", "-w", CGROUPS) && !fs.existsSync("/sys/fs/cgroup/perf_event")) && "it takes cgroup v2",
});
const isolated = needsAll(needs.builtin, needs.namespaces);

describe("the built-in sampler", { concurrency: 2 }, () => {
	test("a 32-bit program's stacks are whole, also in a system call", needs.builtin, async (t) => {
		const program = join(folder(), "i386"), source = new URL("workloads/i386.c", import.meta.url).pathname;

		if (!succeeds("cc", "-m32", "-O2", "-nostdlib", "-static", "-fno-pie", "-fno-stack-protector", "-o", program, source) || !succeeds(program))
			return t.skip("this machine runs no i386 programs");
		assert.ok((await profile(program)).weight("_start", "run", "spin") > 0);
		assert.ok((await profile("--mode", "offcpu", program)).weight("_start", "run", "nap") >= 90e3);
	});

	test("a stack of 40 KB and 160 frames is whole, on CPU and off it", needs.builtin, async () => {
		for (const [mode, leaf] of [["cpu", "burn"], ["offcpu", "pause_for"]]) {
			const stacks = await profile("--mode", mode, plain(), "deep");

			assert.ok(stacks.weight("main", "deep", leaf) > 0, stacks.text);
			assert.equal(stacks.weight("dive"), stacks.weight("main", "dive"));
			assert.doesNotMatch(stacks.stderr, /cut short/);
		}
	});

	test("an event's smaller copy of the stack is said to cut it", needs.sampling, async () => {
		const words = ["--mode", "faults", plain(), "deep"];
		const poor = await profile(...words);

		assert.ok(poor.weight("[truncated]", "touch_pages") >= 3000, poor.text);
		assert.ok((await profile(...advised(poor, /9\d% of the stacks are cut short/), ...words)).weight("main", "touch_pages") > 0);
	});

	test("a stack past 64 KB is said to need frame pointers", needs.sampling, async () => {
		const poor = await profile(plain(), "hoard");

		assert.match(lineOn(poor, /cut short/), /64 KB.*build with -fno-omit-frame-pointer/);
		assert.equal(poor.weight("main", "burn"), 0);
		assert.ok((await profile(...advised(poor, /cut short/), framed(), "hoard")).weight("main", "hoard", "burn") > 0);
	});

	const usualDepth = { skip: readOrEmpty("/proc/sys/kernel/perf_event_max_stack") !== "127\n" && "the kernel's limit was changed" };

	test("a chain of frame pointers past the kernel's limit is said to need DWARF", needsAll(needs.sampling, usualDepth), async () => {
		const poor = await profile("--call-graph", "fp", framed(), "deep");

		assert.ok(poor.weight("[truncated]", "burn") > 0, poor.text);
		assert.ok((await profile(...advised(poor, /at most 127 frame pointers/), framed(), "deep")).weight("main", "burn") > 0);
	});

	test("a stripped program has a frame for each function, at the address that its symbol had", needs.sampling, async () => {
		const copy = join(folder(), "app");
		const symbols = execFileSync("nm", [plain()], { encoding: "utf8" });
		const frameOf = (name) => `[app+0x${new RegExp(`^0*(\\w+) t ${name}$`, "m").exec(symbols)[1]}]`;

		execFileSync("strip", ["-o", copy, plain()]);
		const stacks = await profile(copy, "cpu");
		for (const [name, share] of [["seventy", 70], ["twenty", 20]])
			stacks.expectNear((100 * stacks.weight(frameOf(name), frameOf("burn"))) / stacks.weight(), share, 5);
	});

	test("a stripped program that only calls others is not spoken of", needs.sampling, async () => {
		const library = join(folder(), "libbusy.so");
		const source = "void spin(void) { for (volatile long i = 0; i < 100000000; i++); }";

		execFileSync("gcc", ["-shared", "-xc", "-", "-o", library], { input: source });
		execFileSync("gcc", ["-s", "-xc", "-", "-xnone", library, "-o", `${library}-user`], { input: "void spin(void); int main() { spin(); }" });
		assert.doesNotMatch((await profile(`${library}-user`)).stderr, /stripped/);
		assert.match((await profile(stripped(), "after-exec")).stderr, /is stripped, which leaves \d+% of the samples/);
	});

	test("a program keeps its names though it is deleted or rebuilt before the end", needs.sampling, async () => {
		const script = 'cp "$1" "$0"; "$0" after-exec; rm "$0"; cp "$2" "$0"; "$0" hoard; rm "$0"';
		const stacks = await profile("sh", "-c", script, join(folder(), "brief"), plain(), framed());

		assert.ok(stacks.weight("after_exec", "burn") > 0 && stacks.weight("hoard", "burn") > 0, stacks.text);
	});

	test("a program that is overwritten in place never has another's names, live or kept", needs.sampling, async () => {
		const [copy, capture, small] = ["app", "capture", "small"].map((name) => join(folder(), name));
		const source = "void spin(void) { for (volatile long i = 0; i < 100000000; i++); } int main() { spin(); }";
		const script = 'cp "$1" "$0"; "$0" cpu; cp "$2" "$0"; "$0"';

		execFileSync("gcc", ["-xc", "-", "-o", small], { input: source });
		const stacks = await profile("--keep", capture, "sh", "-c", script, copy, standalone(), small);
		const kept = profileOf(await run(["collapse-perf", "--samples", capture]));

		assert.ok(stacks.weight("main", "seventy", "burn") > 0 && stacks.weight("main", "spin") > 0, stacks.text);
		assert.deepEqual([kept.weight("seventy"), kept.weight("main", "spin")], [0, stacks.weight("main", "spin")]);
		assert.match(kept.stderr, /app' has changed/);
	});

	test("versions that follow each other at once get no scraps for names, and the last gets its own", needs.sampling, async () => {
		const [copy, alpha, bravo] = ["app", "alpha", "bravo"].map((name) => join(folder(), name));
		const source = "void NAME(long n) { for (volatile long i = 0; i < n; i++); } int main(int c) { NAME(c > 1 ? 3e8 : 2e7); }";
		const script = 'for v in "$1" "$2" "$1"; do cp "$v" "$0"; "$0"; done; cp "$2" "$0"; "$0" long';

		execFileSync("gcc", ["-w", "-xc", "-", "-DNAME=alpha", "-o", alpha], { input: source });
		execFileSync("gcc", ["-w", "-g", "-xc", "-", "-DNAME=bravo", "-o", bravo], { input: source });
		const stacks = await profile("--user", "sh", "-c", script, copy, alpha, bravo);
		const isScrap = (frames) => frames[0] === "app" && frames.at(-2) === "main" && !/^(alpha|bravo|\[app\])$/.test(frames.at(-1));

		assert.ok(stacks.weight("main", "bravo") > stacks.weight("app") / 2, stacks.text);
		assert.equal(stacks.where(isScrap), 0, stacks.text);
	});

	test("a program that is only touched keeps its names", needs.sampling, async (t) => {
		const copy = join(folder(), "app");

		fs.copyFileSync(plain(), copy);
		const target = await running(t, copy, "gated", "cpu"), job = await recording("-p", target.pid);
		fs.utimesSync(copy, 1, 1);
		target.child.stdin.write("\n");
		(await job.done).expectCpuSplit();
	});

	test("an allocation of a negative size is left out, and the others are kept", needs.builtin, async () => {
		const program = join(folder(), "greedy");
		const source = "void *malloc(long); void use(long size) { malloc(size); } int main() { use(700); use(-1); use(-2); }";

		execFileSync("gcc", ["-w", "-fno-builtin", "-xc", "-", `-Wl,-rpath,${dirname(plain())}`, "-o", program], { input: source });
		const stacks = await profile("--mode", "memory", program);

		stacks.expect({ use: 700 });
		lineOn(stacks, /left out 2 of/);
	});

	const withGo = needsAll(needs.sampling, { skip: !succeeds("go", "version") && "Go is not installed" });

	test("a Go function with no frame keeps its caller, and a goroutine its root", withGo, async () => {
		const program = join(folder(), "leaf");

		execFileSync("go", ["build", "-o", program, new URL("workloads/leaf.go", import.meta.url).pathname]);
		for (const words of [[], ["--call-graph", "dwarf"]]) {
			const stacks = await profile(...words, program);

			assert.match(stacks.text, /^leaf;runtime.goexit[.\w]*;runtime.main;main.main;main.parse;main.leaf /m);
			assert.ok(stacks.weight("main.render", "main.leaf") > 0, stacks.text);
			// Under the runtime's preemption it is no leaf, and frame pointers still skip its caller.
			assert.doesNotMatch(stacks.text, /main.main;main.leaf \d/);
		}
	});

	test("a container that exits first has its names", isolated, async () => {
		const script = 'mount -t tmpfs none "$1"; cp -a "$0/." "$1"; exec chroot "$1" /app after-exec';
		const stacks = await profile("unshare", "--mount", "--pid", "--fork", "sh", "-c", script, rootOfItsOwn(), folder());

		assert.ok(stacks.weight("app", "main", "after_exec", "burn") > 0, stacks.text);
	});

	for (const backend of ["builtin", "bpftrace"]) {
		test(`${backend}: a running chroot in its own mount namespace has its names`, needsAll(isolated, needs[backend]), async (t) => {
			const script = 'mount -t tmpfs none "$1"; cp -a "$0/." "$1"; exec chroot "$1" /app forever';
			const { pid } = await running(t, "unshare", "--mount", "sh", "-c", script, rootOfItsOwn(), folder());

			assert.ok((await profileBusy(pid, "--backend", backend, "-p", pid)).weight("app", "burn") > 0);
			assert.ok((await profileBusy(pid, "--backend", backend, "--function", "app:burn", "-p", pid)).weight("burn") > 0);
		});
	}

	test("--cgroup takes the group's processes, those below it and those that join it, and no others", withCgroups, async (t) => {
		const group = controlGroup(t);
		const member = await running(t, plain(), "gated", "cpu");
		const joiner = await running(t, framed(), "gated", "cpu");

		await running(t, standalone(), "forever");
		fs.writeFileSync(join(group, "inner/cgroup.procs"), member.pid);
		const job = await recording("--cgroup", group.slice(CGROUPS.length));
		fs.writeFileSync(join(group, "cgroup.procs"), joiner.pid);
		// One after the other: a group has one clock on each CPU, which two at once would share by chance.
		for (const { child, done } of [member, joiner]) {
			child.stdin.write("\n");
			await done;
		}
		const stacks = await job.stop();
		for (const name of ["plain", "framed"]) stacks.expectNear(stacks.weight(name, "main", "seventy"), 350, 50);
		assert.equal(stacks.weight("standalone"), 0);
		assert.match((await record("--cgroup", "/no/such")).stderr, /is no control group/);
	});

	test("--cgroup ends with its group, even if another takes the name at once", withCgroups, async (t) => {
		const group = join(controlGroup(t), "inner"), path = folder();
		const recorder = background(t, "record", "--every", "100ms", "--cgroup", group, "-o", path);

		await until(() => fs.readdirSync(path).some((name) => name.endsWith(".pb.gz")), "it records");
		fs.rmdirSync(group);
		fs.mkdirSync(group);
		assert.equal((await recorder.done).status, 0);
	});

	test("--cgroup weighs waits, also those that began earlier", withCgroups, async (t) => {
		const group = controlGroup(t);
		const [stuck, napping] = [await running(t, plain(), "deadlock"), await running(t, throwing(), "100000")];

		await untilAsleep(stuck.pid, 2);
		for (const { pid } of [stuck, napping]) fs.writeFileSync(join(group, "cgroup.procs"), pid);
		const stacks = await timedProfile("--mode", "offcpu", "--cgroup", group, "-d", "1");
		stacks.expectAllAlong("stuck_thread");
		stacks.expectNear(stacks.weight("throwing"), stacks.microseconds, 2e5);
	});

	test("threads that start while it attaches are neither missed nor counted twice", needs.builtin, async (t) => {
		const { pid } = background(t, plain(), "breed");
		const capture = join(folder(), "capture");

		await until(() => fs.readdirSync(`/proc/${pid}/task`).length > 10, "it breeds");
		const job = await recording("-e", "syscalls:sys_enter_getppid", "--keep", capture, "-p", pid);
		await untilBusy(pid, 150);
		await job.stop();
		const births = profileOf(await run(["collapse-perf", "--tid", capture]));
		assert.ok(births.stacks.length > 10, births.text);
		assert.deepEqual(births.stacks.filter(({ weight }) => weight !== 1), []);
	});

	test("a loss is counted exactly, even at the very end, and smaller stacks cure it", needs.builtin, async () => {
		// While record is stopped, the ring overflows. It goes on only after the last event.
		const script = 'kill -STOP $PPID; "$0" burst; (sleep 0.1; kill -CONT $PPID) & exec true';
		const words = ["--function", `${plain()}:wrap_malloc`, "sh", "-c", script, plain()];
		const poor = await profile(...words);
		const lost = (stacks) => Number(/lost (\d+) events/.exec(lineOn(stacks, /lost/))[1]);
		const better = await profile(...advised(poor, /lost/), ...words);
		const all = await profile("--function", `${plain()}:wrap_malloc`, "--call-graph", "fp", plain(), "burst");

		// The records of a few forks and mappings may be lost too.
		poor.expectNear(poor.weight() + lost(poor), all.weight(), 30);
		assert.ok(better.weight() > 2 * poor.weight());
	});

	test("children too brief for the clock are told of, and a faster one sees them", needs.sampling, async () => {
		const script = ["sh", "-c", "for i in $(seq 1000); do /bin/true; done"];
		const covered = ({ stderr }) => Number(/cover (\d+)% of the target's CPU time/.exec(stderr)?.[1] ?? 100);
		const poor = await record(...script);

		// On a busy machine, the kernel may hand one clock from task to task, and few are missed.
		if (covered(poor) > 50) return;
		assert.ok(covered(await profile(.../-F \d+/.exec(lineOn(poor, /CPU time/))[0].split(" "), ...script)) > covered(poor));
	});

	const paranoid = { skip: readOrEmpty("/proc/sys/kernel/perf_event_paranoid") !== "2\n" && "it takes a level of 2" };

	test("time in the kernel that only root may see is told of", needsAll(needs.builtin, paranoid), async () => {
		const command = ["dd", "if=/dev/urandom", "of=/dev/null", "bs=1M", "count=100"];
		const copy = join(scratch, "record-for-nobody");

		fs.copyFileSync(pathOf("record"), copy);
		const poor = await run(["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", copy, ...command]);
		assert.match(lineOn(poor, /CPU time/), /cover \d% .*in the kernel; run as root/);
		assert.doesNotMatch((await profile(...command)).stderr, /in the kernel/);
	});

	test("without --keep it needs no folder to write to", needs.sampling, async () => {
		const env = { ...process.env, TMPDIR: "/no/such" };

		assert.ok(profileOf(await run(["record", plain(), "after-exec"], { env })).weight("after_exec") > 0);
	});

	for (const [backend, ...words] of [
		["builtin", "after-exec"],
		["builtin", "--mode", "hotcold", "-d", "0.3", "deadlock"],
		["builtin", "--mode", "kmem", "faults"],
		["builtin", "--mode", "memory", "family"],
		["builtin", "--slower-than", "1ms", "--function", "plain:descend", "recursive"],
		["perf", "--mode", "offcpu", "-d", "0.3", "deadlock"],
	]) {
		test(`${backend}: a kept capture has the weights that record gave, for ${words.join(" ")}`, needs[backend], async () => {
			const capture = join(folder(), "capture");
			const stacks = await profile("--backend", backend, "--keep", capture, ...words.slice(0, -1), plain(), words.at(-1));

			assert.equal((await run(["flamegraph", "--format", "folded", capture])).stdout, stacks.text);
		});
	}

	test("a kept capture has the earlier waits too, and is not summed with one of another mode", needs.builtin, async (t) => {
		const [waits, busy] = [join(folder(), "waits"), join(folder(), "busy")];
		const { pid } = background(t, plain(), "deadlock");

		await untilAsleep(pid, 2);
		const stacks = await profile("--mode", "offcpu", "--keep", waits, "-p", pid, "-d", "0.2");
		await profile("--keep", busy, plain(), "after-exec");
		assert.equal((await run(["collapse-perf", waits])).stdout, stacks.text);
		assert.equal(profileOf(await run(["collapse-perf", "--samples", waits])).weight(), 2);
		assert.match((await run(["collapse-perf", waits, busy])).stderr, /busy was recorded in another mode/);
	});

	test("samples are labelled with their process, thread, CPU and control group", withCgroups, async (t) => {
		const group = controlGroup(t);
		const { pid } = background(t, plain(), "deadlock");
		const file = join(folder(), "waits.pb.gz");
		const roots = async (key) => [...new Set(profileOf(await run(["collapse-generic", "--group-by", key, file])).stacks.map(({ frames }) => frames[0]))];

		await untilAsleep(pid, 2);
		fs.writeFileSync(join(group, "inner/cgroup.procs"), pid);
		await profile("--mode", "offcpu", "--cgroup", group, "-d", "0.1", "-o", file);
		assert.match((await roots("cgroup")).join(), /^[^,]*record-test-[\d-]+\/inner$/);
		assert.equal((await roots("tid")).length, 2);
		await profile("-o", file, plain(), "family");
		assert.match((await roots("process")).join(), /plain/);
		assert.ok((await roots("cpu")).every((root) => /\d$/.test(root)));
	});

	test("--keep makes a private file, which perf unwinds", needs.builtin, async (t) => {
		const capture = join(folder(), "perf.data");
		const { pid } = await running(t, plain(), "forever");

		for (const keep of [() => profile("--keep", capture, plain(), "after-exec"), () => profileBusy(pid, "--keep", capture, "-p", pid)]) {
			fs.writeFileSync(capture, "old");
			fs.chmodSync(capture, 0o644);
			await keep();
			assert.equal(fs.statSync(capture).mode & 0o777, 0o600);
			const report = await run(["perf", "report", "--stdio", "--no-inline", "-i", capture]);
			assert.match(report.stdout, /main\n[^]*burn/, report.stderr);
		}
	});
});
