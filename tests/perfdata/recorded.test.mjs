// Real recordings give the same bytes whether they are read directly or through `perf script`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
	CLOCK,
	WORKLOADS,
	cannotRecord,
	compile,
	direct,
	environment,
	folder,
	foldText,
	isPerf7,
	lacks,
	output,
	record,
	run,
	script,
	shell,
	total,
	weights,
} from "./support.mjs";

const skip = cannotRecord(...CLOCK, "-g");
const noKernel = skip || cannotRecord("-e", "cpu-clock:k");
const noTracepoints = skip || cannotRecord("-e", "kmem:kmalloc");
const notX86 = skip || (process.arch !== "x64" && "written for x86-64");

const CHAINS = [...CLOCK, "-g"];
const DWARF = [...CLOCK, "--call-graph", "dwarf", "-m", "4M"];
const noDwarf = notX86 || cannotRecord(...DWARF);

if (!skip) {
	compile("busy.c", "busy");
	compile("shop.cpp", "shop");
}

/** A perf built without libiberty prints C++ names another way, with their return types. */
function demanglesOtherwise(t, file) {
	const otherwise = / void std::/.test(script(file, []));

	if (otherwise) t.skip("this perf demangles with __cxa_demangle");
	return otherwise;
}

/** Compares the routes under each set of options, and returns the first result. */
function same(file, optionSets = [[], ["--all", "--tid", "--modules", "--addrs"]], scriptOptions = ["-F", "+pid"]) {
	const text = script(file, [...scriptOptions, ...(isPerf7 ? ["--no-inline"] : [])]);
	const results = optionSets.map((options) => {
		const folded = direct(file, options);

		assert.notEqual(folded, "");
		assert.equal(folded, foldText(text, options), `with ${options.join(" ")}`);
		return folded;
	});

	return results[0];
}

