// How a recording ends, what it leaves behind, and where its output goes.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import {
	Profile, background, endWith, folder, framed, needs, oldKernel, pathOf, plain, profile, profileBusy, profileOf,
	readOrEmpty, record, run, running, start, startOnTerminal, until,
} from "./harness.mjs";

const probes = () =>
	readOrEmpty("/sys/kernel/tracing/uprobe_events") + readOrEmpty("/sys/kernel/debug/tracing/uprobe_events");

/** The live processes that have inherited this TMPDIR. */
const processesWith = (temporary) =>
	fs.readdirSync("/proc")
		.filter((pid) => readOrEmpty(`/proc/${pid}/environ`).includes(`TMPDIR=${temporary}\0`))
		.map((pid) => readOrEmpty(`/proc/${pid}/comm`).trim());

/** Starts record on a command that keeps calling burn(), and returns once it has for a while. */
async function startBurning(t, backend) {
	const temporary = folder();
	const script = `"$0" after-exec && echo warm >&2 && exec "$0" forever`;
	const argv = ["record", "--backend", backend, "--function", `${framed()}:burn`, "sh", "-c", script, framed()];
	const job = start(argv, { env: { ...process.env, TMPDIR: temporary }, detached: true });

	endWith(t, job.child);
	await until(() => job.seen.stderr.includes("warm"), "the command runs");
	return { ...job, temporary };
}

for (const backend of ["builtin", "perf", "bpftrace"]) {
	for (const signal of ["SIGINT", "SIGTERM"]) {
		test(`${backend}: ${signal} ends the recording, gives the stacks and leaves nothing`, needs[backend], async (t) => {
			const job = await startBurning(t, backend);

			if (backend !== "bpftrace") assert.match(probes(), new RegExp(`flamekit_${job.child.pid}/`));
			// As from a terminal, SIGINT goes to the whole group; and people press it twice.
			process.kill(signal === "SIGINT" ? -job.child.pid : job.child.pid, signal);
			job.child.kill(signal);
			profileOf(await job.done).expect({ after_exec: 1 });
			assert.deepEqual(processesWith(job.temporary), []);
			assert.deepEqual(fs.readdirSync(job.temporary), []);
			assert.doesNotMatch(probes(), new RegExp(`flamekit_${job.child.pid}/`));
		});
	}

	test(`${backend}: even SIGKILL leaves no tracer, probe or file`, needs[backend], async (t) => {
		const job = await startBurning(t, backend);

		job.child.kill("SIGKILL");
		await until(() => processesWith(job.temporary).join() === "framed", "only the command is left");
		assert.deepEqual(fs.readdirSync(job.temporary), []);
		assert.doesNotMatch(probes(), new RegExp(`flamekit_${job.child.pid}/`));
	});

	test(`${backend}: the recording ends when the last of its processes has`, needs[backend], async (t) => {
		const [first, second] = await Promise.all([1, 2].map(() => running(t, framed(), "gated", "calls")));
		const output = join(folder(), "out");
		const session = startOnTerminal(
			`record --backend ${backend} --function framed:transfer -p ${first.pid},${second.pid} -o ${output}`,
		);

		await until(() => session.seen.stdout.includes("recording calls"), "it records");
		for (const target of [first, second]) {
			target.child.stdin.write("\n");
			assert.equal((await target.done).status, 0);
		}
		const { status, stdout } = await session.done;
		assert.equal(status, 0, stdout);
		assert.match(stdout, /614 calls in 2 stacks over \S+ s; lost none; \S+% of frames unnamed/);
		new Profile(fs.readFileSync(output, "utf8")).expect({ often: 600, seldom: 14 });
	});
}

