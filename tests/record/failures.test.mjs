// Each common failure names its cause and its cure. No setting of the machine is changed: what is
// missing is missing from a private PATH or mount namespace.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
	background, folder, framed, jitting, needs, needsAll, pathOf, plain, profile, profileBusy, profileOf, readOrEmpty,
	record, remarksOf, run, running, scratch, succeeds, until, untilAsleep, withFake,
} from "./harness.mjs";

function expectFailure({ status, stdout, stderr }, pattern, expectedStatus = 1) {
	assert.match(stderr, pattern);
	assert.doesNotMatch(stderr, /\d$/m, "a message that ends in a number reads as a stack");
	assert.deepEqual([status, stdout], [expectedStatus, ""]);
}

/** Runs record in a mount namespace of its own, after a shell command there. */
const recordAfter = (setUp, ...argv) =>
	run(["unshare", "--mount", "sh", "-c", `${setUp}; exec "$@"`, "sh", ...argv]);

test("usage errors", async () => {
	for (const [words, pattern] of [
		["", /give one target/],
		["-a -p 1", /give one target/],
		["-a -- sleep 5", /use -d SECONDS/],
		["-a -e cs -e faults", /give it once/],
		["-a --function c:read --function c:write", /give it once/],
		["--check -a", /--check takes no target/],
		["--source -o a.svg -- true", /--source is for a page/],
		["--source-dir . -o a.html -- true", /--source-dir goes with --source/],
		["-p 12x", /not a list of process ids/],
		["-p 1,,2", /not a list of process ids/],
		["-a -d 0", /positive number of seconds/],
		["-a -d nan", /positive number of seconds/],
		["-a -F 0", /samples a second/],
		["-a --mode wall", /not one of cpu, offcpu/],
		["-a --backend dtrace", /not one of builtin, perf/],
		["-a --mode faults --backend bpftrace", /bpftrace cannot serve --mode faults/],
		["-a --function c:read --slower-than 50", /not a time with its unit/],
		["-a --function c:read --slower-than -1s", /not a time with its unit/],
		["-a --mode cpu --slower-than 50ms", /goes with --mode latency/],
		["-a --mode latency", /needs --function/],
		["-a --function read", /BINARY:NAME/],
		["-a --mode cpu --function libc:read", /goes with --mode calls or latency/],
		["-a --function libc:read --weight arg0);", /takes arg0 to arg5/],
		["-a --weight arg0", /goes with --mode calls or event/],
		["-a --mode event", /-e EVENT go together/],
		["-a --mode memory -F 99", /records every event/],
		["-a --mode memory --kernel", /leave out --kernel/],
		["-a --user --kernel", /exclude each other/],
		["-a --call-graph dwarf,70000", /up to 65528 bytes/],
		["-a -o other -o same --keep same", /the same file/],
	])
		expectFailure(await record("--dry-run", ...words.split(" ").filter(Boolean)), pattern, 2);
});

test("no such pid, a thread's id, no such program", async (t) => {
	const stuck = background(t, plain(), "deadlock");

	await untilAsleep(stuck.pid, 2);
	const tid = fs.readdirSync(`/proc/${stuck.pid}/task`).find((id) => id !== stuck.pid);
	expectFailure(await record("-p", "2147483647"), /no process has pid 2147483647/);
	expectFailure(await record("-p", tid), new RegExp(`is a thread.*-p ${stuck.pid}`));
	expectFailure(await record("no-such-program"), /cannot run 'no-such-program': no such program/);
	expectFailure(await record("/etc/passwd"), /not an executable file/);
});

test("a program that cannot be executed", needs.sampling, async () => {
	const script = join(folder(), "script");

	fs.writeFileSync(script, "#!/no/such/interpreter\n", { mode: 0o755 });
	expectFailure(await record(script), /cannot run .*No such file/);
});

test("output that cannot be written is refused before the command runs", needs.sampling, async () => {
	const marker = join(folder(), "ran");

	expectFailure(await record("-o", "/no/such/a.svg", "touch", marker), /cannot write \/no\/such\/a.svg/);
	expectFailure(await record("--keep", "/no/such/raw", "touch", marker), /cannot write '\/no\/such\/raw'/);
	assert.ok(!fs.existsSync(marker));
	expectFailure(await record("-o", "/dev/full", plain(), "after-exec"), /No space left/);
});

