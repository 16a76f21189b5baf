// The timeline, and what else only a capture has: threads, metrics, modules and lines.

import assert from "node:assert/strict";
import { test } from "node:test";
import { draw } from "../browser/harness.mjs";
import {
	button,
	drag,
	follow,
	graphOf,
	hashOf,
	chips,
	reload,
	press,
	ready,
	saved,
	search,
	sortedLines,
	status,
	tableRows,
	useViewer,
} from "./driver.mjs";
import { digits, foldedOf, perfText, share, stallingServer, traceOf } from "./truth.mjs";

const open = useViewer();
const samples = stallingServer();
const capture = perfText(samples);
const between = (from, to) => samples.filter(({ time }) => time >= from && time < to);
const weightOf = (some) => some.reduce((sum, { period }) => sum + period, 0);
const inSweep = (some) => some.filter(({ frames }) => frames.includes("sweep"));

async function assertShows(page, some) {
	assert.deepEqual(sortedLines(await saved(page, "folded")), sortedLines(foldedOf(some)));
}

/** The colour of a lane, at fractions of its width and height. */
function colorAt(page, lane, ...place) {
	return page.locator(`#${lane} canvas`).evaluate((canvas, [x, y]) => {
		const pixel = canvas
			.getContext("2d")
			.getImageData(x * canvas.width, y * canvas.height, 1, 1);
		return [...pixel.data].join();
	}, place);
}

test("input without times has no timeline", async (t) => {
	const page = await open(t, capture.replace(/ 50\d\d\.\d+:/g, ""));
	assert.equal(await page.isVisible("#timeline"), false);
	assert.equal(await button(page, "Time").isVisible(), false);
});

test("a drag picks a span, which the graph, the table, the search and the link follow", async (t) => {
	const page = await open(t, capture);
	const span = between(1000, 1500);

	await drag(page, "strip", [0.1005], [0.1495]);
	assert.equal(await hashOf(page), "#time=1,1.5");
	await assertShows(page, span);
	assert.deepEqual(await search(page, "sweep"), [
		"1 name",
		`${share(weightOf(inSweep(span)), weightOf(span))} of all`,
	]);
	await button(page, "Table").click();
	assert.equal((await tableRows(page))[0][0], digits(weightOf(inSweep(span))));

	await follow(page, "time=3.405,3.41");
	await assertShows(page, between(3405, 3410));
	assert.deepEqual(
		sortedLines(draw(capture, "--time", "+3.405,+3.41", "--format", "folded")),
		sortedLines(foldedOf(between(3405, 3410))),
	);
	await follow(page, "time=20,21");
	assert.match(await page.textContent("#note"), /^Nothing was sampled/);
	await follow(
		page,
		"time=2,1&threads=9&window=x,&against=rest&metric=none&shape=hide.999,constructor",
	);
	await assertShows(page, samples);
});

test("the heat map shows the stall, lights up a search, and picks cells", async (t) => {
	const page = await open(t, capture, ["--search-color", "#00ff80"]);
	const seconds = [0.05, 0.15, 0.25, 0.35];

	await button(page, "Heat map").click();
	const [even, odd, nextEven, nextOdd] = await Promise.all(
		seconds.map((x) => colorAt(page, "heat", x, 0.49)),
	);
	assert.notEqual(even, odd);
	assert.ok(
		Number(odd.split(",")[1]) < 80 &&
			Number(nextOdd.split(",")[1]) < 80 &&
			Number(nextEven.split(",")[1]) > 150,
	);

	await search(page, "sweep");
	const lit = await Promise.all(
		[0.05, 0.12, 0.151, 0.351].map((x) => colorAt(page, "strip", x, 0.97)),
	);
	assert.deepEqual(
		lit.map((color) => color === "0,255,128,255"),
		[false, false, true, true],
	);

	await drag(page, "heat", [0.35, 0.59], [0.35, 0.41]);
	assert.match(await hashOf(page), /time=3.4,3.6/);
	await assertShows(page, between(3400, 3600));
});