for (const launched of [false, true]) {
	test(`Ctrl-C on a terminal spares the reader of a pipeline (${launched ? "a command" : "-p"})`, needs.sampling, async (t) => {
		const target = launched ? `-- ${framed()} forever` : `-p ${(await running(t, framed(), "forever")).pid}`;
		const graph = join(folder(), "graph.svg");
		const session = startOnTerminal(`record ${target} | flamegraph > ${graph}; echo "exit \${PIPESTATUS[*]}"`);

		await until(() => /: [1-9]\.\d s/.test(session.seen.stdout), "it has recorded a while");
		session.child.stdin.write("\x03");
		assert.match((await session.done).stdout, /exit 0 0/);
		assert.match(fs.readFileSync(graph, "utf8"), /<title>forever \(/);
	});
}

for (const reader of ["", "| cat"]) {
	test(`Ctrl-C leaves a command the time to shut down (${reader ? "in a pipeline" : "alone"})`, needs.sampling, async () => {
		const command = `sh -c 'trap "sleep 0.5; echo saved; exit" INT; "$0" after-exec; echo warm; while :; do :; done' ${plain()}`;
		const session = startOnTerminal(`record -o /dev/null -- ${command} ${reader}; :`);

		await until(() => session.seen.stdout.includes("warm"), "the command runs");
		session.child.stdin.write("\x03");
		assert.match((await session.done).stdout, /saved/);
	});
}

test("-d ends a command, even one that ignores SIGTERM, but not a process that was there", needs.sampling, async (t) => {
	const stubborn = await profile("-d", "0.5", "sh", "-c", `trap '' TERM; echo $$; exec ${framed()} forever`);
	const bystander = await running(t, framed(), "forever");

	assert.ok(stubborn.weight("forever") > 0);
	assert.ok(!fs.existsSync(`/proc/${/^\d+$/m.exec(stubborn.stderr)[0]}`));
	await profile("-d", "0.5", "-p", bystander.pid);
	assert.match(readOrEmpty(`/proc/${bystander.pid}/status`), /^State:\tR/m);
});

test("-d and the target's exit end the recording on an old kernel", needs.sampling, async (t) => {
	const recording = async (...words) => profileOf(await run([oldKernel(), "record", ...words]));

	assert.ok((await recording("-d", "0.5", framed(), "forever")).weight("forever") > 0);
	assert.ok((await recording("-d", "0.5", "-p", (await running(t, framed(), "forever")).pid)).weight("forever") > 0);
	assert.ok((await recording(framed(), "after-exec")).weight("after_exec") > 0);
});

test("-d ends the command's descendants too", needs.sampling, async () => {
	const temporary = folder();
	const script = `(timeout 60 "$0" forever; :) >/dev/null 2>&1; :`;

	profileOf(await run(["record", "-d", "0.5", "sh", "-c", script, framed()], { env: { ...process.env, TMPDIR: temporary } }));
	assert.deepEqual(processesWith(temporary), []);
});

test("children that come and go do not keep record from attaching", needs.sampling, async (t) => {
	const churning = background(t, "sh", "-c", "while :; do sleep 0.005; done");

	assert.ok((await profileBusy(churning.pid, "-F", "49999", "-p", churning.pid)).weight() > 0);
});

test("a command keeps its stdin, and its stdout stays out of the stacks", needs.sampling, async () => {
	const command = ["sh", "-c", `cat; ${plain()} after-exec`];
	const output = join(folder(), "out");
	const feed = (...words) => {
		const job = start(["record", ...words, "--", ...command]);
		job.child.stdin.end("spoken 1\n");
		return job.done;
	};

	for (const words of [[], ["-o", "-"]]) {
		const stacks = profileOf(await feed(...words));
		assert.doesNotMatch(stacks.text, /spoken/);
		assert.match(stacks.stderr, /^spoken 1$/m);
	}
	assert.equal((await feed("-o", output)).stdout, "spoken 1\n");
	assert.ok(new Profile(fs.readFileSync(output, "utf8")).weight("after_exec") > 0);
});

test("a command's failure is reported, and the stacks still come", needs.sampling, async () => {
	for (const [ending, complaint] of [["exit 3", /'sh' failed \(exit status 3\)/], ["kill -TERM $$", /killed by a signal: Terminated/]]) {
		const { status, stdout, stderr } = await record("sh", "-c", `${plain()} after-exec; ${ending}`);

		assert.equal(status, 1);
		assert.match(stderr, complaint);
		assert.match(stdout, /after_exec/);
	}
});

test("-o draws the graph with the mode's title and unit", needs.perf, async () => {
	const place = folder();
	const drawn = async (name) => {
		const { status, stdout, stderr } = await record("--mode", "memory", "-o", join(place, name), plain(), "memory");
		assert.deepEqual([status, stdout], [0, ""], stderr);
		return fs.readFileSync(join(place, name), "utf8");
	};

	assert.match(await drawn("a.svg"), /^<\?xml[^]*Allocation Flame Graph[^]*<title>use_malloc \(97.7 KiB, /);
	assert.match(await drawn("a.html"), /^<!doctype html>[^]*Allocation Flame Graph/i);
	assert.deepEqual(fs.readdirSync(place), ["a.html", "a.svg"]);
});

test("one recording goes to every -o, shaped, titled, and gzipped for .gz", needs.sampling, async () => {
	const cwd = folder();
	const outputs = ["a.SVG", "a.html.gz", "a.gz", "-"].flatMap((name) => ["-o", name]);
	const words = ["--title", "Mine <&>", "--root-at", "^main$", "--rename", "touch_=", "--mode", "faults"];
	const stacks = profileOf(await run(["record", ...outputs, ...words, plain(), "faults"], { cwd }));
	const read = (name) => fs.readFileSync(join(cwd, name));

	assert.ok(stacks.weight("pages") >= 3000 && stacks.stacks.every(({ frames }) => frames[0] === "main"), stacks.text);
	assert.equal(String(gunzipSync(read("a.gz"))), stacks.text);
	assert.match(String(read("a.SVG")), /^<\?xml[^]*Mine &lt;&amp;&gt;[^]*<title>pages \(/);
	assert.match(String(gunzipSync(read("a.html.gz"))), /^<!doctype html>/i);
	assert.match((await record("--focus", "no such frame", plain(), "after-exec")).stderr, /left no stack/);
});

test("record needs none of the other commands", needs.sampling, async () => {
	const alone = join(folder(), "record");
	const PATH = process.env.PATH.split(":").filter((bin) => !fs.existsSync(join(bin, "flamegraph"))).join(":");

	fs.copyFileSync(pathOf("record"), alone);
	const { status, stderr } = await run([alone, "-o", `${alone}.svg`, plain(), "after-exec"], { env: { ...process.env, PATH } });
	assert.equal(status, 0, stderr);
	assert.match(fs.readFileSync(`${alone}.svg`, "utf8"), /<title>after_exec \(/);
});

test("pprof is written for its suffix, and to stdout for --format", needs.perf, async () => {
	const words = ["--mode", "kmem", plain(), "faults"];
	const script = 'record -o a.pb.gz "$@" && record --format pprof "$@" >b && flamegraph --input-format pprof --top 500 a.pb.gz b';

	assert.match((await run(["sh", "-c", script, "sh", ...words], { cwd: folder() })).stdout, /iB .* touch_pages$/m);
});

test("the last commands of --dry-run make the same files from the capture", needs.perf, async () => {
	const cwd = folder();
	const names = ["it's.svg", "a.folded.gz"];
	const words = ["--mode", "kmem", "--keep", "raw", "--hide", "^do_", "--collapse-recursion", "--title", "$HOME"];
	const recording = (...more) =>
		run(["record", ...more, ...words, ...names.flatMap((name) => ["-o", name]), plain(), "faults"], { cwd });
	const read = () => [fs.readFileSync(join(cwd, names[0]), "utf8"), String(gunzipSync(fs.readFileSync(join(cwd, names[1]))))];
	const touched = ([graph, folded]) => [/<title>touch_pages \([^,]*/.exec(graph)[0], /\$HOME/.test(graph), folded.match(/.*;touch_pages;.*/g)];

	assert.equal((await recording()).status, 0);
	const direct = touched(read());
	for (const name of names) fs.rmSync(join(cwd, name));
	await run(["sh", "-c", (await recording("--dry-run")).stdout.split("\n").slice(-3).join("\n")], { cwd });
	assert.deepEqual(touched(read()), direct);
});

test("an empty recording leaves the old output whole, and says what to try", needs.sampling, async (t) => {
	const output = join(folder(), "old.svg");
	const idle = background(t, "sh", "-c", "echo ready; read line");

	fs.writeFileSync(output, "old");
	await until(() => idle.seen.stdout, "it idles");
	const { status, stderr } = await record("-p", idle.pid, "-d", "0.2", "-F", "1", "-o", output);
	assert.equal(status, 1);
	assert.match(stderr, /no samples: .*--mode offcpu/);
	assert.equal(fs.readFileSync(output, "utf8"), "old");
});

test("--dry-run shows the commands and the script, and runs nothing", async () => {
	const place = folder();
	const show = async (...words) => {
		const { status, stdout, stderr } = await run(["record", "--dry-run", ...words, "touch", "it's"], { cwd: place });
		assert.equal(status, 0, stderr);
		assert.equal((await run(["sh", "-nc", stdout])).status, 0);
		return stdout;
	};

	assert.match(
		await show("--backend", "perf", "--mode", "hotcold", "-o", "a.svg", "--keep", "raw"),
		/^touch 'it'\\''s'\n[^]*^perf record .* -e cpu-clock\/freq=499\/ .* > raw\n.*collapse-perf --hot-cold < raw \| .*--colors hotcold --countname us .*-o a\.svg\n$/m,
	);
	assert.match(await show("--backend", "bpftrace", "-F", "77"), /bpftrace .*-q - > capture <<'SCRIPT'\n[^]*^profile:hz:77 /m);
	assert.deepEqual(fs.readdirSync(place), []);
});

test("perf samples a counter, takes each occurrence of other events, and never compresses", async () => {
	const sampled = ["cycles", "cycles:R", "cycles:ppp", "cpu/event=0x3c/u", "mem:0x1000:w"];
	const counted = ["probe:keep", "probe_app:push", "sched:sched_switch", "cs:k", "major-faults", "cpu-migrations"];

	for (const event of [...sampled, ...counted]) {
		const { stdout } = await record("--dry-run", "--backend", "perf", "-e", event, "true");

		assert.ok(stdout.includes(` -e ${event} ${sampled.includes(event) ? "-F 499" : "-c 1"} `), stdout);
		assert.doesNotMatch(stdout, / -z /);
	}
});