test("what takes a tracer, where there is none", needs.sampling, async () => {
	expectFailure(await record("-e", "mem:0x1000", "true"), /builtin: .*it takes perf\n.*perf: not found.*linux-perf/);
	expectFailure(await run(["record", "--backend", "stap", "true"], { tracers: false }), /stap: not found.*systemtap/);
	assert.match((await record("--check")).stdout, /^ {2}perf +not found.*\n.*bpftrace +not found[^]*^ {2}cpu +builtin$/m);
});

const WRONG_PERF = "echo 'WARNING: perf not found for kernel 6.8.0-45' >&2; exit 2";

test("a perf that does not match the kernel, or is too old", async () => {
	const argv = ["record", "--backend", "perf", "true"];

	expectFailure(await run(argv, { env: withFake("perf", WRONG_PERF) }), /does not match this kernel.*linux-tools/);
	expectFailure(await run(argv, { env: withFake("perf", "echo perf version 4.19.67") }), /too old/);
});

test("a perf without libtraceevent", needs.perf, async () => {
	const env = withFake("perf", "echo perf version 6.8.12; echo '  libtraceevent: [ OFF ]  # HAVE_LIBTRACEEVENT'");

	expectFailure(await run(["record", "--backend", "perf", "--mode", "kmem", "true"], { env }), /built without libtraceevent/);
});

test("a tracer that fails for a reason of its own is quoted, and the command does not run", needs.sampling, async () => {
	const env = withFake("perf", `[ "$1" = version ] && exec echo perf version 6.1; echo 'odd error 7' >&2; exit 255`);

	expectFailure(await run(["record", "--backend", "perf", "echo", "it ran"], { env }), /perf failed.*\n {2}"odd error 7"\n$/);
});

test("bpftrace's error is quoted, however many warnings come first", needs.bpftrace, async () => {
	const broken = `sed 's/^BEGIN$/BEGIN { nonsense(); } BEGIN/' | ${pathOf("bpftrace")} "$@"`;
	const env = withFake("bpftrace", `[ "$1" = --version ] || seq -f 'WARNING: %g things' 9 >&2; ${broken}`);

	expectFailure(await run(["record", "--backend", "bpftrace", "true"], { env }), /bpftrace failed.*\n.*ERROR: .*nonsense/);
});

test("a tracer that is killed on the way ends the recording", needs.sampling, async () => {
	const dying = "read command; echo ack >&0; read command; echo ack >&0; kill -KILL $$";
	const env = withFake("perf", `[ "$1" = version ] && exec echo perf version 6.1; ${dying}`);

	expectFailure(await run(["record", "--backend", "perf", plain(), "forever"], { env }), /perf failed.*\n {2}"Killed"\n$/);
});

test("too few descriptors", needs.sampling, async (t) => {
	const pids = Array.from({ length: 40 }, () => background(t, "sleep", "60").pid);

	expectFailure(await run(["prlimit", "--nofile=32", "record", "-d", "1", "-p", pids.join()]), /raise `ulimit -n`/);
});

test("an unknown event", needs.perf, async () => {
	expectFailure(await record("-e", "sched:no_such_tracepoint", "true"), /no such event as 'sched:no_such_tracepoint'/);
	expectFailure(await run(["record", "-e", "no-such-event", "true"], { tracers: true }), /no such event: `perf list`/);
});

test("a function that cannot be probed", needs.perf, async () => {
	const probing = (name) => record("--function", name, plain(), "calls");

	expectFailure(await probing('plain:x"; system("id")'), /has no function .* inlined, stripped/);
	expectFailure(await probing("no-such-library:f"), /give its path/);
	expectFailure(await probing("libc:strlen"), /picks an implementation at load time/);
});

const hasCounters = succeeds("perf", "stat", "-e", "branches:u", "-o", join(scratch, "stat"), "true") &&
	!readOrEmpty(join(scratch, "stat")).includes("not supported");
const withoutCounters = { skip: hasCounters && "this machine has hardware counters" };

