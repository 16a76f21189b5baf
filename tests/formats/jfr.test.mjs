// The shapes that other JVMs and profilers give JFR files, and files that are wrong.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { folded } from "../support/captures.mjs";
import { seeded } from "../support/random.mjs";
import { bash, folderWith } from "../support/shell.mjs";
import { Chunk, counted, TYPES } from "./jfr-file.mjs";
import { pprofFile } from "./pprof-file.mjs";

const bytesOf = (...parts) => Buffer.concat(parts.map((part) => part.bytes?.() ?? part));
const read = (input, options = "") => bash(`flamegraph --format folded ${options}`, { input: bytesOf(input) });

function sampled(frames, options) {
	const chunk = new Chunk(options);

	return chunk.sample(chunk.stack(frames));
}

function assertRefused(input, cause) {
	const { status, stdout, stderr } = read(input);

	assert.match(stderr, cause);
	assert.deepEqual([status, stdout], [1, ""]);
}

test("each chunk has its own types and keys, which may be negative", () => {
	const reversed = Object.fromEntries(Object.entries(TYPES).reverse());
	const last = sampled(Array(9).fill("c/C h"), { key: (index) => (index % 3 ? -1 - index : index << 9) });

	last.pools["java.lang.Thread"] = [];
	assert.equal(read(bytesOf(sampled(["a/A f"]), sampled(["b/B g"], { types: reversed }), last), "--collapse-recursion").stdout, "a.A.f 1\nb.B.g 1\nc.C.h 1\n");
});

test("a method is one frame in any tier and any run, and a C function has no class", () => {
	for (const [frame, name] of [
		["a/B$1 f ()V Inlined", "a.B$1.f"],
		["java/lang/Object wait (J)V Native", "java.lang.Object.wait"],
		["a/B$$Lambda$14/1078694789 run", "a.B$$Lambda.run"],
		["a/B$$Lambda$14+0x0000000800c03000.8421 run", "a.B$$Lambda.run"],
		["a/B$$Lambda.0x00007f81 run", "a.B$$Lambda.run"],
		["java/lang/invoke/LambdaForm$MH+0x0800/12 invoke", "java.lang.invoke.LambdaForm$MH.invoke"],
		["libjvm.so Thread::call_run ()L; C++", "Thread::call_run"],
		[" schedule (Lk;)L; Kernel", "schedule_[k]"],
	])
		assert.equal(read(sampled([frame])).stdout, `${name} 1\n`);
});

test("traces that share their callers, or only seem to, each keep their own frames and threads", () => {
	const random = seeded(1);
	const chunk = new Chunk({ key: (index) => 1 + index * 128 }); // Keys that start with one byte.
	const methods = [0, 1, 2].map((i) => chunk.constant("jdk.types.Method", chunk.class("A"), chunk.symbol(`f${i}`), 0));
	const threads = ["x", "y"].map((name, i) => chunk.constant("java.lang.Thread", name, 1 + i, name));
	const samples = [];
	let calls = [];

	for (let i = 0; i < 100; i++) {
		calls = [...calls.slice(0, random(1000)), ...Array.from({ length: 1 + random(600) }, () => random(3))];

		const trace = chunk.constant("jdk.types.StackTrace", 0, counted(calls.map((call) => [methods[call], 7, 0]).reverse()));

		for (const thread of [random(2), random(2), random(2)]) {
			chunk.sample(trace, { thread: threads[thread] });
			samples.push({ frames: ["xy"[thread], ...calls.map((call) => `A.f${call}`)], weight: 1 });
		}
	}
	assert.equal(read(chunk, "--by-thread").stdout, folded(samples));
	assert.equal(read(chunk).stdout, folded(samples.map(({ frames }) => ({ frames: frames.slice(1), weight: 1 }))));
});

test("strings come in five encodings", () => {
	const chunk = new Chunk();
	const stack = chunk.stack(["A f"]);

	for (const name of [
		Buffer.from([0]),
		[2, chunk.constant("java.lang.String", "pooled")],
		[4, counted([0x4e16, 0xd83d, 0xde00])],
		Buffer.from([5, 2, 0x41, 0xe9]),
	])
		chunk.sample(stack, { thread: chunk.constant("java.lang.Thread", "os", 7, name) });
	assert.equal(read(chunk, "--by-thread").stdout, "Aé;A.f 1\nos;A.f 1\npooled;A.f 1\n世😀;A.f 1\n");
});

