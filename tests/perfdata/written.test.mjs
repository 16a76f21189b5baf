// Recordings written by hand: exact answers, other kernels, damage, and what goes to perf script.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { memoryIsNotOurs } from "../support/shell.mjs";
import { compile, folder, noElfutils as skip, run, shell, total } from "./support.mjs";
import * as w from "./writer.mjs";

const { FEATURE, FIELD, IN_KERNEL, IN_USER, KERNEL, USUAL, comm, mmap, round, sample, u32, u64 } = w;

const TEXT = 0xffffffff81000000n;
const MODULE = 0xffffffffc0000000n;

function fold(bytes, options = [], settings = {}) {
	writeFileSync(joinPath(folder, "in.data"), bytes);
	return run("collapse-perf", [...options, "in.data"], settings);
}

/** Both layouts must give the expected lines. */
function check(records, header, options, expected) {
	for (const layout of [w.fileLayout, w.pipeLayout]) {
		const { status, stdout, stderr } = fold(layout(records, header), options);

		assert.equal(status, 0, stderr);
		assert.deepEqual(stdout.split("\n").slice(0, -1), expected);
	}
}

test("records apply in order of time, across a round", { skip }, () => {
	const records = [
		comm("old"),
		mmap("/none/a", 0x1000, 0x1000),
		sample([0x1000], { time: 30 }),
		sample([0x1000], { time: 10 }),
		round,
		comm("new", { time: 20 }),
		mmap("/none/b", 0x1000, 0x1000, { time: 25 }),
		sample([0x1000], { time: 22 }),
		round,
	];

	check(records, {}, ["--time-order"], ["old;[a] 1", "new;[a] 1", "new;[b] 1"]);
});

test("the records of many CPUs are merged, on any number of threads", { skip }, () => {
	const [ROUNDS, CPUS, EACH] = [6, 5, 1500];
	const timeOf = (turn, cpu, i) => 1 + (turn * EACH + i) * CPUS + cpu;
	const records = [comm("app"), mmap("/none/a", 0, 1 << 20)];

	for (let turn = 0; turn < ROUNDS; turn++) {
		for (const cpu of [3, 0, 4, 2, 1])
			for (let i = 0; i < EACH; i++) records.push(sample([timeOf(turn, cpu, i)], { time: timeOf(turn, cpu, i) }));
		records.push(round);
	}

	const lines = Array.from({ length: ROUNDS * CPUS * EACH }, (_, i) => `app;[a <${(i + 1).toString(16)}>] 1`);

	for (const threads of ["1", "5"]) {
		check(records, {}, ["--addrs", "--time-order", "--threads", threads], lines);
		check(records, {}, ["--threads", threads], [`app;[a] ${lines.length}`]);
	}
});

test("a process keeps its maps while a thread of it lives or runs", { skip }, () => {
	const SECOND = 1e9;
	const records = [comm("app"), mmap("/none/a", 0x1000, 0x1000), w.fork(7, 8, 1), w.fork(7, 7, 1, 9)];

	records.push(w.exit(7, 2), w.exit(8, 2));
	for (let i = 1; i <= 10; i++) {
		const time = (i * SECOND) / 2;

		records.push(w.fork(7, 20 + i, time), w.exit(20 + i, time), sample([0x1000], { pid: 8, time }));
	}
	records.push(sample([0x1000], { tid: 9, time: 6 * SECOND }));
	check(records, { features: { [FEATURE.version]: w.string("6.1.0") } }, [], ["app;[a] 11"]);
});

