// record --repeat and --terminal.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inTmux, skip } from "../terminal/tmux.mjs";
import { endWith, folder, framed, needs, needsAll, record, run, start, until } from "./harness.mjs";

const listed = (path) => fs.readdirSync(path).sort();

test("--repeat fills a folder that difffolded takes, in place of an earlier series", needs.perf, async () => {
	const runs = join(folder(), "new", "runs");
	const repeat = (count, ...command) => record("--repeat", count, "-o", `${runs}/`, "--", ...command);

	assert.equal((await repeat("3", framed(), "after-exec")).status, 0);
	assert.deepEqual(listed(runs), ["run-1.folded", "run-2.folded", "run-3.folded"]);
	assert.equal(JSON.parse((await run(["difffolded", "--report", "json", runs, runs])).stdout).runs.after, 3);

	const failed = await repeat("2", "sh", "-c", '"$0" after-exec; exit 7', framed());

	assert.equal(failed.status, 1);
	assert.match(failed.stderr, /run 1 of 2 is not kept/);
	assert.deepEqual(listed(runs), [], "the runs of last time would pass for this build's");

	fs.writeFileSync(join(runs, "run-mine.folded"), "main 1\n");
	assert.equal((await repeat("1", framed(), "after-exec")).status, 0);
	assert.deepEqual(listed(runs), ["run-1.folded", "run-mine.folded"]);
});

test("every run gets the same input, and what no run reads is left", needs.perf, async () => {
	const cwd = folder();
	const repeat = (reader) => `record -F 9999 --repeat 2 -o runs sh -c '${reader}; "$0" after-exec' ${framed()}`;
	const stdout = async (script) => (await run(["bash", "-c", script], { cwd })).stdout;

	assert.equal(await stdout(`seq 3 >in; { read -r _; ${repeat("cat")}; } <in`), "2\n3\n2\n3\n");
	assert.equal(await stdout(`seq 90000 | ${repeat("cksum")}`), (await stdout("seq 90000 | cksum")).repeat(2));
	assert.equal(await stdout(`yes | ${repeat("head -n 50000 | wc -l")}`), "50000\n50000\n");
	assert.equal(await stdout(`seq 2 | { ${repeat("true")}; cat; }`), "1\n2\n");

	const job = start(["bash", "-c", repeat("cat")], { cwd, stdio: "pipe" });

	job.child.stdin.end("by a socket\n");
	assert.equal((await job.done).stdout, "by a socket\n".repeat(2));
});

test("an interruption ends the series, without the run that it cut short", needs.perf, async (t) => {
	const runs = folder();
	const script = `"$0" after-exec; [ -e "$1/run-1.folded" ] || exit 0; echo second >&2; exec "$0" forever`;
	const job = start(["record", "--repeat", "9", "-o", runs, "sh", "-c", script, framed(), runs], { detached: true });

	endWith(t, job.child);
	await until(() => job.seen.stderr.includes("second"), "the second run has begun");
	job.child.kill("SIGINT");

	const { status, stderr } = await job.done;

	assert.equal(status, 1);
	assert.match(stderr, /run 2 of 9 is not kept: it was interrupted/);
	assert.deepEqual(listed(runs), ["run-1.folded"]);
});

test("--repeat refuses what cannot be repeated", async () => {
	for (const [words, why] of [
		["--repeat 2 true", /needs one -o FOLDER/],
		["--repeat 2 -o a.svg true", /needs one -o FOLDER/],
		["--repeat 2 -o runs --terminal true", /no other output/],
		["--repeat 2 -o runs --keep capture true", /--keep saves one/],
		[`--repeat 2 -o runs -p ${process.pid}`, /-d SECONDS/],
		["-o a.PNG true", /cannot draw a .PNG.*rsvg-convert/],
		["--repeat 0 -o runs true", /not a number of runs/],
	]) {
		const { status, stderr } = await record(...words.split(" "));

		assert.equal(status, 2, words);
		assert.match(stderr, why);
	}
});

test("--terminal opens the graph, once the files are written", needsAll(needs.perf, { skip }), async (t) => {
	const terminal = inTmux(t, `record --terminal -o cpu.folded ${framed()} after-exec`);

	await terminal.shows(/\|main[^]*q quit/);
	assert.match(fs.readFileSync(join(terminal.folder, "cpu.folded"), "utf8"), /;main;/);
	await terminal.press("q", /status 0, modes kept/);
});