test("async-profiler's wall-clock samples are not CPU time", () => {
	const chunk = new Chunk();
	const old = new Chunk().add("jdk.ActiveSetting", "event", "wall");

	for (const state of ["DEFAULT", "RUNNABLE", "SLEEPING"])
		chunk.sample(chunk.stack([`A ${state}`]), { state: chunk.constant("jdk.types.ThreadState", `STATE_${state}`) });
	chunk.add("profiler.WallClockSample", 0, chunk.stack(["A batch"]), 40);
	old.sample(old.stack(["A f"]), { state: old.constant("jdk.types.ThreadState", "STATE_RUNNABLE") });
	assert.equal(read(chunk).stdout, "A.DEFAULT 1\n");
	assert.equal(read(chunk, "--metric wall").stdout, "A.RUNNABLE 1\nA.SLEEPING 1\nA.batch 40\n");
	assert.equal(read(old, "--metric wall").stdout, "A.f 1\n");
});

test("no byte is counted twice, and the default is cpu wherever in the file it comes", () => {
	const chunk = new Chunk();
	const stack = chunk.stack(["A f"]);

	assert.equal(read(chunk.add("jdk.JavaMonitorEnter", 3, stack)).stdout, "A.f 3000\n");
	assert.equal(read(chunk.add("jdk.ObjectAllocationSample", stack, 5000)).stdout, "A.f 5000\n");
	chunk.add("jdk.ObjectAllocationInNewTLAB", stack, 16, 900).add("jdk.ObjectAllocationOutsideTLAB", stack, 70);
	assert.equal(read(chunk).stdout, "A.f 970\n");
	assert.equal(read(bytesOf(chunk, sampled(["B g"]))).stdout, "B.g 1\n");
});

test("a batch of wall-clock samples lasts as long as it says, or as its interval makes it", () => {
	const spanned = { ...TYPES, "profiler.WallClockSample": `${TYPES["profiler.WallClockSample"]} timeSpan:long` };
	const batch = (chunk, ...span) => chunk.add("profiler.WallClockSample", 0, chunk.stack(["A f"]), 100, ...span);
	const settings = (...pairs) => pairs.reduce((chunk, pair) => chunk.add("jdk.ActiveSetting", ...pair), new Chunk());

	for (const [input, inASecond] of [
		[batch(new Chunk()), 20],
		[batch(settings(["wall", "200000000"], ["interval", "10000000"])), 5],
		[bytesOf(settings(["interval", "25000000"]), batch(new Chunk())), 40],
		[batch(new Chunk({ types: spanned }), 99 * 1e5), 10],
	])
		assert.equal(read(input, "--time +0,+1").stdout, `A.f ${inASecond}\n`);
});

test("a thread's first allocation sample loses what came before the recording", () => {
	const types = {
		...TYPES,
		"jdk.ObjectAllocationSample": "startTime:long eventThread:*java.lang.Thread stackTrace:*jdk.types.StackTrace weight:long",
		"jdk.ThreadAllocationStatistics": "startTime:long allocated:long thread:*java.lang.Thread",
	};
	const recording = (threads) => {
		const chunk = new Chunk({ types });

		for (const [name, first, atStart, atEnd] of threads) {
			const [thread, stack] = [chunk.constant("java.lang.Thread", name, 1, name), chunk.stack([`A ${name}`])];

			chunk.add("jdk.ObjectAllocationSample", 20, thread, stack, 100).add("jdk.ObjectAllocationSample", 10, thread, stack, first);
			if (atEnd) chunk.add("jdk.ThreadAllocationStatistics", 30, atEnd, thread);
			if (atStart) chunk.add("jdk.ThreadAllocationStatistics", name.length, atStart, thread);
		}
		return read(chunk).stdout;
	};

	assert.equal(
		recording([
			["again", 3030, 9000, 9140],
			["exits", 9030, 9000],
			["old", 9030, 9000, 9140],
			["right", 500, 400, 1010],
			["young", 700],
		]),
		"A.again 140\nA.exits 130\nA.old 130\nA.right 600\nA.young 800\n",
	);
	assert.equal(recording([["uncounted", 9030]]), "A.uncounted 200\n");
});