test("a new map cuts out what it covers, and a child keeps its own", { skip }, () => {
	const chain = [0x1fff, 0x2000, 0x2fff, 0x3000, 0x4000];
	const records = [
		comm("app"),
		mmap("/none/a", 0x1000, 0x3000, { offset: 0x500 }),
		w.fork(7, 8, 1),
		mmap("/none/b", 0x2000, 0x1000, { time: 2 }),
		sample(chain, { time: 3 }),
		sample(chain, { time: 3, pid: 8 }),
		sample(chain.slice(0, 1), { time: 3, tid: 9 }),
	];

	check(records, { features: { [FEATURE.version]: w.string("6.1.0") } }, ["--addrs", "--tid"], [
		":9-7/9;[a <14ff>] 1",
		"app-7/7;[unknown <4000>];[a <2500>];[b <fff>];[b <0>];[a <14ff>] 1",
		"app-8/8;[unknown <4000>];[a <2500>];[a <24ff>];[a <1500>];[a <14ff>] 1",
	]);
});

test("addresses and exits follow the perf that recorded", { skip }, () => {
	const records = [
		comm("app"),
		mmap("/none/a", 0x1000, 0x1000),
		sample([0x1010]),
		w.exit(7, 2),
		sample([], { time: 3 }),
		sample([], { time: 3, pid: 0 }),
	];
	const by = (version) => ({ features: { [FEATURE.version]: w.string(version) } });

	check(records, by("6.1.187"), ["--addrs"], ["app 1", "app;[a <10>] 1", "swapper 1"]);
	check(records, by("6.12.95"), ["--addrs"], [":7 1", "app;[a <1010>] 1", "swapper 1"]);
});

test("modules and BPF programs", { skip }, () => {
	const program = (flags, time) =>
		w.note(17, 0, { time }, u64(MODULE + 0x9000n), u32(64, flags << 16), w.padded("bpf_prog_x"));
	const chain = [IN_KERNEL, MODULE + 0x9001n, MODULE + 0x11n, TEXT + 0x101n, IN_USER, 5];
	const records = [
		comm("app"),
		mmap("[kernel.kallsyms]_text", TEXT, 0x1000, { mode: KERNEL, offset: TEXT }),
		mmap("/lib/modules/x/snd-hda.ko.xz", MODULE, 0x1000, { mode: KERNEL }),
		program(0, 1),
		sample(chain, { time: 2 }),
		program(1, 3),
		sample(chain, { time: 4 }),
	];

	writeFileSync(
		joinPath(folder, "kallsyms"),
		"ffffffff81000000 T _text\nffffffff81000100 T vfs_read\nffffffffc0000010 t play\t[snd_hda]\n",
	);
	check(records, {}, ["--kallsyms", "kallsyms", "--kernel"], [
		"app;[unknown];vfs_read_[k];play_[k];[unknown] 1",
		"app;[unknown];vfs_read_[k];play_[k];bpf_prog_x 1",
	]);
});

test("another kernel is named by its vmlinux or its cached list, or not at all", { skip }, () => {
	const id = "ab".repeat(20);

	compile("plugin.c", "vmlinux", "-shared", "-DWORK=schedule", `-Wl,--build-id=0x${id}`);

	const at = (name) => BigInt(`0x${shell(`nm vmlinux | grep ' ${name}$'`).split(" ")[0]}`);
	const bytes = w.fileLayout(
		[
			comm("app"),
			mmap("[kernel.kallsyms]_init", TEXT, 0x9000, { mode: KERNEL, offset: TEXT }),
			sample([IN_KERNEL, TEXT + at("schedule") - at("_init")]),
		],
		{
			features: {
				[FEATURE.release]: w.string("9.9"),
				[FEATURE.buildIds]: w.buildId("[kernel.kallsyms]", id, KERNEL),
			},
		},
	);
	const nameless = fold(bytes);

	assert.equal(nameless.stdout, "app;[[kernel.kallsyms]] 1\n");
	assert.match(nameless.stderr, /kernel frames have no names.*--kallsyms/);
	assert.match(fold(bytes, ["--kallsyms", "vmlinux"]).stderr, /'vmlinux' is not a regular file of/);

	shell(`cache=.debug/.build-id/ab/${id.slice(2)}; mkdir -p $cache
		printf 'ffffffffa0000000 T _init\nffffffffa0000001 T cached\n' > $cache/kallsyms
		install -D vmlinux root/usr/lib/debug/boot/vmlinux-9.9`);
	assert.equal(fold(bytes).stdout, "app;cached 1\n");
	assert.equal(fold(bytes, ["--symfs", "root"]).stdout, "app;schedule 1\n");
});

