// Builds the workloads, runs record on them, and reads what it prints.
//
// A test never guesses how long something takes: any CPU may stand still for a third of a second.
// It waits for the thing itself, with running(), recording(), untilBusy() or untilAsleep().
//
// Each workload gets its own copy of the C library, so that probes on malloc slow nothing else.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const here = fileURLToPath(new URL(".", import.meta.url));
export const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "record-test-")));
fs.chmodSync(scratch, 0o755);
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

export const succeeds = (program, ...words) => spawnSync(program, words).status === 0;
export const pathOf = (name) =>
	execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();

/** Makes an empty folder. */
export const folder = () => fs.mkdtempSync(join(scratch, "folder-"));

/** Compiles a workload once. A test asks for it by calling the result. */
function workload(name, source, ...flags) {
	const path = join(scratch, name);

	return () => {
		if (fs.existsSync(path)) return path;
		for (const library of ["libc.so.6", "libstdc++.so.6"]) {
			const original = execFileSync("g++", [`-print-file-name=${library}`], { encoding: "utf8" });
			const copy = join(scratch, library);
			if (!fs.existsSync(copy)) fs.copyFileSync(original.trim(), copy);
		}
		execFileSync(source.endsWith(".c") ? "gcc" : "g++", [
			...["-O2", "-g", "-D_GNU_SOURCE", "-fno-optimize-sibling-calls", "-pthread", ...flags],
			...[`-Wl,--disable-new-dtags,-rpath,${scratch}`, join(here, "workloads", source), "-o", path],
		]);
		return path;
	};
}

export const plain = workload("plain", "workload.c");
export const framed = workload("framed", "workload.c", "-fno-omit-frame-pointer");
export const stripped = workload("stripped", "workload.c", "-s");
export const standalone = workload("standalone", "workload.c", "-fno-omit-frame-pointer", "-static");
export const bare = workload("bare", "workload.c", "-static", "-s");
export const causes = workload("causes", "causes.c");
export const allocator = workload("liballocator.so", "allocator.c", "-shared", "-fPIC");
export const shiftedClock = workload("shifted-clock.so", "shifted-clock.c", "-shared", "-fPIC");
export const freeze = workload("freeze", "freeze.c");
export const oldKernel = workload("old-kernel", "old-kernel.c");
export const jitting = workload("jitting", "../../perfdata/workloads/busy.c", "-w");
export const newing = workload("newing", "news.cpp");
export const newingFramed = workload("newing-framed", "news.cpp", "-fno-omit-frame-pointer");
export const withLibstdcxx = workload("with-libstdc++", "workload.c", "-fno-omit-frame-pointer", "-Wl,--no-as-needed", "-lstdc++");
export const throwing = workload("throwing", "throws.cpp", "-fno-omit-frame-pointer");

/** The others have to cope without frame pointers; bpftrace cannot. */
export const suitedTo = (backend) => (backend === "bpftrace" ? framed() : plain());

const perfTakes = (...event) =>
	succeeds("perf", "record", "--no-bpf-event", "-o", "/dev/null", ...event, "true");
export const inFirstPidNamespace = fs.readlinkSync("/proc/self/ns/pid") === "pid:[4026531836]";
const hasUprobes = fs.existsSync("/sys/bus/event_source/devices/uprobe");
const hasTracepoints = hasUprobes && perfTakes("-a", "-e", "sched:sched_process_exec");

/**
 * Options for test() that skip it where the machine forbids what it needs. The tracers themselves
 * are asked, so that a fault in record cannot pass for a restriction.
 */
export const needs = Object.fromEntries(
	Object.entries({
		sampling: perfTakes("-e", "cpu-clock:u"),
		builtin: hasTracepoints,
		perf: hasTracepoints,
		bpftrace: hasUprobes && inFirstPidNamespace && succeeds("bpftrace", "-e", "BEGIN { exit(); }"),
		priority: succeeds("chrt", "--fifo", "1", "true"),
		namespaces: succeeds("unshare", "--mount", "--pid", "--fork", "true"),
	}).map(([what, allowed]) => [what, { skip: !allowed && `this machine forbids ${what}` }]),
);

export const needsAll = (...options) => options.find((option) => option.skip) ?? {};

const TRACERS = ["perf", "bpftrace", "stap"];