test("no hardware counters", needsAll(needs.sampling, withoutCounters), async () => {
	assert.equal(remarksOf(await profile(plain(), "after-exec")), "");
	assert.match((await record("--backend", "perf", "-e", "cycles", "true")).stderr, /no hardware counters.*nanoseconds/);
	expectFailure(await record("-e", "cache-misses", "true"), /no counter for 'cache-misses'.*-e cpu-clock/);
	expectFailure(await record("--backend", "perf", "--call-graph", "lbr", "true"), /LBR stacks need hardware counters/);
});

const paranoid = Number(readOrEmpty("/proc/sys/kernel/perf_event_paranoid"));
const canBeNobody = succeeds("setpriv", "--reuid=65534", "true");

test("perf_event_paranoid", needsAll(needs.perf, { skip: !(canBeNobody && paranoid === 2) && "it takes root and a level of 2" }), async () => {
	const bin = join(scratch, "bin");
	const asNobody = (...words) =>
		run(["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", join(bin, "record"), ...words], {
			env: { ...process.env, HOME: scratch, TMPDIR: "/tmp" },
			tracers: true,
		});

	fs.cpSync(pathOf("record"), join(bin, "record"));
	expectFailure(await asNobody("--mode", "offcpu", "true"), /builtin: perf_event_paranoid is 2.*paranoid=1`\n.*\n.*bpftrace: it needs root/);
	expectFailure(await asNobody("-e", "context-switches", "true"), /perf: perf_event_paranoid is 2/);
	assert.match((await asNobody("--check")).stdout, /kernel names +no: .*perf_event_paranoid=1`/);
	expectFailure(await asNobody("-a", "--dry-run"), /forbids recording the whole machine.*paranoid=0`/);
	const stacks = profileOf(await asNobody(plain(), "cpu"));
	stacks.expectCpuSplit();
	assert.match(stacks.stderr, /forbids kernel events and stacks/);
});

test("kptr_restrict", needsAll(needs.perf, needs.namespaces), async () => {
	const hidden = join(folder(), "kallsyms");

	fs.writeFileSync(hidden, "0000000000000000 T _text\n0000000000000000 T _stext\n");
	const stacks = profileOf(await recordAfter(`mount --bind ${hidden} /proc/kallsyms`, "record", plain(), "after-exec"));
	assert.match(stacks.stderr, /kptr_restrict hides.*kptr_restrict=0/);
});

test("no tracefs: it is mounted, or the command to do so is given", needsAll(needs.perf, needs.namespaces), async () => {
	const unmount = "umount -a -l -t tracefs,debugfs 2>/dev/null";
	const reads = ["record", "-e", "syscalls:sys_enter_read", plain(), "calls"];
	const withoutMounting = ["setpriv", "--bounding-set=-sys_admin", "--inh-caps=-sys_admin"];

	profileOf(await recordAfter(unmount, ...reads)).expect({ read_zeros: 25 });
	expectFailure(await recordAfter(unmount, ...withoutMounting, ...reads), /tracefs is not mounted.*mount -t tracefs/);
});

test("in a pid namespace the sampler serves, and bpftrace says why it cannot", needsAll(needs.perf, needs.namespaces), async () => {
	const inside = (...words) => run(["unshare", "--pid", "--fork", "--mount-proc", "record", ...words]);

	assert.ok(profileOf(await inside(plain(), "after-exec")).weight("after_exec") > 0);
	expectFailure(await inside("--backend", "bpftrace", "true"), /pid namespace.*from the host/);
});

test("a disk that fills up ends the recording in time", needsAll(needs.sampling, needs.namespaces), async () => {
	const small = folder();

	for (const how of [["--backend", "perf"], ["--keep", join(small, "capture")]]) {
		const { status, stderr } = await recordAfter(
			`mount -t tmpfs -o size=32m none ${small}; export TMPDIR=${small}`, "record", ...how, plain(), "forever");

		assert.equal(status, 1);
		assert.match(stderr, /before the capture filled its disk.*TMPDIR/);
	}
});

test("children too brief for the clock are told of", needsAll(needs.sampling, withoutCounters), async () => {
	const { stdout, stderr } = await record("-F", "200", "sh", "-c", "for i in $(seq 2000); do /bin/true; done; times");
	const sum = (text, numbers) => text.match(numbers)?.reduce((total, number) => total + Number(number), 0) ?? 0;
	const covered = sum(stdout, /\d+$/gm) / (200 * sum(stderr, /(?<=\b0m)[\d.]+/g));
	const told = /cover \d+% of the target's CPU time: each new process.* 5\.0 ms/.test(stderr);

	// On a busy machine, the kernel may hand one clock from task to task, and few are missed.
	assert.ok(told ? covered < 0.95 : covered > 0.8, `the samples cover ${covered}: ${stderr}`);
	assert.equal(remarksOf(await profile(plain(), "cpu")), "");
});

test("a program that was deleted while it runs", needsAll(needs.perf, needs.bpftrace), async (t) => {
	const copy = join(folder(), "upgraded");

	fs.copyFileSync(framed(), copy);
	const target = await running(t, copy, "forever");
	fs.rmSync(copy);
	const words = ["--function", "upgraded:burn", "-p", target.pid];
	assert.match((await profileBusy(target.pid, "--backend", "perf", ...words)).stderr, /'upgraded' was deleted.*--backend builtin/);
	for (const backend of ["builtin", "bpftrace"])
		assert.ok((await profileBusy(target.pid, "--backend", backend, ...words)).weight("main", "forever", "burn") > 0);
});

test("a process whose main thread has exited", needsAll(needs.perf, needs.bpftrace), async (t) => {
	const { pid } = background(t, framed(), "headless");

	await until(() => /^State:\tZ/m.test(readOrEmpty(`/proc/${pid}/status`)), "it has");
	assert.match((await profileBusy(pid, "--backend", "perf", "-p", pid)).stderr, /main thread .* has exited.*--backend builtin/);
	for (const backend of ["builtin", "bpftrace"])
		assert.ok((await profileBusy(pid, "--backend", backend, "-p", pid)).weight("forever", "burn") > 0);
});

const onX86 = { skip: process.arch !== "x64" && "the workload writes x86-64 code" };

for (const backend of ["builtin", "perf", "bpftrace"]) {
	test(`${backend}: the names in a perf map are tidied`, needsAll(needs[backend], onX86), async () => {
		const cwd = folder();
		const stacks = profileOf(await run(["record", "--backend", backend, jitting(), "jit"], { cwd }));

		fs.rmSync(fs.readlinkSync(join(cwd, "jit.map")));
		for (const name of ["shop/Cart:.total", "JS:*render app.js:1:2"]) assert.ok(stacks.weight(name) > 0, stacks.text);
	});

	test(`${backend}: node without a perf map, and with one`, needs[backend], async () => {
		const script = `console.error("pid", process.pid, "runs");
			function hot(n) { let sum = 0; for (let i = 0; i < n; i++) sum += i % 7; return sum; }
			for (let i = 0; i < 300; i++) globalThis.kept = hot(1e6);`;
		const running = (...flags) => profile("--backend", backend, process.execPath, ...flags, "-e", script);
		const named = await running("--perf-basic-prof");

		fs.rmSync(`/tmp/perf-${/pid (\d+)/.exec(named.stderr)[1]}.map`);
		assert.match(named.text, /\*hot /);
		assert.doesNotMatch(named.stderr, /without a perf map/);
		assert.match((await running()).stderr, /without a perf map.*--perf-basic-prof$(?![^]*java)/m);
	});
}

test("a JIT is seen behind env and a script's first line", needs.sampling, async () => {
	const script = join(folder(), "script");
	const method = async (...words) => /--call-graph (\w+)/.exec((await record("--dry-run", ...words)).stdout)[1];

	for (const [line, expected] of [[process.execPath, "fp"], ["/usr/bin/env -S node -v", "fp"], [" /bin/sh -e", "dwarf"], ["", "dwarf"]]) {
		fs.writeFileSync(script, `#!${line}\n`, { mode: 0o755 });
		assert.equal(await method(script), expected, line);
	}
	assert.equal(await method("env", "A=1", process.execPath), "fp");
	assert.equal(await method("env"), "dwarf");
});

test("--check lists the back ends that serve each mode", needsAll(needs.perf, needs.bpftrace), async () => {
	const { status, stdout } = await run(["record", "--check"], { tracers: true });

	assert.equal(status, 0);
	for (const row of [/cpu +builtin perf bpftrace/, /leaks +builtin perf bpftrace$/m, /latency +builtin bpftrace$/m, /kmem +builtin perf$/m, /perf +perf version/, /tracefs +yes/])
		assert.match(stdout, row);
});
