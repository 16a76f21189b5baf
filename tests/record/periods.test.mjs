// record --every, and the folder that it keeps; and record --live.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { inTmux, skip } from "../terminal/tmux.mjs";
import {
	background, folder, lineOn, needs, needsAll, plain, profileOf, record, run, shiftedClock, until, untilAsleep,
} from "./harness.mjs";

const NAME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d\.\d{3})Z-(\d+)ms\.pb\.gz$/;

function periodsIn(path) {
	return (fs.existsSync(path) ? fs.readdirSync(path) : []).filter((name) => NAME.test(name)).sort().map((name) => {
		const start = Date.parse(name.replace(NAME, "$1-$2-$3T$4:$5:$6Z"));

		return { name, start, end: start + Number(NAME.exec(name)[7]) };
	});
}

const fold = async (...words) => profileOf(await run(["collapse-generic", ...words]));

async function untilMore(path, count) {
	const wanted = periodsIn(path).length + count;

	await until(() => periodsIn(path).length >= wanted, "there are more periods");
}

function assertNoGap(periods) {
	assert.deepEqual(periods.slice(1).map(({ start }) => start), periods.slice(0, -1).map(({ end }) => end));
}

describe("periods", { concurrency: 2 }, () => {
	test("they meet on the clock, are private, and hold names and labels", needs.sampling, async () => {
		const path = join(folder(), "new");
		const { status, stderr } = await record("--every", "100ms", "-F", "999", "-o", path, plain(), "cpu");
		const periods = periodsIn(path);

		assert.equal(status, 0, stderr);
		assertNoGap(periods);
		assert.ok(periods.length > 2 && periods.slice(1).every(({ start }) => start % 100 === 0));
		assert.equal(fs.statSync(path).mode & 0o777, 0o700);
		assert.equal(fs.statSync(join(path, periods[0].name)).mode & 0o777, 0o600);

		const all = await fold(path, "--where", "process=^plain$");
		const middle = new Date(periods[1].start + 50).toISOString();
		const halves = [await fold(path, "--time", `,${middle}`), await fold(path, "--time", `${middle},`)];

		all.expectCpuSplit();
		assert.equal(halves[0].weight("main") + halves[1].weight("main"), all.weight("main"));
	});

	test("a wait that outlasts them fills each exactly, under its own stack", needs.builtin, async (t) => {
		const target = background(t, plain(), "deadlock");

		await untilAsleep(target.pid, 2);
		for (const [mode, mark] of [["offcpu", ""], ["hotcold", "_[o]"]]) {
			const path = folder();
			const recorder = background(t, "record", "--mode", mode, "--every", "100ms", "-p", target.pid, "-o", path);

			await untilMore(path, 5);
			recorder.child.kill("SIGTERM");
			assert.equal((await recorder.done).status, 0);
			for (const { name } of periodsIn(path).slice(1, 5))
				(await fold(join(path, name))).expect({ [`stuck_thread${mark}`]: 100_000, plain: 200_000 });
		}
	});

	test("a second recorder is refused, but carries on after a kill", needs.sampling, async (t) => {
		const path = folder();
		const words = ["--every", "50ms", "-p", background(t, "sleep", "240").pid, "-o", path];
		const first = background(t, "record", ...words);

		await untilMore(path, 2);
		assert.match((await record(...words)).stderr, new RegExp(`another recorder \\(pid ${first.pid}\\)`));
		first.child.kill("SIGKILL");
		await first.done;

		const before = periodsIn(path);

		assert.equal((await record("-d", "0.1", ...words)).status, 0);
		assert.deepEqual(periodsIn(path).slice(0, before.length), before);
		assert.ok(periodsIn(path).length > before.length);
		assert.equal((await fold(path)).weight("wrong"), 0);
	});

	test("a folder takes no second mode while it has periods", needs.builtin, async () => {
		const path = folder(), once = (mode) => record("--every", "1s", "--mode", mode, "-o", path, "true");

		assert.equal((await once("cpu")).status, 0);
		assert.match((await once("offcpu")).stderr, /holds periods of --mode cpu/);
		for (const { name } of periodsIn(path)) fs.rmSync(join(path, name));
		assert.equal((await once("offcpu")).status, 0);
	});

	test("children too brief for the clock are told of while it runs, and once", needs.sampling, async (t) => {
		const recorder = background(t, "record", "--every", "1s", "-o", folder(), "sh", "-c", "while /bin/true; do :; done");

		await until(() => /cover \d+%/.test(recorder.seen.stderr), "it tells");
		recorder.child.kill("SIGTERM");
		assert.match(lineOn(await recorder.done, /CPU time/), /each new process/);
	});

	test("--retain deletes only old periods, by age or by size", needs.sampling, async () => {
		const nameAt = (hoursAgo) => `${new Date(Date.now() - hoursAgo * 3600e3).toISOString().replace(/[-:]/g, "")}-1000ms.pb.gz`;
		const periods = [30, 20, 10].map(nameAt);
		const others = ["cpu.pb.gz", `${periods[0]}.saved`];

		for (const [limit, gone] of [["1d", 1], ["15K", 2], ["1s", 3]]) {
			const path = folder();

			for (const name of [...periods, ...others]) fs.writeFileSync(join(path, name), Buffer.alloc(10_000));
			assert.equal((await record("--every", "1m", "--retain", limit, "-o", path, "true")).status, 0);
			assert.deepEqual([...periods, ...others].filter((name) => !fs.existsSync(join(path, name))), periods.slice(0, gone));
			assert.ok(periodsIn(path).length > 3 - gone);
		}
	});

	test("a jump of the clock is told once, and costs no file", needs.sampling, async (t) => {
		const [path, shift] = [folder(), join(folder(), "shift")];
		const recorder = background(t, "env", `LD_PRELOAD=${shiftedClock()}`, `CLOCK_SHIFT=${shift}`,
			"ASAN_OPTIONS=verify_asan_link_order=0", "record", "--every", "100ms", "-p", background(t, "sleep", "240").pid, "-o", path);

		await untilMore(path, 12);

		const files = periodsIn(path).map(({ name }) => [name, fs.statSync(join(path, name)).ino]);

		fs.writeFileSync(shift, "-1");
		await untilMore(path, 8);
		recorder.child.kill("SIGTERM");
		assert.match(lineOn(await recorder.done, /clock/), /jumped by -1 s/);
		assert.deepEqual(files.map(([name]) => [name, fs.statSync(join(path, name)).ino]), files);
	});

	test("a folder that cannot be written is told once, and survived", needs.sampling, async (t) => {
		const path = join(folder(), "periods");
		const recorder = background(t, "record", "--every", "50ms", "-p", background(t, "sleep", "240").pid, "-o", path);

		await untilMore(path, 1);
		fs.renameSync(path, `${path}.away`);
		await until(() => /cannot write/.test(recorder.seen.stderr), "it complains");
		fs.renameSync(`${path}.away`, path);
		await until(() => /writing again/.test(recorder.seen.stderr), "it recovers");
		recorder.child.kill("SIGTERM");

		const result = await recorder.done;

		lineOn(result, /cannot write/);
		assert.equal(result.status, 1);
	});

	test("what cannot be cut is refused", async () => {
		const refusals = [
			["--every 1m", /needs one -o FOLDER/],
			["--every 1m -o a.html", /needs one -o FOLDER/],
			["--every 60 -o a", /not a time/],
			["--every 1m -o a --retain 7", /not an age/],
			["--every 1m -o a --mode leaks", /cpu, offcpu or hotcold/],
			["--every 1m -o a --backend perf", /perf cannot serve --every/],
			["--retain 7d", /goes with --every/],
			["--live --mode leaks", /only at the end/],
		];

		for (const [words, cause] of refusals) {
			const { status, stderr } = await record(...words.split(" "), "true");

			assert.equal(status, 2, words);
			assert.match(stderr, cause);
		}
	});
});

test("--live keeps the user's place, and the command off the screen", needsAll(needs.sampling, { skip }), async (t) => {
	const { folder: cwd, shows, press } = inTmux(t, `record --live -o all.folded sh -c 'echo NOISE; exec ${plain()} forever'`);
	const secondsIn = (screen) => Number(/^\w+ (\d+) s/.exec(screen)[1]);
	const later = (screen) => shows(new RegExp(`^\\w+ (?!${secondsIn(screen)} s)\\d+ s`));

	assert.doesNotMatch(await shows(/^Last [^]*forever/), /NOISE/);
	await press("w / f o r e v e r Enter n", /^All .*match forever[^]*>forever/);
	assert.match(await later(await press("Enter", /zoomed/)), /zoomed.*match forever[^]*>forever/);
	assert.match(await later(await press("t", /1 functions by self/)), /1 functions by self/);

	const paused = await press("Space", /PAUSED/);

	await later(await press("Space", /^All \d+ s:/));
	assert.match(paused, /forever/);
	await press("q", /NOISE[^]*samples in[^]*status 0, modes kept/);
	assert.match(fs.readFileSync(join(cwd, "all.folded"), "utf8"), /;forever;burn/);
});