/** Stands in for a folder of the PATH, with all its programs but the tracers. */
function withoutTracersIn(bin) {
	if (!TRACERS.some((name) => fs.existsSync(join(bin, name)))) return bin;
	const copy = join(scratch, fs.realpathSync(bin).replaceAll("/", "-"));

	if (!fs.mkdirSync(copy, { recursive: true })) return copy;
	for (const name of fs.readdirSync(bin).filter((name) => !TRACERS.includes(name)))
		fs.symlinkSync(join(bin, name), join(copy, name));
	return copy;
}

const PATH_WITHOUT_TRACERS = process.env.PATH.split(":").map(withoutTracersIn).join(":");

/**
 * Starts a program. `done` resolves to { status, stdout, stderr } once its output is closed.
 * It finds no tracer unless it names one, has a PATH of its own, or has the option `tracers`.
 */
export function start(argv, { tracers = /(^|--backend )(perf|bpftrace|stap) /.test(argv.join(" ")), ...options } = {}) {
	const env = { ...(options.env ?? process.env) };

	if (!tracers && env.PATH === process.env.PATH) env.PATH = PATH_WITHOUT_TRACERS;
	const child = spawn(argv[0], argv.slice(1), { cwd: scratch, timeout: 240_000, ...options, env });
	const seen = { stdout: "", stderr: "" };

	for (const stream of ["stdout", "stderr"])
		child[stream].setEncoding("utf8").on("data", (text) => (seen[stream] += text));
	const done = once(child, "close").then(([status]) => ({ status, ...seen }));
	return { child, seen, done };
}

export const run = (argv, options) => start(argv, options).done;
export const record = (...words) => run(["record", ...words]);

/** Runs a shell command on a terminal of its own. All that the terminal shows is stdout. */
export const startOnTerminal = (command) =>
	start(["script", "-qec", command, "/dev/null"], { env: { ...process.env, SHELL: "/bin/bash" } });

/** Kills the process group of a detached child when the test ends, if it is still there. */
export function endWith(t, child) {
	t.after(() => {
		try {
			process.kill(-child.pid, "SIGKILL");
		} catch (error) {
			if (error.code !== "ESRCH") throw error;
		}
	});
}

/** Starts a process that lasts no longer than the test. */
export function background(t, ...argv) {
	const job = start(argv, { detached: true });

	endWith(t, job.child);
	return { ...job, pid: String(job.child.pid) };
}

export async function until(condition, what) {
	for (const deadline = Date.now() + 120_000; !condition(); await sleep(10))
		assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
}

export function readOrEmpty(path) {
	try {
		return fs.readFileSync(path, "utf8");
	} catch {
		return "";
	}
}

/** Waits until the process has that many threads, and all are asleep. */
export function untilAsleep(pid, threads) {
	const asleep = (tid) => /^State:\tS/m.test(readOrEmpty(`/proc/${tid}/status`));

	return until(() => fs.readdirSync(`/proc/${pid}/task`).filter(asleep).length === threads, "it sleeps");
}

/** As background(), for one of our workloads. It returns once that is loaded and in main(). */
export async function running(t, ...argv) {
	const job = background(t, "env", "ANNOUNCE=1", ...argv);

	await until(() => job.seen.stdout, "it runs");
	return job;
}

/** Waits until the process has, from now on, run for so many ticks of 10 ms or slept so many times. */
export function untilBusy(pid, count = 15) {
	const ticks = () => readOrEmpty(`/proc/${pid}/stat`).split(") ")[1].split(" ").slice(11, 13).map(Number);
	const sleeps = () => Number(/^voluntary_ctxt_switches:\t(\d+)/m.exec(readOrEmpty(`/proc/${pid}/status`))[1]);
	const steps = () => ticks().reduce((sum, part) => sum + part, sleeps());
	const wanted = steps() + count;

	return until(() => steps() >= wanted, "it has worked");
}

export class Profile {
	constructor(text) {
		this.text = text;
		this.stacks = text.split("\n").filter(Boolean).map((line) => {
			const [, stack, weight] = /^(.+) (\d+)$/.exec(line) ?? assert.fail(`not folded: ${line}`);
			return { frames: stack.split(";"), weight: Number(weight) };
		});
	}

	where(test) {
		return this.stacks.reduce((sum, { frames, weight }) => sum + (test(frames) ? weight : 0), 0);
	}

	/** The weight of the stacks that hold all these frames; with none, of everything. */
	weight(...names) {
		return this.where((frames) => names.every((name) => frames.includes(name)));
	}