test("a binary from another host, with no build-id, is used with a warning", { skip }, () => {
	const records = [mmap(process.execPath, 0, 9), sample([1])];
	const bytes = w.fileLayout(records, { features: { [FEATURE.host]: w.string("far away") } });

	assert.match(fold(bytes).stderr, /from 'far away' and has no build-id for 1 of its binaries/);
	assert.doesNotMatch(fold(bytes, ["--symfs", "/"]).stderr, /far away/);
});

test("a path to a pipe or a device is not opened", { skip }, () => {
	shell("mkfifo fifo");

	const records = [mmap(`${folder}/fifo`, 0, 9), mmap("/dev/stdin", 9, 9), sample([1, 9])];

	check(records, {}, ["--no-comm"], ["[stdin];[fifo] 1"]);
});

test("a tracepoint's fields are read at their own size and sign", { skip }, () => {
	const format =
		"name: io\nID: 5\nformat:\n\tfield:int bytes;\toffset:0;\tsize:4;\tsigned:1;\n" +
		"\tfield:u8 times;\toffset:4;\tsize:1;\tsigned:0;\n";
	const header = {
		events: [{ type: 2, config: 5, name: "a:io", fields: USUAL | FIELD.raw }],
		features: { [FEATURE.tracing]: Buffer.from(format) },
	};
	const records = [10, -1, 300].map((bytes) => sample([], { more: [u32(8, bytes, 0xff02)] }));

	check([comm("app"), ...records], header, ["--weight", "bytes*times"], ["app 620"]);
});

test("a compressed record may end anywhere", { skip }, () => {
	const records = [comm("app"), ...Array.from({ length: 9000 }, () => sample([1, 2]))];

	for (const [size, type] of [[7, 81], [60000, 81], [333, 83]])
		check(w.compressed(records, size, type), {}, [], ["app;[unknown];[unknown] 9000"]);
});

test("a record that perf's compressor kept back is no damage, but a cut is", { skip }, () => {
	const records = Array(1200).fill(sample([]));
	const [full] = w.compressed(records, 65500);
	const [short] = w.compressed(records, 30000);
	const whole = fold(w.pipeLayout([full, round]));

	assert.deepEqual([whole.status, whole.stdout], [0, ":7 1110\n"]);
	assert.match(whole.stderr, /left out its last few records/);
	assert.equal(fold(w.pipeLayout([round, full])).status, 1);
	assert.match(fold(w.pipeLayout([short, round])).stderr, /corrupt.*compressed data is damaged/);
});

test("no changed bit of the compressed data's framing loses samples in silence", { skip }, () => {
	const [packed] = w.compressed([sample([]), sample([]), sample([])], 60000);

	// The frame's header, the first block's, and the type and size of the first record.
	for (const at of [8, 12, 14, 15, 16, 17, 18, 23, 24])
		for (const bit of [0x20, 0x80]) {
			const changed = Buffer.from(packed);

			changed[at] ^= bit;

			const { status, stdout, stderr } = fold(w.fileLayout([changed, round], { features: { [FEATURE.version]: w.string("6.1") } }));

			assert.ok(status === 1 || total(stdout) === 3, `bit ${bit} at ${at}`);
			assert.doesNotMatch(stderr, /left out its last/);
		}
});

