// Time in the page is true for every format, and the same as --time has it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { draw } from "../browser/harness.mjs";
import { Chunk, TYPES } from "../formats/jfr-file.mjs";
import { field, pprofFields } from "../formats/pprof-file.mjs";
import { folderWith } from "../support/shell.mjs";
import {
	chips,
	drag,
	follow,
	graphOf,
	press,
	saved,
	sortedLines,
	status,
	useViewer,
} from "./driver.mjs";
import { traceOf } from "./truth.mjs";

const open = useViewer();

async function assertSpan(page, input, [from, to], lines) {
	await follow(page, `time=${from},${to}`);
	assert.deepEqual(sortedLines(await saved(page, "folded")), lines);
	assert.deepEqual(
		sortedLines(draw(input, "--format", "folded", "--time", `+${from},+${to}`)),
		lines,
	);
}

/** A V8 profile of stacks, each of which lasts for the microseconds beside it. */
function v8Profile(samples) {
	const nodes = [{ id: 1, callFrame: { functionName: "(root)" }, children: [] }];
	const call = (parent, functionName) => {
		const known = parent.children
			.map((id) => nodes[id - 1])
			.find((node) => node.callFrame.functionName === functionName);
		if (!known)
			parent.children.push(
				nodes.push({ id: nodes.length + 1, callFrame: { functionName }, children: [] }),
			);
		return known ?? nodes.at(-1);
	};
	return JSON.stringify({
		samples: samples.map(([stack]) => stack.split(";").reduce(call, nodes[0]).id),
		nodes,
		timeDeltas: [0, ...samples.slice(0, -1).map(([, length]) => length)],
		startTime: 0,
		endTime: samples.reduce((sum, [, length]) => sum + length, 0),
	});
}

test("a batch of wall-clock samples is spread over its time", async (t) => {
	const chunk = new Chunk().add("jdk.ActiveSetting", "interval", "10000000");
	const [sleep, work] = ["A sleep", "A work"].map((frame) => chunk.stack([frame]));

	chunk.add("profiler.WallClockSample", 3500, sleep, 800);
	for (let i = 0; i < 800; i++) chunk.add("profiler.WallClockSample", i * 1e4, work, 1);
	const page = await open(t, chunk.bytes());

	await assertSpan(page, chunk.bytes(), [0, 1], ["A.sleep 100", "A.work 100"]);
	await assertSpan(page, chunk.bytes(), [3.002, 3.035], ["A.sleep 4", "A.work 3"]);
});

test("JFR's waits last, even where they overlap", async (t) => {
	const chunk = new Chunk({
		types: {
			...TYPES,
			"jdk.JavaMonitorWait": "startTime:long duration:long stackTrace:*jdk.types.StackTrace",
		},
	});

	chunk.add("jdk.JavaMonitorWait", 0, 77e6, chunk.stack(["A long"]));
	for (const start of [1e6, 2e6, 21e6])
		chunk.add("jdk.JavaMonitorWait", start, 0.5e6, chunk.stack(["A short"]));
	await assertSpan(
		await open(t, chunk.bytes()),
		chunk.bytes(),
		[20, 25],
		["A.long 5000000000", "A.short 500000000"],
	);
});

test("a short span of a long V8 profile weighs its length", async (t) => {
	const profile = v8Profile(
		Array.from({ length: 20000 }, (_, i) => [`main;f${i % 3}`, 700 + ((i * i) % 997)]),
	);
	const page = await open(t, profile);

	for (const span of ["5,5.002", "11.111,11.113", "20.001,20.003"]) {
		await follow(page, `time=${span}`);
		assert.match(await page.textContent("#summary"), /^2 ms · /);
	}
	assert.deepEqual(
		sortedLines(await saved(page, "folded")),
		sortedLines(draw(profile, "--format", "folded", "--time", "+20.001,+20.003")),
	);
});