	/** Checks an object of exact weights by frame. */
	expect(weights) {
		const found = Object.keys(weights).map((name) => [name, this.weight(name)]);
		assert.deepEqual(Object.fromEntries(found), weights);
	}

	expectNear(found, truth, tolerance) {
		assert.ok(Math.abs(found - truth) <= tolerance, `${found} is not near ${truth} in\n${this.stderr ?? ""}${this.text}`);
	}

	/** Checks a time to within 10% of what the workload measured and printed. */
	expectTime(name, frame = name) {
		const truth = Number(new RegExp(`truth ${name} (\\d+)`).exec(this.stderr)[1]);
		this.expectNear(this.weight(frame), truth, truth / 10);
	}

	/** Checks that one thread waited under these frames from start to end, which record gives to 0.1 s. */
	expectAllAlong(...names) {
		this.expectNear(this.weight(...names), this.microseconds, 60_000);
	}

	expectCpuSplit() {
		for (const [name, share] of [["seventy", 70], ["twenty", 20], ["ten", 10]])
			this.expectNear((100 * this.weight("main", name)) / this.weight(), share, 5);
	}
}

export function profileOf({ status, stdout, stderr }) {
	assert.equal(status, 0, stderr);
	return Object.assign(new Profile(stdout), { stderr });
}

/** Runs record, which has to succeed, and returns its stacks. */
export const profile = async (...words) => profileOf(await record(...words));

const PROGRESS = /\r[^\r\n]*.\[K\r|\^C/g;
const SUMMARY = /^record: .* stacks over (\S+) s; .*\n/m;

/**
 * Starts record on a terminal, where it tells when it has begun, and returns then. `done` resolves to
 * its stacks, with the `microseconds` that it recorded for; stop() presses Ctrl-C first.
 */
export async function recording(...words) {
	const output = join(folder(), "out");
	const { child, seen, done: ended } = startOnTerminal(`echo $$; exec record -o ${output} ${words.join(" ")}`);
	const done = ended.then(({ status, stdout }) => {
		const said = stdout.replace(PROGRESS, "").replaceAll("\r\n", "\n").replace(/^\d+\n/, "");
		const stacks = profileOf({ status, stdout: readOrEmpty(output), stderr: said.replace(SUMMARY, "") });

		return Object.assign(stacks, { microseconds: 1e6 * SUMMARY.exec(said)[1] });
	});

	await until(() => /\rrecording \w+ with/.test(seen.stdout) || child.exitCode !== null, "it records");
	return { pid: parseInt(seen.stdout), seen, done, stop: () => (child.stdin.write("\x03"), done) };
}

/** As profile(), with the `microseconds` that it recorded for. */
export const timedProfile = async (...words) => (await recording(...words)).done;

/** Records for as long as it takes that process to do some work. */
export async function profileBusy(pid, ...words) {
	const job = await recording(...words);

	await untilBusy(pid);
	return job.stop();
}

/** record's messages, less the one that a stall of this machine rightly brings about. */
export const remarksOf = ({ stderr }) => stderr.replace(/^.* cover [2-8]\d% .*the host of this VM.*\n/m, "");

/** The line of record's messages that is about this topic. There has to be exactly one. */
export function lineOn({ stderr }, topic) {
	const lines = stderr.split("\n").filter((line) => topic.test(line));

	assert.equal(lines.length, 1, `${topic} in: ${stderr}`);
	return lines[0];
}

/** The options that that line recommends first. */
export function advised(result, topic) {
	const options = /--(backend|call-graph|mode|runtime) [\w,]*\w( --call-graph \w+)?|--native/.exec(lineOn(result, topic));

	return (options ?? assert.fail(result.stderr))[0].split(" ");
}

/** What the workload "memory" asks for, by caller. */
export const ALLOCATED = {
	use_malloc: 100 * 1000,
	use_calloc: 10 * 30 * 70,
	use_realloc: 500 + 7000,
	use_aligned: 2 * (100 + 640 + 3000) + 10000 + 20480,
	use_strdup: 13,
	leak_many: 6000 * 24,
};

/** Makes a folder that holds a shell script by that name, and returns an environment led by it. */
export function withFake(name, script) {
	const bin = folder();

	fs.writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
	return { ...process.env, PATH: `${bin}:${process.env.PATH}` };
}