test("recordings that were joined give their sum", { skip }, () => {
	const many = Array(3000).fill(sample([]));
	const parts = [w.fileLayout([comm("file"), ...many]), w.pipeLayout([comm("pipe"), ...many])];

	for (const order of [[0, 0], [1, 1], [0, 1, 0], [1, 0, 1]]) {
		const input = w.join(order.map((part) => parts[part]));
		const expected = ["file", "pipe"]
			.map((name, part) => `${name} ${3000 * order.filter((each) => each === part).length}\n`)
			.filter((row) => !row.endsWith(" 0\n"));

		for (const { status, stdout } of [fold(input), fold(gzipSync(input)), run("collapse-perf", [], { input })])
			assert.deepEqual([status, stdout], [0, expected.join("")]);
	}
	assert.match(fold(w.join(parts[0], Buffer.alloc(9))).stderr, /passed over 9 bytes that follow/);
	assert.equal(fold(w.join(parts[0], parts[0].subarray(0, 9000))).status, 1);
});

test("a cut gzip gives the whole samples before the cut, however few", { skip }, () => {
	for (const layout of [w.fileLayout, w.pipeLayout])
		for (const count of [5, 2000, 9000]) {
			const bytes = layout(Array(2 * count).fill(sample([])));
			const cut = bytes.indexOf(sample([])) + count * sample([]).length + 9;
			const { status, stdout, stderr } = fold(gzipSync(bytes.subarray(0, cut), { finishFlush: 2 }));

			assert.deepEqual([status, stdout], [1, `:7 ${count}\n`]);
			assert.match(stderr, /gzip data is cut short/);
		}
});

test("perf's own messages among piped records are passed over", { skip }, () => {
	const [before, warning, after] = [
		"Lowering default frequency rate from 4000 to 100.\n",
		"Warning:\n3 out of order events recorded.\nAnd so on.\n\n",
		"[ perf record: Woken up 1 times to write data ]\n\n",
	].map((text) => Buffer.from(text));
	const { status, stdout, stderr } = fold(w.join(before, w.pipeLayout([sample([]), warning, sample([]), after])));

	assert.deepEqual([status, stdout, stderr], [0, ":7 2\n", ""]);
});

test("an inherited counter has a value for each thread", { skip }, () => {
	const read = (tid, value, time) => sample([], { tid, time, read: [value, 1] });
	const records = [read(7, 100, 1), read(8, 30, 2), read(7, 150, 3), read(8, 50, 4), read(8, 5, 5)];
	const event = { fields: USUAL | FIELD.read, format: 4 };

	check(records, { events: [{ ...event, flags: 2n }] }, [], [":7 150", ":8 55"]);
	check([read(7, 100, 1), read(8, 130, 2)], { events: [event] }, [], [":7 100", ":8 30"]);
});

test("an old perf's recording, with no names for its events", { skip }, () => {
	const events = [{ type: 0, config: 5 }, { type: 1, config: 6 }, { type: 3, config: 0x10002 }, { type: 2, config: 9 }];
	const header = { events: events.map((event) => ({ ...event, name: "" })) };
	const samples = events.map((_, i) => sample([], { id: i + 1 }));
	const named = w.record(65, 0, u64(9), w.padded("kmem:kfree"));
	const oldest = w.fileLayout(samples, header);

	assert.match(
		fold(w.pipeLayout([named, ...samples], header)).stderr,
		/kept branch-misses .*dropped major-faults .*LLC-load-misses .*kmem:kfree/,
	);
	oldest.write("PERFFILE");
	u64(72).copy(oldest, 8);
	assert.equal(fold(oldest, ["--event-filter", "major-faults"]).stdout, ":7 1\n");
});

test("simpleperf's own records are passed over, and its ids are known", { skip }, () => {
	const records = [w.record(32769, 0, u32(0)), w.record(32774, 0, u64(1, 1, 77)), sample([], { id: 77 })];
	const { status, stdout, stderr } = fold(w.fileLayout(records, { events: [{}, { name: "late" }] }), ["--event-filter", "late"]);

	assert.deepEqual([status, stdout], [0, ":7 1\n"]);
	assert.match(stderr, /is from simpleperf.*--symfs/);
});

