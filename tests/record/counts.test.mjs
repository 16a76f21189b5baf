// The modes that count bytes and events, under every tracer that serves them, on workloads whose
// truth is known. Load changes no count, so these run side by side.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
	ALLOCATED, Profile, allocator, folder, framed, needs, needsAll, newing, newingFramed, plain, profile, profileBusy,
	profileOf, recording, run, running, standalone, suitedTo, throwing, until, untilBusy,
} from "./harness.mjs";

const PAGE = Number(execFileSync("getconf", ["PAGESIZE"]));

describe("counts", { concurrency: 3 }, () => {
	for (const backend of ["builtin", "perf", "bpftrace"]) {
		const check = (name, body) => test(`${backend}: ${name}`, needs[backend], body);
		const counting = (mode, ...words) => profile("--backend", backend, "--mode", mode, ...words);
		const collapser = backend === "bpftrace" ? "collapse-bpftrace" : "collapse-perf";
		const program = () => suitedTo(backend);

		check("memory counts each allocator's bytes exactly once", async () => {
			const stacks = await counting("memory", program(), "memory");

			stacks.expect(ALLOCATED);
			assert.match(stacks.stderr, /overhead: each allocation/);
		});

		check("memory follows threads, children and exec", async () => {
			(await counting("memory", program(), "family"))
				.expect({ in_thread: 1111, in_child: 2222, after_exec: 3333 });
		});

		check("memory misses no call when siblings switch to each other and exit", async () => {
			(await counting("memory", program(), "siblings")).expect({ take_turns: 3600 });
		});

		check("memory names the caller of new, and leaves a process that throws unharmed", async (t) => {
			const target = await running(t, throwing(), "100000");
			const stacks = await profileBusy(target.pid, "--backend", backend, "--mode", "memory", "-p", target.pid);
			const bytes = stacks.weight("main", "shop::stock");

			assert.ok(bytes > 0 && bytes % 4000 === 0, stacks.text);
			assert.equal(target.child.exitCode ?? target.child.signalCode, null);
		});

		check("leaks holds what was not freed, past 4,096 live blocks, and so does its capture", async () => {
			const capture = join(folder(), "capture");
			const stacks = await counting("leaks", "--keep", capture, program(), "leaks");
			const leaked = { leak_many: 144_000, leak_half: 2560, leak_grown: 9000, leak_aligned: 777, leak_despite_realloc: 55 };

			stacks.expect({ ...leaked, first_owner: 0, main: stacks.weight() });
			assert.equal(stacks.weight(), Object.values(leaked).reduce((a, b) => a + b));
			assert.equal((await run([collapser, ...(backend === "bpftrace" ? [] : ["--leaks"]), capture])).stdout, stacks.text);
		});

		check("leaks works in a static program", async () => {
			(await counting("leaks", standalone(), "leaks")).expect({ leak_many: 144_000, use_malloc: 0 });
		});

		check("leaks names the callers of each form of new", async () => {
			const stacks = await counting("leaks", backend === "bpftrace" ? newingFramed() : newing());

			stacks.expect({ leak_one: 40, leak_array: 4000, leak_nothrow: 800, leak_over_aligned: 256, tidy: 0 });
			assert.equal(stacks.weight("main", "leak_one"), 40);
		});

		check("calls counts by caller", async () => {
			const stacks = await counting("calls", "--function", `${program()}:transfer`, program(), "calls");

			stacks.expect({ often: 300, seldom: 7, transfer: 307 });
			assert.match(stacks.text, /;main;calls;often;transfer 300$/m);
		});

		check("calls has the caller once, in a process that outlives the recording", async (t) => {
			const { pid } = await running(t, program(), "forever");
			const stacks = await profileBusy(pid, "--backend", backend, "--function", `${program()}:burn`, "-p", pid);

			assert.match(stacks.text, /^[^\n]*;main;forever;burn \d+\n$/);
		});

		check("each program of an exec keeps its own names, while the second lives on", async (t) => {
			const target = await running(t, program(), "gated", throwing(), "become");
			const job = await recording("--backend", backend, "--mode", "memory", "-p", target.pid);

			target.child.stdin.write("\n");
			await until(() => target.seen.stdout === "runs\nruns\n", "it has run the second");
			await untilBusy(target.pid);
			const { text } = await job.stop();
			assert.match(text, /;main;become;use_malloc;\w*malloc 100000$/m);
			assert.match(text, /^throwing;.*;main;.*operator new;/m);
		});

		check("calls sums an argument, past 32 bits and in a library", async () => {
			const summing = (name, argument) =>
				counting("calls", "--function", name, "--weight", argument, program(), "calls");

			(await summing(`${program()}:transfer`, "arg1")).expect({ often: 3000, seldom: 35e9 });
			(await summing("libc:read", "arg2")).expect({ read_zeros: 25 * 4096 });
		});

		check("calls takes a C++ name, and a function that throws survives it", async () => {
			(await counting("calls", "--function", "throwing:shop::refuse", throwing(), "20"))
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

			(await counting("calls", "--inline", ...words)).expect({ melted: 1 });
			if (backend === "bpftrace") (await counting("calls", ...words)).expect({ melted: 0, inlined: 1 });
		});

		check("--keep saves a capture that the collapser reads by itself", async () => {
			const capture = join(folder(), "capture");
			const stacks = await counting("calls", "--function", "libc:read", "--keep", capture, program(), "calls");

			assert.equal((await run([collapser, capture])).stdout, stacks.text);
		});
	}

	test("memory probes a preloaded allocator in place of the C library's", needs.perf, async (t) => {
		const target = await running(t, `LD_PRELOAD=${allocator()}`, throwing(), "100000");
		const stacks = await profileBusy(target.pid, "--mode", "memory", "-p", target.pid);
		const bytes = stacks.weight("shop::stock");

		assert.ok(bytes > 0 && bytes % 4000 === 0, stacks.text);
		assert.match(stacks.stderr, /probing the allocator in '.*liballocator.so'/);
	});

	test("leaks shows no block as leaked whose free came at either end of the recording", needs.perf, async (t) => {
		const { pid } = await running(t, plain(), "churn");
		const { stdout, stderr } = await run(["record", "--mode", "leaks", "-p", pid, "-d", "0.2"]);

		assert.ok(stdout || /no samples/.test(stderr), stderr);
		assert.ok(new Profile(stdout).weight() <= 16, stdout); // One may be in flight.
	});

	test("leaks says so when it cannot see where posix_memalign put a block", needsAll(needs.perf, needs.bpftrace), async () => {
		const counting = (...words) =>
			run(["record", "--mode", "leaks", ...words, framed(), "leaks"], { env: { ...process.env, LD_PRELOAD: allocator() } });

		assert.match((await counting()).stderr, /left out 3 blocks from posix_memalign.*--backend bpftrace/);
		profileOf(await counting("--backend", "bpftrace")).expect({ leak_aligned: 777, use_aligned: 0 });
	});

	test("leaks reports exactly what a full map could not hold", needs.bpftrace, async () => {
		const env = { ...process.env, BPFTRACE_MAX_MAP_KEYS: "1000" };
		const stacks = profileOf(await run(["record", "--backend", "bpftrace", "--mode", "leaks", framed(), "memory"], { env }));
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
