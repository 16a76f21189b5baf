// The modes that count bytes and events, under every tracer that serves them, on workloads whose
// truth is known. Load changes no count, so these run side by side.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
	ALLOCATED, allocator, background, folder, framed, needs, plain, profile, profileOf, readOrEmpty, run,
	standalone, startOnTerminal, suitedTo, throwing, until,
} from "./harness.mjs";

const PAGE = Number(execFileSync("getconf", ["PAGESIZE"]));

describe("counts", { concurrency: 3 }, () => {
	for (const backend of ["perf", "bpftrace"]) {
		const check = (name, body) => test(`${backend}: ${name}`, needs[backend], body);
		const recording = (mode, ...words) => profile("--backend", backend, "--mode", mode, ...words);
		const program = () => suitedTo(backend);

		check("memory counts each allocator's bytes exactly once", async () => {
			// The whole burst has to fit perf's buffer, in case perf gets no CPU meanwhile.
			const small = backend === "perf" ? ["--call-graph", "dwarf,2048"] : [];
			const stacks = await recording("memory", ...small, program(), "memory");

			stacks.expect(ALLOCATED);
			assert.match(stacks.stderr, /overhead: each allocation/);
		});

		check("memory follows threads, children and exec", async () => {
			(await recording("memory", program(), "family"))
				.expect({ in_thread: 1111, in_child: 2222, after_exec: 3333 });
		});

		check("memory misses no call when siblings switch to each other and exit", async () => {
			(await recording("memory", program(), "siblings")).expect({ take_turns: 3600 });
		});

		check("memory names the caller of new, and leaves a process that throws unharmed", async (t) => {
			const target = background(t, throwing(), "100000");
			const stacks = await recording("memory", "-p", target.pid, "-d", "0.5");
			const bytes = stacks.weight("main", "shop::stock");

			assert.ok(bytes > 0 && bytes % 4000 === 0, stacks.text);
			assert.equal(target.child.exitCode ?? target.child.signalCode, null);
		});

		check("calls counts by caller", async () => {
			const stacks = await recording("calls", "--function", `${program()}:transfer`, program(), "calls");

			stacks.expect({ often: 300, seldom: 7, transfer: 307 });
			assert.match(stacks.text, /;main;calls;often;transfer 300$/m);
		});

		check("calls has the caller once, in a process that outlives the recording", async (t) => {
			const { pid } = background(t, program(), "forever");
			const stacks = await recording("calls", "--function", `${program()}:burn`, "-p", pid, "-d", "0.5");

			assert.match(stacks.text, /^[^\n]*;main;forever;burn \d+\n$/);
		});

		check("each program of an exec keeps its own names, while the second lives on", async (t) => {
			const target = background(t, program(), "gated", throwing(), "become");
			const session = startOnTerminal(`record --backend ${backend} --mode memory -p ${target.pid}`);

			await until(() => session.seen.stdout.includes("recording memory"), "it records");
			target.child.stdin.write("\n");
			await until(() => readOrEmpty(`/proc/${target.pid}/comm`) === "throwing\n", "it has run the second");
			await sleep(1000);
			session.child.stdin.write("\x03");
			const { stdout } = await session.done;
			assert.match(stdout, /;main;become;use_malloc;\w*malloc 100000\r/);
			assert.match(stdout, /^throwing;.*main;shop::stock;/m);
		});

		check("calls sums an argument, past 32 bits and in a library", async () => {
			const summing = (name, argument) =>
				recording("calls", "--function", name, "--weight", argument, program(), "calls");

			(await summing(`${program()}:transfer`, "arg1")).expect({ often: 3000, seldom: 35e9 });
			(await summing("libc:read", "arg2")).expect({ read_zeros: 25 * 4096 });
		});

		check("calls takes a C++ name, and a function that throws survives it", async () => {
			(await recording("calls", "--function", "throwing:shop::refuse", throwing(), "20"))
				.expect({ "shop::refuse": 20 });
		});

		check("no character in a path means anything to the tracer", async () => {
			const place = folder();
			const odd = join(place, `a "b" $(touch x) {{weight}} *;' c:d`);

			fs.copyFileSync(program(), odd);
			const words = ["record", "--backend", backend, "--function", `${odd}:transfer`, odd, "calls"];
			profileOf(await run(words, { cwd: place })).expect({ often: 300 });
			assert.equal(fs.readdirSync(place).length, 1);
		});

		check("--inline adds the calls that were inlined", async () => {
			const words = ["--function", `${program()}:transfer`, program(), "inlined"];

			(await recording("calls", "--inline", ...words)).expect({ melted: 1 });
			if (backend === "bpftrace") (await recording("calls", ...words)).expect({ melted: 0, inlined: 1 });
		});

		check("--keep saves a capture that the collapser reads by itself", async () => {
			const capture = join(folder(), "capture");
			const stacks = await recording("calls", "--function", "libc:read", "--keep", capture, program(), "calls");

			assert.equal((await run([`collapse-${backend}`, capture])).stdout, stacks.text);
		});
	}

	test("memory probes a preloaded allocator in place of the C library's", needs.perf, async (t) => {
		const target = background(t, "env", `LD_PRELOAD=${allocator()}`, throwing(), "100000");

		await until(() => fs.readFileSync(`/proc/${target.pid}/maps`, "utf8").includes("libstdc++"), "it has loaded");
		const stacks = await profile("--mode", "memory", "-p", target.pid, "-d", "0.3");
		const bytes = stacks.weight("shop::stock");
		assert.ok(bytes > 0 && bytes % 4000 === 0, stacks.text);
		assert.match(stacks.stderr, /probing the allocator in '.*liballocator.so'/);
	});

	test("leaks holds what was not freed, past 4,096 live blocks", needs.bpftrace, async () => {
		const stacks = await profile("--mode", "leaks", framed(), "leaks");
		const leaked = { leak_many: 144_000, leak_half: 2560, leak_grown: 9000, leak_aligned: 777, leak_despite_realloc: 55 };

		stacks.expect({ ...leaked, first_owner: 0 });
		assert.equal(stacks.weight(), Object.values(leaked).reduce((a, b) => a + b));
	});

	test("leaks works in a static program", needs.bpftrace, async () => {
		(await profile("--mode", "leaks", standalone(), "leaks")).expect({ leak_many: 144_000, use_malloc: 0 });
	});

	test("leaks reports exactly what a full map could not hold", needs.bpftrace, async () => {
		const env = { ...process.env, BPFTRACE_MAX_MAP_KEYS: "1000" };
		const stacks = profileOf(await run(["record", "--mode", "leaks", framed(), "memory"], { env }));
		const missing = Number(/maps were full, and (\d+) bytes are missing: set BPFTRACE_MAX_MAP_KEYS/.exec(stacks.stderr)[1]);

		assert.equal(stacks.weight() + missing, ALLOCATED.leak_many);
	});

	test("faults counts each first touch of a page", needs.sampling, async () => {
		const stacks = await profile("--mode", "faults", plain(), "faults");

		// Its own code and stack may fault as well.
		stacks.expectNear(stacks.where((frames) => frames.at(-1) === "touch_pages"), 3001, 1);
	});

	test("kmem counts whole pages as well as slab objects", needs.perf, async () => {
		const stacks = await profile("--mode", "kmem", plain(), "faults");

		// Page tables come on top.
		stacks.expectNear(stacks.weight("touch_pages"), 3015 * PAGE, 15 * PAGE);
		assert.match(stacks.text, /kmem_cache_alloc/);
	});

	test("event counts a tracepoint, or sums its field", needs.perf, async () => {
		const reads = ["-e", "syscalls:sys_enter_read"];

		(await profile(...reads, plain(), "calls")).expect({ read_zeros: 25 });
		(await profile(...reads, "--weight", "count", plain(), "calls")).expect({ read_zeros: 25 * 4096 });
	});
});