test("a kernel that is known only by its address is doubted", { skip }, () => {
	const text = BigInt(`0x${/^(\w+) . _text$/m.exec(readFileSync("/proc/kallsyms", "latin1"))?.[1] ?? 0}`);
	const records = [mmap("[kernel.kallsyms]_text", text, 0x9000, { mode: KERNEL, offset: text }), sample([IN_KERNEL, text])];

	assert.match(fold(w.pipeLayout(records)).stderr, /(may be wrong|have no names).*--kallsyms/);
});

test("a tracepoint's sample that perf wrote again in the next round counts once", { skip }, () => {
	const tracepoint = { events: [{ type: 2, name: "a:b" }] };
	const [first, second] = [1, 2].map((time) => sample([], { time }));

	check([first, second, round, second, round], tracepoint, [], [":7 2"]);
	check([first, first, round, second, round], tracepoint, [], [":7 3"]);
	check([first, second, round, second, round], {}, [], [":7 3"]);
});

test("samples of a guest are counted and left out", { skip }, () => {
	const { stdout, stderr } = fold(w.fileLayout([sample([]), sample([], { mode: 5 })]));

	assert.equal(stdout, ":7 1\n");
	assert.match(stderr, /left out 1 samples of virtual machines/);
});

test("a cut at any byte gives the whole samples before it, and status 1", { skip }, () => {
	const one = sample([1, 2]);

	for (const layout of [w.fileLayout, w.pipeLayout]) {
		const bytes = layout([one, one, one]);
		const first = bytes.indexOf(one);

		for (let size = 8; size < bytes.length; size += 11) {
			const { status, stdout, stderr } = fold(bytes.subarray(0, size));
			const whole = Math.min(3, Math.max(0, Math.floor((size - first) / one.length)));

			assert.equal(total(stdout), whole, `${size} bytes`);
			// A stream does not say how long it is, so one cut between records looks whole.
			if (layout === w.pipeLayout && status === 0) continue;
			assert.equal(status, 1, `${size} bytes`);
			assert.match(stderr, /in\.data: truncated/);
		}
	}

	const { status, stderr } = fold(w.pipeLayout([one, one]).subarray(0, -1));

	assert.equal(status, 1);
	assert.match(stderr, /truncated after \d+ bytes; only the samples that are whole were kept/);
});

test("what a killed recorder left is read", { skip }, () => {
	const bytes = w.fileLayout([comm("app"), sample([])]);
	const end = Number(bytes.readBigUInt64LE(40) + bytes.readBigUInt64LE(48));

	bytes.writeBigUInt64LE(0n, 48);

	const { status, stdout, stderr } = fold(bytes.subarray(0, end), ["--event-filter", "cpu-clock"]);

	assert.deepEqual([status, stdout], [1, "app 1\n"]);
	assert.match(stderr, /unfinished: perf record was killed/);
});

for (const [fault, bad, header] of [
	["a record of size 0", u32(9, 0)],
	["zeros", Buffer.alloc(64)],
	["text", Buffer.from("a line of text in the middle\n")],
	["an absurd chain", w.record(9, 2, u64(1, 0, 0, 9, 1, 1n << 61n))],
	["a map with no body", w.record(10, 2)],
	["damaged compression", w.record(81, 0, u64(1, 2, 3))],
	["a sample of no event", sample([], { id: 99 }), { events: [{}, {}] }],
])
	test(`${fault} among the records is reported`, { skip }, () => {
		for (const layout of [w.fileLayout, w.pipeLayout]) {
			const { status, stdout, stderr } = fold(layout([sample([]), bad], header));

			assert.deepEqual([status, stdout], [1, ":7 1\n"]);
			assert.match(stderr, /in\.data: corrupt/);
		}
	});