test("idle time is no activity, though it stays in the graph and a search lights it", async (t) => {
	const stacks = [
		["node", "(idle)"],
		["swapper", "do_idle", "pv_native_safe_halt"],
		["swapper", "do_idle", "net_rx_action"],
		["shop", "close_idle"],
	];
	const text = Array.from({ length: 400 }, (_, i) => {
		const [thread, ...frames] = stacks[Math.floor(i / 100)];
		const lines = frames.reverse().map((name) => `\t4011a0 ${name}+0x1 (/tmp/perf-7.map)\n`);
		return `${thread} 7 ${(100 + i / 100).toFixed(6)}: 10 cycles:\n${lines.join("")}\n`;
	});
	const page = await open(t, text.join(""), ["--search-color", "#00ff80"]);
	const colors = () =>
		Promise.all([0.1, 0.4, 0.6, 0.9].map((x) => colorAt(page, "heat", x, 0.51)));

	await button(page, "Heat map").click();
	const [v8, kernel, interrupt, work] = await colors();
	assert.deepEqual([v8, interrupt], [kernel, work]);
	assert.notEqual(v8, work);
	assert.deepEqual(await search(page, "(idle)"), ["1 name", "25.00% of all"]);
	assert.notEqual((await colors())[0], v8);
});

test("threads are picked by their tracks", async (t) => {
	const page = await open(t, capture);

	await button(page, "Threads").click();
	assert.deepEqual(await page.locator("#tracks bdi").allTextContents(), [
		"worker 11",
		"worker 12",
		"keeper 13",
	]);
	await button(page, "worker 12").click();
	await button(page, "keeper 13").click();
	await drag(page, "tracks", [0.001, 0.2], [0.499, 0.2]);
	assert.match(await hashOf(page), /time=0,5&threads=12,13/);
	await page.reload();
	await ready(page);
	await assertShows(
		page,
		between(0, 5000).filter(({ tid }) => tid > 11),
	);
	await button(page, "2 threads").click();
	await assertShows(page, between(0, 5000));
});

test("a span is compared with the rest, or with another, at an equal total", async (t) => {
	const page = await open(t, capture, [], { query: "#time=1.4,1.6&view=table" });
	const span = between(1400, 1600);
	const assertCompares = async (other) => {
		const shares = (some) => share(weightOf(inSweep(some)), weightOf(some));
		const { name, Before, After } = await status(page);
		assert.deepEqual(
			[name, Before.split(" ").at(-1), After],
			["sweep", shares(other), `${digits(weightOf(inSweep(span)))} cycles ${shares(span)}`],
		);
	};

	await button(page, "The rest").click();
	await assertCompares([...between(0, 1400), ...between(1600, 10000)]);
	await button(page, "Another span").click();
	await drag(page, "strip", [0.3005], [0.3495]);
	assert.match(await hashOf(page), /time=1.4,1.6&against=3,3.5/);
	await assertCompares(between(3000, 3500));
	await press(page, "f");
	assert.equal((await status(page)).Change, "0 cycles 0.00%");
});

test("the keys move a span, and the timeline magnifies", async (t) => {
	const page = await open(t, capture, [], { query: "#time=4,4.1" });

	await button(page, "Magnify").click();
	assert.equal(await page.locator("#axis span").first().textContent(), "3.98 s");
	await button(page, "Whole recording").click();
	await page.focus("#strip");
	await press(page, "ArrowRight", "Shift+ArrowRight");
	assert.equal(await hashOf(page), "#time=4.02,4.14");
	await press(page, "Escape");
	assert.equal(await hashOf(page), "");
});

test("the wait for another span shows, can be cancelled, and leaves the keys alone", async (t) => {
	const page = await open(t, capture, [], { query: "#time=4,4.1" });
	const waiting = ["After: 4 – 4.1 s (100 ms)", "Before: drag over a span…"];

	for (const cancel of [
		() => press(page, "Escape"),
		() => button(page, "Another span").click(),
		() => page.click("#second"),
	]) {
		await button(page, "Another span").click();
		assert.deepEqual(await chips(page), waiting);
		await cancel();
		assert.equal(await hashOf(page), "#time=4,4.1");
	}
	await button(page, "Another span").click();
	await page.focus("#strip");
	await press(page, "ArrowRight");
	await drag(page, "strip", [0.3005], [0.3495]);
	await press(page, "ArrowRight");
	assert.deepEqual(await chips(page), [
		"After: 4.04 – 4.14 s (100 ms)",
		"Before: 3 – 3.5 s (500 ms)",
	]);
});

test("an empty side is called empty", async (t) => {
	const page = await open(t, capture, [], { query: "#threads=13&time=1,2&against=2,3" });

	assert.match(await page.textContent("#summary"), / · Before is empty$/);
	await follow(page, "threads=13&time=2,3&against=1,2");
	assert.match(await page.textContent("#summary"), /^After is empty/);
});