test("I/O that reached its throttle is said to be too low", () => {
	const types = {
		...TYPES,
		"jdk.ActiveSetting": "id:long name:java.lang.String value:java.lang.String",
		"jdk.SocketRead": "startTime:long duration:long stackTrace:*jdk.types.StackTrace",
	};
	const messages = (throttle, perSecond) => {
		const chunk = new Chunk({ types });
		const stack = chunk.stack(["A read"]);

		for (let i = 0; i < 3 * perSecond; i++) chunk.add("jdk.SocketRead", Math.round((i * 1e6) / perSecond), 10, stack);
		return read(chunk.add("jdk.ActiveSetting", chunk.idOf("jdk.SocketRead"), "throttle", throttle)).stderr;
	};

	assert.match(messages("300/s", 295), /'offcpu' is likely too low.* 300 events.*'jdk.SocketRead#throttle=off'/);
	assert.deepEqual([messages("300/s", 100), messages("off", 295)], ["", ""]);
});

test("samples of different periods compare as times, in a pprof copy too", (t) => {
	const types = { ...TYPES, "jdk.ActiveSetting": "startTime:long id:long name:java.lang.String value:java.lang.String" };
	const native = new Chunk({ types: { ...types, "jdk.NativeMethodSample": "stackTrace:*jdk.types.StackTrace" } });

	for (const [type, period] of [["jdk.ExecutionSample", "10 ms"], ["jdk.NativeMethodSample", "20 ms"]])
		native.add("jdk.ActiveSetting", 0, native.idOf(type), "period", period);

	const recording = (count, ...periods) => {
		const chunk = new Chunk({ types }), stack = chunk.stack(["A f"]);

		for (let i = 0; i < count; i++) chunk.sample(stack);
		// The earliest holds, wherever it stands.
		for (const [time, period] of [...periods.entries()].reverse())
			chunk.add("jdk.ActiveSetting", time, chunk.idOf("jdk.ExecutionSample"), "period", period);
		return chunk.bytes();
	};
	const [slow, fast] = [recording(3, "20 ms", "1 ms"), recording(6, "10 ms")];
	const cwd = folderWith(t, {
		slow, fast, joined: bytesOf(slow, fast), unknown: recording(5),
		async: sampled(["A f"]).add("jdk.ActiveSetting", "event", "cpu").add("jdk.ActiveSetting", "interval", "5000000").bytes(),
		plain: "A.f 1\n",
		vague: pprofFile([{ stack: ["A.f"], values: [8] }], { period: ["samples/milliseconds", 1] }),
		owing: pprofFile([{ stack: ["A.f"], values: [-2] }], { period: ["samples/milliseconds", 2] }),
		native: native.sample(native.stack(["A f"])).add("jdk.NativeMethodSample", native.stack(["A f"])).bytes(),
		go: pprofFile([{ stack: ["A.f"], values: [1, 7e6] }], { types: ["samples/count", "cpu/nanoseconds"] }),
	});

	for (const [command, weights] of [
		["difffolded slow fast", "60000000 60000000"],
		["difffolded slow slow", "3 3"],
		["difffolded slow unknown", "3 5"],
		["difffolded slow async", "60000000 5000000"],
		["difffolded go slow", "7000000 60000000"],
		["flamegraph slow -o a.pb && flamegraph fast -o b.pb && difffolded a.pb b.pb", "60000000 60000000"],
		["collapse-generic --metric cpu fast slow", "120000000"],
		["collapse-generic --countname ms slow", "60"],
		["collapse-generic joined", "6"],
		["collapse-generic --countname samples fast slow", "9"],
		["difffolded vague slow", "8000000 60000000"],
		["collapse-generic owing vague", "4000000"],
		["flamegraph vague plain -o c.pb && collapse-generic c.pb slow", "12"],
		["collapse-generic --metric wall --countname ms native", "30"],
	])
		assert.equal(bash(command, { cwd }).stdout, `A.f ${weights}\n`, command);
});

test("a flame chart is in order of time", () => {
	const chunk = new Chunk();
	const [a, b] = ["A a", "B b"].map((frame) => chunk.stack([frame]));

	chunk.sample(a, { time: 3 }).sample(a, { time: 1 }).sample(b, { time: 2 });
	assert.equal(read(chunk, "--flamechart").stdout, "A.a 1\nB.b 1\nA.a 1\n");
});