test("the samples after one that makes no sense are kept", { skip }, () => {
	const { status, stdout, stderr } = fold(w.fileLayout([w.record(9, 2, u64(1)), sample([])]));

	assert.deepEqual([status, stdout], [1, ":7 1\n"]);
	assert.match(stderr, /corrupt: 1 of its records make no sense/);
});

test("absurd sizes in the header are refused in little memory", { skip }, () => {
	const good = w.fileLayout([sample([])]);
	const featureSize = Number(good.readBigUInt64LE(40) + good.readBigUInt64LE(48)) + 8;
	const limit = memoryIsNotOurs ? "" : "ulimit -v 200000;";

	// The sizes and places of an attr, the attrs, the data, an event's ids, and a feature.
	for (const at of [16, 24, 32, 40, 48, 240, 248, featureSize])
		for (const value of [1n << 31n, 1n << 62n, -1n]) {
			const bytes = Buffer.from(good);

			u64(value).copy(bytes, at);
			writeFileSync(joinPath(folder, "in.data"), bytes);

			const { status, stderr } = run("bash", ["-c", `${limit} collapse-perf in.data`]);

			assert.equal(status, 1, `${value} at ${at}`);
			assert.match(stderr, /in\.data: .*(truncated|corrupt)/);
		}
});

const measured = skip || memoryIsNotOurs;

function peakKiB(feed) {
	const { stdout, stderr } = run("bash", ["-c", `${feed} | /usr/bin/time -f %M collapse-perf`]);

	return { weight: total(stdout), peak: Number(stderr.trim().split("\n").at(-1)) };
}

test("memory does not grow with the file", { skip: measured }, () => {
	const chain = Array.from({ length: 100 }, (_, i) => i);
	const batch = Array.from({ length: 1000 }, (_, time) => sample(chain, { time: time + 1 }));

	writeFileSync(joinPath(folder, "head"), w.pipeLayout([]));
	writeFileSync(joinPath(folder, "round"), w.join(batch, round));

	const [few, many] = [30, 300].map((rounds) => peakKiB(`cat head ${"round ".repeat(rounds)}`));

	assert.deepEqual([few.weight, many.weight], [30_000, 300_000]);
	assert.ok(many.peak < few.peak + 4096, `${few.peak} KiB grew to ${many.peak}`);
});

test("the maps of processes that have ended take no memory", { skip: measured }, () => {
	const peakFor = (processes) => {
		const records = [];

		for (let pid = 10; pid < 10 + processes; pid++) {
			const time = pid * 1e8;

			records.push(w.fork(7, pid, time));
			for (let i = 1; i <= 200; i++) records.push(mmap("/none/a", i * 16, 16, { pid, time }));
			records.push(sample([16], { pid, time }), w.exit(pid, time), round);
		}
		writeFileSync(joinPath(folder, "ended"), w.pipeLayout(records));
		return peakKiB("cat ended");
	};
	const [few, many] = [100, 1000].map(peakFor);

	assert.deepEqual([few.weight, many.weight], [100, 1000]);
	assert.ok(many.peak < few.peak + 4096, `${few.peak} KiB grew to ${many.peak}`);
});

test("many forks of a process with many maps stay small", { skip: measured }, () => {
	const records = [];

	for (let i = 30_000; i > 0; i--) records.push(mmap("/none/a", i * 16, 16));
	for (let pid = 10; pid < 30_010; pid++)
		records.push(w.fork(7, pid, 0), mmap("/none/b", pid * 16, 8, { pid }), sample([16], { pid }));
	writeFileSync(joinPath(folder, "forks"), w.pipeLayout(records));

	const { weight, peak } = peakKiB("cat forks");

	assert.equal(weight, 30_000);
	assert.ok(peak < 200_000, `${peak} KiB`);
});