test("in a chart, V8's collector stands on the calls that it interrupts", async (t) => {
	const stacks =
		"main;a (gc) (gc) main;a (program) main;b (program) (program) main (gc) (idle) (gc)";
	const profile = v8Profile(
		stacks.split(" ").map((stack) => [stack.replace("gc", "garbage collector"), 1e6]),
	);
	const page = await open(t, profile, [], { query: "#sort=time" });
	const graph = await graphOf(page);
	const chart = [
		"main;a 1000000",
		"main;a;(garbage collector) 2000000",
		"main;a 1000000",
		"main;a;(program) 1000000",
		"main;b 1000000",
		"(program) 2000000",
		"main 1000000",
		"main;(garbage collector) 1000000",
		"(idle) 1000000",
		"(garbage collector) 1000000",
	];

	assert.equal((await graph.point(0.1, 1)).When, "0 – 6 s");
	assert.equal((await graph.point(0.15, 3)).When, "1 – 3 s");
	await graph.click(0.15, 3);
	assert.equal((await status(page)).name, "(garbage collector)");
	await press(page, "s", "Escape");
	assert.deepEqual(
		sortedLines(await saved(page, "folded")),
		sortedLines(draw(profile, "--format", "folded")),
	);
	assert.equal(
		String(draw(profile, "--format", "folded", "--flamechart")),
		`${chart.join("\n")}\n`,
	);
});

test("a day on the wall clock shows its gap, and an incident is picked by its time", async (t) => {
	const start = Date.UTC(2026, 11, 30, 11) / 1000;
	const calls = Array.from({ length: 1440 }, (_, minute) => [
		minute >= 900 && minute < 910 ? "stall" : "serve",
		start + minute * 60,
		start + minute * 60 + 60,
	]).filter((_, minute) => minute < 360 || minute >= 480);
	const page = await open(t, traceOf(...calls), [], { timezoneId: "Europe/Berlin" });
	const drawnAt = (x) =>
		page
			.locator("#strip canvas")
			.evaluate(
				(canvas, at) =>
					canvas.getContext("2d").getImageData(at * canvas.width, 20, 1, 1).data[3] > 0,
				x,
			);

	assert.match(await page.textContent("#extent"), /^2026-12-30 12:00:00 · 24 h/);
	assert.deepEqual((await page.locator("#axis span").allTextContents()).slice(4, 8), [
		"20:00",
		"22:00",
		"2026-12-31",
		"02:00",
	]);
	assert.deepEqual(
		[await drawnAt(0.2), await drawnAt(0.3), await drawnAt(0.4)],
		[true, false, true],
	);

	await drag(page, "strip", [901 / 1440], [909 / 1440]);
	await press(page, "v", "t");
	assert.deepEqual(await chips(page), [
		"After: 2026-12-31 03:00:00 – 03:10:00 (10 min)",
		"Before: the rest",
	]);
	assert.deepEqual(await page.locator(".rows .grew .share").allTextContents(), ["new", "new"]);
});

test("a gap between recordings is told from a time in which nothing ran", async (t) => {
	const at = (minute) => (1798628400n + 60n * BigInt(minute)) * 10n ** 9n;
	const recording = (from, to, ...sampled) =>
		Buffer.concat([
			...pprofFields(
				sampled.map((minute) => ({
					stack: ["work"],
					labels: { end_timestamp_ns: at(minute) },
				})),
			),
			field(9, at(from)),
			field(10, at(to) - at(from)),
		]);
	const folder = folderWith(t, { a: recording(0, 4, 0, 1), b: recording(6, 11, 7, 10) });
	const page = await open(t, "", [join(folder, "a"), join(folder, "b")]);
	const { x, y, width } = await page.locator("#strip canvas").boundingBox();
	const look = async (minute) => {
		await page.mouse.move(x + (minute / 10) * width, y + 10);
		return [
			/has a gap/.test(await page.textContent("#tooltip")),
			await page
				.locator("#strip canvas")
				.evaluate(
					(canvas, across) =>
						canvas.getContext("2d").getImageData(across, 0, 1, 40).data.some(Boolean),
					(minute / 10) * width,
				),
		];
	};

	assert.deepEqual(
		[await look(3), await look(5), await look(8)],
		[
			[false, false],
			[true, true],
			[false, false],
		],
	);
});