test("the heat map stays under a drag, however narrow the window", async (t) => {
	const page = await open(t, capture);

	for (const width of [1024, 700, 414]) {
		await page.setViewportSize({ width, height: 800 });
		await follow(page, "heat=yes&threads=11,13");
		await drag(page, "heat", [0.35, 0.59], [0.35, 0.41]);
		await page.keyboard.down("Shift");
		await drag(page, "heat", [0.55, 0.59], [0.55, 0.41]);
		await page.keyboard.up("Shift");
		assert.match(await hashOf(page), /time=3.4,3.6&against=5.4,5.6/, `at ${width}`);
	}
});

test("the threads' shares are of the span, and Esc clears threads and the window", async (t) => {
	const page = await open(t, capture, [], {
		query: "#tracks=yes&time=1,1.5&threads=12&window=0,5",
	});
	const span = between(1000, 1500);

	assert.deepEqual(
		await page.locator("#tracks .share").allTextContents(),
		[11, 12, 13].map((id) =>
			share(weightOf(span.filter(({ tid }) => tid === id)), weightOf(span)),
		),
	);
	await press(page, "Escape", "Escape", "Escape");
	assert.equal(await hashOf(page), "#tracks=yes");
});

test("a picked thread stays that thread in every metric", async (t) => {
	const sample = (comm, tid, event, time) => ({ comm, tid, event, time, frames: ["work"] });
	const page = await open(
		t,
		perfText([
			sample("sh", 7, "cycles", 0),
			sample("app", 7, "cycles", 10),
			sample("app", 8, "cycles", 20),
			sample("app", 7, "faults", 30),
		]),
		["--metric", "cycles"],
		{ query: "#tracks=yes" },
	);

	for (const thread of ["sh 7", "app 8"]) {
		await page.locator("#tracks").getByLabel(thread).click();
		await page.getByLabel("Metric").selectOption("faults");
		await reload(page);
		assert.deepEqual(await chips(page), [thread]);
		assert.match(await page.textContent("#note"), /^Nothing was sampled/);
		await follow(page, "tracks=yes");
	}
});

test("a flame chart has each sample at its time, and a clock", async (t) => {
	const run = (from, to, name) =>
		Array.from({ length: to - from }, (_, i) => ({
			time: from + i,
			comm: "app",
			tid: 1,
			frames: [name],
		}));
	const page = await open(
		t,
		perfText([...run(0, 250, "b"), ...run(250, 500, "a"), ...run(2000, 2500, "a")]),
		["--flamechart"],
	);
	const graph = await graphOf(page);
	const markAt = async (text) =>
		(await page
			.locator("#clock span")
			.getByText(text, { exact: true })
			.evaluate((mark) => mark.offsetLeft)) / graph.width;

	assert.equal((await graph.point(0.15, 2)).When, "0.25 – 0.5 s");
	assert.equal(await graph.point(0.5, 1), null);
	assert.equal((await graph.point(0.9, 2)).When, "2 – 2.5 s");
	assert.deepEqual(
		[(await markAt("0.2 s")).toFixed(2), (await markAt("2.2 s")).toFixed(2)],
		["0.08", "0.88"],
	);
	await graph.click(0.15, 2);
	assert.equal(await page.locator("#clock span").first().textContent(), "0.26 s");
	await follow(page, "time=0.2,0.3");
	assert.equal(await saved(page, "folded"), "app;b 50\napp;a 50\n");
});

test("two calls are two frames, and each thread has a lane on the one clock", async (t) => {
	const trace = traceOf(
		["boot", 0, 1],
		["work", 4, 5],
		["work", 8, 9],
		["serve", 2, 10, 2],
		["read", 4, 6, 2],
	);
	const page = await open(t, trace, ["--flamechart"]);
	const graph = await graphOf(page);
	const column = async (x) => {
		const seen = [];
		for (let row = 1; row < 9; row++) seen.push(await graph.point(x, row));
		return seen.filter((each) => each?.When).map(({ name, When }) => `${name} ${When}`);
	};

	assert.deepEqual(await column(0.45), ["serve 2 – 10 s", "read 4 – 6 s", "work 4 – 5 s"]);
	assert.deepEqual(await column(0.65), ["serve 2 – 10 s"]);
	assert.deepEqual(await column(0.85), ["serve 2 – 10 s", "work 8 – 9 s"]);
	await press(page, "r");
	assert.deepEqual(await column(0.45), ["read 4 – 6 s", "serve 4 – 6 s", "work 4 – 5 s"]);

	await search(page, "work");
	await press(page, "Enter");
	const { When } = await status(page);
	await press(page, "Enter");
	await reload(page);
	assert.deepEqual([When, (await status(page)).When].sort(), ["4 – 5 s", "8 – 9 s"]);
});