test("a binary that is mapped by many paths is read once", { skip: measured }, () => {
	const records = [];

	for (let i = 1; i <= 1000; i++)
		records.push(mmap("/.".repeat(i) + process.execPath, 0, 1 << 30), sample([1], { time: 0 }));
	writeFileSync(joinPath(folder, "paths"), w.pipeLayout(records));

	const { weight, peak } = peakKiB("cat paths");

	assert.equal(weight, 1000);
	assert.ok(peak < 200_000, `${peak} KiB`);
});

test("a terminal is shown progress only when the work is long", { skip }, () => {
	const onTerminal = (command) => run("script", ["-qec", command, "/dev/null"]).stdout;
	const chain = Array.from({ length: 1000 }, (_, i) => i);

	writeFileSync(joinPath(folder, "short"), w.pipeLayout([]));
	assert.doesNotMatch(onTerminal("collapse-perf short"), /% read/);

	// Stopping the reader in mid-file makes the work long on any machine. Both run on one CPU, so that
	// the reader cannot finish while the shell is held up.
	writeFileSync(joinPath(folder, "long"), w.pipeLayout(Array(20_000).fill(sample(chain, { time: 0 }))));
	writeFileSync(
		joinPath(folder, "stall"),
		`taskset -pc "$(awk '{ print $39 }' /proc/$$/stat)" $$ >/dev/null
		nice -n 19 collapse-perf long >/dev/null &
		while read -r _ bytes </proc/$!/io && ((bytes < 2000000)); do :; done
		kill -STOP $!; sleep 0.6; kill -CONT $!; wait`,
	);
	assert.match(onTerminal("bash stall"), /collapse-perf: \d+% read, \d+ samples\r/);
});

/** Puts a stand-in for perf on PATH, which notes what it was given. */
function withPerf(body) {
	mkdirSync(joinPath(folder, "bin"), { recursive: true });
	writeFileSync(joinPath(folder, "bin/perf"), `#!/bin/sh\necho "$@" > words\ncat /dev/stdin > given\n${body}`, {
		mode: 0o755,
	});
	return { env: { PATH: `${folder}/bin:${process.env.PATH}` } };
}

const PRINT = "printf 'app 7/7 1.0: 5 cycles:\\n\\t11 main (/app)\\n\\n'\n";

for (const [reason, header] of [
	["is from another architecture", { features: { [FEATURE.arch]: w.string("sparc64") } }],
	["has a hardware trace", { features: { [FEATURE.auxtrace]: u64(0) } }],
	["has LBR call stacks", { events: [{ fields: USUAL | FIELD.branches, branches: 1 << 11 }] }],
	["has deferred call chains", { events: [{ flags: 1n << 38n }] }],
])
	test(`a recording that ${reason} goes to perf script, whole`, { skip }, () => {
		for (const layout of [w.fileLayout, w.pipeLayout]) {
			const input = layout(Array(9000).fill(sample([1])), header);
			const { status, stdout, stderr } = run("collapse-perf", [], { input, ...withPerf(PRINT) });

			assert.deepEqual([status, stdout], [0, "app;main 5\n"]);
			assert.equal(stderr, `collapse-perf: stdin ${reason}, so 'perf script' is reading it\n`);
			assert.ok(readFileSync(joinPath(folder, "given")).equals(input));
		}
	});

test("perf script gets our options, and its failure is ours", () => {
	const swapped = w.join(Buffer.from("2ELIFREP"), Buffer.alloc(96));
	const options = ["--symfs", "bin", "--kallsyms", "in.data"];
	const failed = fold(swapped, options, withPerf(`${PRINT}exit 3`));

	assert.deepEqual([failed.status, failed.stdout], [1, "app;main 5\n"]);
	assert.match(failed.stderr, /'perf script' ended with status 3, so samples may be missing/);
	assert.match(shell("cat words"), /^script .*--symfs bin --kallsyms in\.data$/m);

	const missing = run(shell("command -v collapse-perf").trim(), ["in.data"], { env: { PATH: "/none" } });

	assert.equal(missing.status, 1);
	assert.match(missing.stderr, /is from another architecture, so it takes perf to read it/);
});