test("what the recording lacks is told", () => {
	const chunk = new Chunk().sample(77).add("jdk.DataLoss", 100);
	const { stdout, stderr } = read(chunk.sample(chunk.constant("jdk.types.StackTrace", 0, counted([[77, 0, 0]]))));

	assert.equal(stdout, "[no stack] 1\n[unknown] 1\n");
	assert.match(stderr, /lost events[^]*1 of 2 events refer to a stack[^]*lacks some methods/);
	assert.match(read(new Chunk()).stderr, /holds no samples/);
});

test("a cut file says so, and gives its whole chunks", () => {
	const whole = sampled(["A f"]).bytes();
	const running = Buffer.from(whole).fill(1, 64, 65);

	for (const length of [4, 67, 68, 100, whole.length - 1]) assertRefused(whole.subarray(0, length), /cut short/);
	for (const input of [bytesOf(whole, whole.subarray(0, 2)), bytesOf(whole, whole.subarray(0, 99)), running, bytesOf(running, whole.subarray(68))]) {
		const { status, stdout, stderr } = read(input);

		assert.match(stderr, /cut short/);
		assert.deepEqual([status, stdout], [1, "A.f 1\n"]);
	}
});

test("a corrupt chunk costs only itself, and chunks give one profile on any number of threads", (t) => {
	const chunks = Array.from({ length: 40 }, (_, i) => sampled([`A f${i % 4}`]));

	chunks[5] = new Chunk().add("jdk.ExecutionSample", 0);
	chunks[6] = chunks[6].bytes().fill(0, 68, 69);

	const cwd = folderWith(t, { "many.jfr": bytesOf(...chunks) });

	for (const threads of [1, 4]) {
		for (const source of ["many.jfr", "<(cat many.jfr)"]) {
			const { status, stdout, stderr } = bash(`flamegraph --format folded --by-thread --threads ${threads} ${source}`, { cwd });

			assert.match(stderr, /an event does not fit.*several chunks were kept only up to a fault/);
			assert.deepEqual([status, stdout.match(/f\d \d+/g)], [1, ["f0 10", "f1 9", "f2 9", "f3 10"]]);
		}
	}
});

test("sizes, counts and types are not trusted", () => {
	const patched = (offset, ...bytes) => {
		const file = sampled(["A f"]).bytes();

		file.set(bytes, offset);
		return file;
	};
	const withConstant = (types, ...fields) => {
		const chunk = new Chunk({ types: { ...TYPES, ...types } });

		chunk.constant("odd", ...fields);
		return chunk;
	};

	assertRefused(patched(4, 0, 0, 0, 9), /version 0.9/);
	assertRefused(patched(8, 0x7f), /limit of 2 GiB/);
	assertRefused(patched(12, 0x7f), /cut short/);
	assertRefused(patched(24, 0x7f), /metadata lies outside/);
	assertRefused(patched(30, 0, 0), /never stopped/);
	assertRefused(patched(68, 0), /size of an event/);
	assertRefused(withConstant({ odd: "self:odd" }, 1), /deeper than the limit of 32/);
	assertRefused(withConstant({ odd: "items:long[]" }, 2n ** 60n), /does not fit/);
	assertRefused(withConstant({ odd: "items:empty[]", empty: "" }, 1, 0), /does not fit/);
	assertRefused(withConstant({ odd: "x:absent" }), /does not describe/);
	assertRefused(new Chunk().add("jdk.ExecutionSample", 0), /does not fit/);
});

test("a small file cannot stand for endless work", () => {
	const header = sampled(["A f"]).bytes().fill(0x7f, 12, 13);
	const chunk = new Chunk();
	const [owner, name] = [chunk.class("A"), chunk.symbol("x".repeat(1 << 20))];
	const frames = Array.from({ length: 1000 }, () => [chunk.constant("jdk.types.Method", owner, name, 0), 0, 0]);

	assertRefused(Buffer.concat([gzipSync(header), ...Array(2000).fill(gzipSync(Buffer.alloc(1 << 20)))]), /grows past the limit/);
	assertRefused(chunk.sample(chunk.constant("jdk.types.StackTrace", 0, counted(frames))), /256 times its size/);
});