function assertAgree(file, shaping = []) {
	// perf 7 names the C library's functions otherwise, so there only the workload's are compared.
	const own = readFileSync(join(WORKLOADS, "busy.c"), "latin1").match(/(?<=^\w.*?)\w+(?=\()/gm);
	const options = [...shaping, ...(isPerf7 ? ["--hide", `^(?!(lean|${own.join("|")})$)`] : [])];
	const ours = direct(file, options);
	const text = script(file, ["-F", "+pid"]);
	const theirs = foldText(text, options);
	// With libunwind 1.8, perf does not mark a stack that ran out of its copy.
	const marks = text.includes("ffffffffffffffff [unknown]");
	const known = weights(theirs);
	let shared = 0;

	for (const [stack, weight] of weights(ours)) {
		const unmarked = stack.replace(/^(\w+);\[unknown\];/, "$1;");

		shared += Math.min(weight, known.get(stack) ?? (marks ? 0 : (known.get(unmarked) ?? 0)));
	}
	assert.equal(total(ours), total(theirs));
	assert.ok(shared / total(ours) >= 0.99, `only ${shared / total(ours)} of the weight agrees`);
	return direct(file);
}

test("a C program, under every option", { skip }, () => {
	const file = record("c.data", CHAINS, ["./busy", "spin", "sort", "deep", "vdso", "signal"]);
	const times = script(file, ["-F", "time"]).match(/[\d.]+/g);
	const folded = same(file, [
		[],
		["--pid", "--kernel", "--samples"],
		["--tid", "--all", "--addrs", "--modules"],
		["--compat", "--all", "--addrs"],
		["--no-comm", "--time-order"],
		["--time", `${times[100]},${times[200]}`],
		["--inline", "--context"],
		["--event-filter", "cpu-clock", "--collapse-recursion"],
	]);

	assert.match(folded, /;main;deep;(descend;){19}/);
	for (const threads of ["1", "2", "7"]) assert.equal(direct(file, ["--threads", threads]), folded);
});

test("a C++ program", { skip }, (t) => {
	const file = record("cpp.data", CHAINS, ["./shop"]);

	if (!demanglesOtherwise(t, file)) assert.match(same(file), /;shop::Ledger<std::.*>::median/);
});

for (const flags of [["-no-pie"], ["-static"], ["-s"], ["-fcf-protection", "-Wl,-z,now,-z,ibtplt"]])
	test(`a program linked with ${flags.join(" ")}`, { skip: notX86 }, () => {
		const name = `linked${flags[0]}`;

		compile("busy.c", name, ...flags);
		same(record("linked.data", CHAINS, [`./${name}`, "sort", "vdso"]));
	});

function removeJitMap() {
	const link = join(folder, "jit.map");

	rmSync(readlinkSync(link));
	rmSync(link);
}

test("a JIT with a perf map", { skip: notX86 }, (t) => {
	const file = record("jit.data", CHAINS, ["./busy", "jit"]);

	t.after(removeJitMap);

	const folded = same(file);

	assert.match(folded, /;shop\/Cart:\.total /);
	assert.match(folded, /;outer;inner_\[i\] /);
	assert.match(folded, /;\[perf-\d+\.map\] /);
});

test("threads that rename themselves", { skip }, () => {
	const folded = same(record("threads.data", CHAINS, ["./busy", "threads"]));

	for (const comm of ["busy", "pool_1", "a:b_\\(2\\)", "java-like"])
		assert.match(folded, new RegExp(`^${comm};.*spin `, "m"));
});

test("fork and exec", { skip }, () => {
	const folded = same(record("exec.data", CHAINS, ["sh", "-c", "./busy children; true"]));

	assert.match(folded, /^busy;.*spin /m);
	assert.match(folded, /^exe;.*(sort|compare)/m);
});

test("libraries that are loaded at one address in turn", { skip }, () => {
	for (const name of ["first", "second"])
		compile("plugin.c", `${name}.so`, "-shared", "-fPIC", `-DWORK=${name}_work`);

	const folded = same(record("dlopen.data", CHAINS, ["./busy", "plugins"]));

	assert.match(folded, /;first_work /);
	assert.match(folded, /;second_work /);
});

test("kernel frames", { skip: noKernel }, () => {
	const file = record("kernel.data", CHAINS, ["./busy", "kernel"]);

	assert.match(same(file, [["--kernel"], ["--addrs", "--modules"]]), /;vfs_read_\[k\];/);
	shell("sed 's/ vfs_read$/ as_listed/' /proc/kallsyms > kallsyms");
	assert.match(direct(file, ["--kallsyms", "kallsyms"]), /;as_listed;/);
});

test("no call chains", { skip }, () => {
	assert.match(same(record("flat.data", CLOCK, ["./busy", "spin", "sort"])), /^busy;spin /m);
});

test("a process that was running already", { skip }, async () => {
	const child = spawn("./busy", Array(2000).fill("spin"), { cwd: folder });

	await once(child, "spawn");
	try {
		record("attached.data", [...CHAINS, "-p", `${child.pid}`], ["sleep", "0.5"]);
	} finally {
		child.kill();
	}
	assert.match(same("attached.data"), /^busy;.*spin /m);
});

test("a process in a container, while it lives", { skip }, async (t) => {
	if (run("unshare", ["-m", "true"]).status !== 0) return t.skip("no mount namespaces here");

	const enter = 'mkdir box; mount -t tmpfs none box; cp busy box/boxed; echo; exec box/boxed "$@"';
	const words = ["-m", "sh", "-ec", enter, "sh", ...Array(5000).fill("spin")];
	const child = spawn("unshare", words, { cwd: folder, env: environment });

	t.after(() => child.kill());
	await once(child.stdout, "data");
	record("boxed.data", [...CHAINS, "-N", "-p", `${child.pid}`], ["sleep", "0.5"]);
	assert.match(same("boxed.data"), /^boxed;.*spin /m);
});

test("a stripped binary with a debug file", { skip }, () => {
	compile("busy.c", "bare", "-Wl,--build-id=uuid"); // Unlike the busy in perf's cache.
	shell(`objcopy --only-keep-debug bare bare.dbg; strip bare
		objcopy --add-gnu-debuglink=bare.dbg bare`);

	const file = record("bare.data", [...CHAINS, "-N"], ["./bare", "spin"]);

	assert.match(same(file), /;spin /);
	shell("mkdir -p .debug; mv bare.dbg .debug/");
	assert.match(same(file), /;spin /);
	shell("mv .debug/bare.dbg hidden.dbg");
	assert.doesNotMatch(same(file), /;spin /);

	shell(`id=$(readelf -n bare | sed -n 's/.*Build ID: //p')
		install -D bare "root$PWD/bare"
		install -D hidden.dbg "root/usr/lib/debug/.build-id/\${id:0:2}/\${id:2}.debug"`);
	assert.match(direct(file, ["--symfs", "root"]), /;spin /);
	assert.equal(direct(file, ["--symfs", "root"]), foldText(script(file, ["--symfs", "root", "--no-inline"])));
});

test("a stale debug file lends no names, even with no build-id", { skip }, () => {
	compile("busy.c", "anonymous", "-Wl,--build-id=none");
	shell(`objcopy --only-keep-debug anonymous anonymous.dbg; strip anonymous
		objcopy --add-gnu-debuglink=anonymous.dbg anonymous`);

	const file = record("anonymous.data", CHAINS, ["./anonymous", "spin"]);

	assert.match(direct(file), /;spin /);
	shell("objcopy --redefine-sym spin=stale anonymous.dbg");
	assert.doesNotMatch(direct(file), /stale/);
});

for (const [how, options, cached] of [
	["with perf's cache", [], true],
	["with a table of build-ids", ["-N"], false],
	["with build-ids in its maps", ["-N", "--buildid-mmap"], false],
	["with no build-ids", ["-N", "-B"], false],
])
	test(`a rebuilt binary lends no names, ${how}`, { skip }, () => {
		const name = `rebuilt${options.length}${options.at(-1) ?? ""}`;

		compile("busy.c", name, `-Dspin=spin${name.length}`);

		const file = record("rebuilt.data", [...CHAINS, ...options], [`./${name}`, "spin"]);
		const before = direct(file);

		compile("busy.c", name, "-Dspin=impostor");

		const { status, stdout, stderr } = run("collapse-perf", [file]);

		assert.equal(status, 0);
		assert.match(before, /;spin\d+ /);
		if (cached) return assert.equal(stdout, before);
		assert.match(stdout, new RegExp(`;\\[${name}\\] `));
		assert.doesNotMatch(stdout, /impostor/);
		assert.match(stderr, new RegExp(`${name}' has changed since the recording`));
	});

test("the pipe layout, as it arrives and from a file", { skip }, () => {
	const live = shell(`perf record --no-bpf-event -q ${CHAINS.join(" ")} -o - ./busy spin threads |
		tee pipe.data | collapse-perf`);

	assert.match(live, /^pool_1;.*spin /m);
	assert.equal(same("pipe.data"), live);
});

test("the file layout through a pipe, and gzipped", { skip }, () => {
	const folded = direct(record("file.data", CHAINS, ["./busy", "sort"]));

	assert.equal(shell("cat file.data | collapse-perf"), folded);
	assert.equal(shell("gzip -k file.data; collapse-perf file.data.gz"), folded);
	assert.equal(total(direct("file.data", ["file.data.gz"])), 2 * total(folded));
});

test("compressed", { skip: skip || cannotRecord(...CLOCK, "-z") }, () => {
	assert.match(same(record("z.data", [...CHAINS, "-z"], ["./busy", "deep", "threads"])), /descend/);
});

test("two events, and a group read by its leader", { skip }, () => {
	const sets = [[], ["--event-filter", "page-faults"]];
	const command = ["./busy", "sort", "threads"];

	same(record("two.data", [...CHAINS, "-e", "page-faults/period=1/"], command), sets);
	same(record("group.data", ["-g", "-e", "{cpu-clock,page-faults}:S"], command), sets);
});

test("lost records are reported", { skip }, () => {
	// The workload stops its recorder for a while, which overfills the small buffer.
	const stall = "kill -STOP $PPID; ./busy deep deep; kill -CONT $PPID; sleep 0.1; ./busy deep";
	const file = record("lost.data", [...CHAINS, "-m", "4"], ["sh", "-c", stall]);

	same(file);
	assert.match(run("collapse-perf", [file]).stderr, /perf lost \d+ events/);
});

test("tracepoints, and their fields", { skip: noTracepoints }, () => {
	const events = ["-e", "kmem:kmalloc", "-e", "kmem:mm_page_alloc"];
	const sets = [[], ["--compat", "--all"], ["--weight", "bytes_alloc,order"]];
	const file = record("kmem.data", ["-g", ...events], ["./busy", "threads", "kernel"]);

	same(file, sets, []);
	same(file, [["--tid"]], ["-F", "+pid,+ip,+sym,+dso"]);
	same(record("kmem-flat.data", events, ["./busy", "kernel"]), sets, []);
	shell(`perf record --no-bpf-event -q -g ${events.join(" ")} -o - ./busy kernel > kmem.pipe`);
	same("kmem.pipe", sets, ["-F", "+ip,+sym,+dso"]);
});

test("time off the CPU, by switch records", { skip: noKernel }, () => {
	const events = ["-e", "context-switches/period=1/", "-e", "cpu-clock/period=250000/"];
	const file = record("off.data", ["-g", ...events, "--switch-events"], ["./busy", "nap"]);
	const folded = same(file, [["--off-cpu"], ["--hot-cold"]], ["--show-switch-events"]);

	assert.match(folded, /nanosleep/);
	assert.ok(total(folded) >= 45_000);
});

test("time off the CPU, by sched_switch", { skip: noTracepoints }, () => {
	const options = ["-g", "-e", "sched:sched_switch", "--switch-events"];
	const file = record("sched.data", options, ["./busy", "nap", "threads"]);

	assert.match(same(file, [["--off-cpu"]], ["--show-switch-events"]), /nanosleep/);
});

test("DWARF, through libc, signals and threads", { skip: noDwarf }, () => {
	compile("busy.c", "lean", "-fomit-frame-pointer");

	const work = ["sort", "deep", "signal", "threads", "vdso", "kernel"];
	const file = record("dwarf.data", DWARF, ["./lean", ...work]);
	const folded = assertAgree(file);

	assert.match(folded, /^lean;_start;.*;main;sort;.*qsort.*;compare/m);
	assert.match(folded, /;main;.*raise.*;on_signal;spin;churn/);
	assert.match(folded, /^lean;\[unknown\];(descend;)+spin/m);
	for (const threads of ["1", "7"]) assert.equal(direct(file, ["--threads", threads]), folded);
});

test("DWARF, with inlined C++", { skip: noDwarf }, (t) => {
	const file = record("dwarf-cpp.data", DWARF, ["./shop"]);

	assert.equal(direct(file, ["--threads", "7"]), direct(file, ["--threads", "1"]));
	// perf names inlined functions of internal linkage after their callers. So all depths must agree,
	// and the names where there are no such functions.
	assert.match(direct(file), /::add;scramble /);
	assert.doesNotMatch(direct(file), /::add;shop::[^;]*::add /);
	if (demanglesOtherwise(t, file)) return;
	assertAgree(file, ["--rename", "^.+$=frame"]);
	assertAgree(file, ["--root-at", "^std::map<.*::lower_bound$"]);
	assert.match(direct(file), /;main;.*::median;std::sort</);
});

test("DWARF, where the index follows the entries as gold puts it", { skip: noDwarf || lacks("ld.gold") }, () => {
	compile("busy.c", "golden", "-fomit-frame-pointer", "-fuse-ld=gold");
	assert.match(assertAgree(record("gold.data", DWARF, ["./golden", "sort"])), /;main;sort;.*qsort.*;compare/);
});

test("DWARF, from .debug_frame and from frame pointers", { skip: noDwarf }, () => {
	for (const debug of ["-g", "-g0"]) {
		const name = `untabled${debug}`;

		compile("busy.c", name, "-fno-asynchronous-unwind-tables", debug);
		record("untabled.data", DWARF, [`./${name}`, "deep"]);
		assert.match(direct("untabled.data"), /;main;deep;(descend;){19}/);
	}
});

test("DWARF with --inline repeats no frame, and --context gives each its line", { skip: noDwarf }, () => {
	compile("recursive.c", "recursive");

	const file = record("recursive.data", DWARF, ["./recursive"]);
	const depths = (folded) => [...new Set(folded.split("\n").map((row) => row.split(";fib").length))].sort();
	const placed = direct(file, ["--inline", "--context"]);

	assert.equal(direct(file, ["--inline"]), direct(file));
	assert.deepEqual(depths(placed), depths(direct(file)));
	assert.doesNotMatch(placed, /;fib[; ]/);
});

test("DWARF stops at JIT code, and says so", { skip: noDwarf }, (t) => {
	const file = record("dwarf-jit.data", DWARF, ["./busy", "jit"]);

	t.after(removeJitMap);
	assert.match(run("collapse-perf", [file]).stderr, /\d+% of the stacks stop at JIT code.*--call-graph fp/);
});

test("DWARF, after an exec of the same program", { skip: noDwarf }, () => {
	const folded = direct(record("dwarf-exec.data", DWARF, ["./busy", "children"]));

	assert.match(folded, /^exe;_start;.*;main;sort;.*qsort/m);
});

test("a real recording, cut short", { skip }, () => {
	const file = "whole.data";

	// On one CPU: a file has each CPU's records in turn, so the maps could otherwise lie past the cut.
	shell(`cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
		taskset -c "$cpu" perf record --no-bpf-event -o ${file} ${CHAINS.join(" ")} ./busy deep deep`);
	shell("head -c $(($(stat -c %s whole.data) / 2)) whole.data > half.data");

	const { status, stdout, stderr } = run("collapse-perf", ["half.data"]);

	assert.equal(status, 1);
	assert.match(stderr, /half\.data: truncated after \d+ bytes/);
	assert.match(stdout, /;main;deep;descend;/);
	assert.ok(total(stdout) < total(direct(file)));
});

test("real recordings that were joined give their sum", { skip: skip || cannotRecord(...CLOCK, "-z") }, () => {
	const files = [record("one.data", CHAINS, ["./busy", "spin"]), "two.pipe", record("three.data", [...CHAINS, "-z"], ["./busy", "sort"])];

	shell(`perf record --no-bpf-event ${CHAINS.join(" ")} -o - ./busy deep &> two.pipe`);
	assert.equal(shell(`cat ${files.join(" ")} | collapse-perf`), output("collapse-perf", files));
});

test("a folder goes to perf script", { skip: skip || cannotRecord(...CLOCK, "--threads") }, () => {
	const file = record("folder.data", [...CHAINS, "--threads"], ["./busy", "spin"]);
	const { status, stdout, stderr } = run("collapse-perf", [file]);

	assert.equal(status, 0, stderr);
	assert.match(stderr, /is spread over a folder, so 'perf script' is reading it/);
	assert.match(stdout, /;spin[; ]/);
	assert.equal(stdout, foldText(script(file)));
});

const slow = process.env.SANITIZED && "one build is enough";

test("without elfutils, every recording goes to perf script", { skip: skip || slow }, () => {
	const top = new URL("../..", import.meta.url).pathname;
	const tool = join(folder, "plain/bin/collapse-perf");
	const settings = [`BUILD=${folder}/plain`, "ELFUTILS=no", "CFLAGS=-O0 -Werror"];

	output("make", ["-C", top, "-j2", ...settings, tool], { env: { MAKEFLAGS: "" } });
	record("plain.data", CHAINS, ["./busy", "spin", "threads"]);
	shell(`perf record --no-bpf-event -q ${CHAINS.join(" ")} -o - ./busy deep > plain.pipe`);
	for (const file of ["plain.data", "plain.pipe"]) {
		const { stdout, stderr } = run(tool, ["--tid", file]);

		assert.match(stderr, /^collapse-perf: plain\.\w+ needs elfutils.* is reading it$/m);
		assert.equal(stdout, direct(file, ["--tid"]));
		assert.equal(shell(`cat ${file} | ${tool} --tid`), stdout);
	}
	assert.match(run(tool, ["--inline", "/dev/null"]).stderr, /--inline needs elfutils/);
});