test("what lasts, as a traced call does, is cut at a span's ends", async (t) => {
	const trace = traceOf(["load", 0, 10], ["wait", 2, 8]);
	const page = await open(t, trace, [], { query: "#time=1,4&sort=time" });
	const graph = await graphOf(page);

	assert.deepEqual(await graph.point(0.9, 2), {
		name: "wait",
		Total: "2 s 66.67%",
		Self: "2 s 66.67%",
		When: "2 – 4 s",
	});
	assert.ok(await page.locator("#clock").getByText("3 s", { exact: true }).isVisible());
	await press(page, "s");
	assert.equal(
		await saved(page, "folded"),
		String(draw(trace, "--time", "+1,+4", "--format", "folded")),
	);
	assert.equal(
		await colorAt(page, "strip", 0.251, 0.1),
		await colorAt(page, "strip", 0.351, 0.1),
	);
	assert.notEqual(await colorAt(page, "strip", 0.351, 0.1), "0,0,0,0");
});

test("each metric has its own weights, unit and samples", async (t) => {
	const clock = between(0, 4000).map((each) => ({
		...each,
		event: "cpu-clock",
		period: 1e6,
		frames: ["tick"],
	}));
	const page = await open(t, capture + perfText(clock));

	await page.getByLabel("Metric").selectOption("cpu-clock");
	assert.equal((await status(page)).Total, `${clock.length} ms 100.00%`);
	await follow(page, "metric=cpu-clock&time=1,2");
	await assertShows(
		page,
		clock.filter(({ time }) => time >= 1000 && time < 2000),
	);
	await page.getByLabel("Metric").selectOption("cycles");
	await assertShows(page, between(1000, 2000));
});

test("a function shows its module, its file and its weight by line, folded or not", async (t) => {
	const sample = (period, ...lines) =>
		`app 1 1.0: ${period} cycles:\n${lines.map((line) => `\t1000 walk+0x1 (/opt/lib/libtree.so)\n  tree.c:${line}\n`).join("")}\n`;
	const input = sample(5, 12) + sample(3, 12, 20, 20) + sample(2, 9, 20);
	const page = await open(t, input);
	const graph = await graphOf(page);

	assert.equal((await graph.point(0.9, 2)).Total, "10 cycles 100.00%");
	assert.match(await page.textContent("#tooltip"), /tree.c · libtree.so/);
	await press(page, "e");
	assert.deepEqual(await page.locator("#inspector .path").allTextContents(), [
		"libtree.so",
		"tree.c",
	]);
	const lines = page.locator("#inspector .row:not(.headings)").locator(".line, .amount");
	for (const key of ["Shift", "z"]) {
		await press(page, key);
		assert.deepEqual(
			await lines.allTextContents(),
			["9", "2", "2", "12", "8", "8", "20", "0", "5"],
			key,
		);
	}

	const merged = await open(t, input, ["--collapse-recursion"], {
		query: "#view=table&details=yes",
	});
	assert.deepEqual(
		await merged.locator("#inspector").locator(".line, .row .amount").allTextContents(),
		["Line", "9", "2", "2", "12", "8", "8"],
	);
});

test("a sample adds at most 4 bytes, however little its like can be told", async (t) => {
	let seed = 1;
	const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
	const wild = Array.from({ length: 40000 }, (_, i) => ({
		time: i * 0.7,
		comm: "app",
		tid: 1 + below(16),
		frames: [`f${below(60)}`, `g${below(60)}`],
		period: 1e6 + below(1e6),
	}));
	const text = perfText(wild);
	const html = draw(text, "--html", "--threads", "1");

	assert.ok(html.length - draw(foldedOf(wild), "--html").length <= 4 * wild.length);
	assert.ok(html.equals(draw(text, "--html", "--threads", "5")));

	const page = await open(t, text);
	assert.equal((await status(page)).Total, `${digits(weightOf(wild))} cycles 100.00%`);
	await follow(page, "time=7,14");
	const [, shown] = /^≈ ([\d,]+) cycles/.exec(await page.textContent("#summary"));
	assert.ok(Math.abs(shown.replaceAll(",", "") / weightOf(wild.slice(10000, 20000)) - 1) < 0.002);
});
