// Times the HTML viewer in Chromium, beside the unpruned SVG of flamegraph.pl.
//
//	node tests/bench/viewer.mjs [--perl FLAMEGRAPH_CHECKOUT] [--only-timeline] [FOLDED...]
//
// A generated profile of a million frames is always measured, and so is a generated capture of five
// million samples; --only-timeline leaves out all else. flamegraph is taken from PATH.
// Each time runs from the user's action until the browser has drawn the result.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { launch } from "../browser/harness.mjs";

const VIEWPORT = { width: 1600, height: 1000 };
const OPENINGS = 5;
const SAMPLES = 5e6;
const PATTERNS = ["e", "alloc", "^java|Thread", "[A-Z]\\w+::\\w+e$", "(get|put).*[0-9]"];
/** Where to click, as a fraction of the width and a row. */
const SPOTS = [
	[0.1, 1],
	[0.3, 2],
	[0.5, 3],
	[0.7, 4],
	[0.9, 5],
	[0.8, 1],
];

/** The ends of spans, as fractions of the recording. */
const SPANS = [
	[0.5, 0.51],
	[0.1, 0.3],
	[0.9, 0.4],
	[0.01, 0.99],
];

function randomNumbers() {
	let seed = 1;
	return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

function nameOf(id) {
	const verbs = ["get", "put", "alloc", "parse", "visit", "write", "resolve"];
	return `Module${id % 97}::${verbs[id % 7]}${id}`;
}

/**
 * Writes perf's text of 32 threads at 999 Hz. Their samples fall on 100,000 stacks, some far more
 * often than others, and each has a period of its own, as those of cycles do.
 */
function generateCapture(path, sampleCount) {
	const file = openSync(path, "w");
	const random = randomNumbers();
	const stacks = ["\t1 main (/app)\n"];
	const threads = 32;

	while (stacks.length < 1e5) {
		const caller = stacks[Math.floor(stacks.length * random() ** 2)];
		stacks.push(`\t1 ${nameOf(Math.floor(20000 * random() ** 2))} (/app)\n${caller}`);
	}
	for (let written = 0; written < sampleCount; written += threads) {
		const samples = Array.from({ length: threads }, (_, thread) => {
			const time = 1000 + (written + thread) / threads / 999;
			const period = Math.round(3e6 * (0.95 + 0.1 * random()));
			const stack = stacks[Math.floor(stacks.length * random() ** 3)];
			return `app ${100 + thread} ${time.toFixed(6)}: ${period} cycles:\n${stack}\n`;
		});
		writeSync(file, samples.join(""));
	}
	closeSync(file);
}

/** Writes a random call tree of that many frames over 20,000 names, with skewed weights. */
function generate(path, frameCount) {
	const file = openSync(path, "w");
	const random = randomNumbers();

	function grow(stack, descendants) {
		if (descendants === 0 || random() < 0.1)
			writeSync(file, `${stack} ${Math.ceil(random() ** -0.7)}\n`);
		for (const used = new Set(); descendants > 0;) {
			const id = Math.floor(20000 * random() ** 2);
			const size = Math.ceil(descendants * random() ** 0.3);
			if (used.has(id)) continue;
			used.add(id);
			grow(`${stack};${nameOf(id)}`, size - 1);
			descendants -= size;
		}
	}
	grow("main", frameCount - 1);
	closeSync(file);
}

function runInto(path, command, ...args) {
	const file = openSync(path, "w");
	execFileSync(command, args, { stdio: ["ignore", file, "inherit"] });
	closeSync(file);
}

/** Runs in the page before its own scripts. */
function installTimers() {
	const nextPicture = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
	const idle = () =>
		document.readyState === "complete" && !document.querySelector("[aria-busy=true]");

	globalThis.timeUntilDrawn = async (start) => {
		while (!idle()) await new Promise((done) => setTimeout(done));
		await nextPicture();
		return performance.now() - start;
	};
	globalThis.opening = globalThis.timeUntilDrawn(0);
	for (const type of ["click", "input", "keydown", "pointerdown", "pointermove"])
		addEventListener(type, ({ timeStamp }) => {
			globalThis.lastAction = new Promise(setTimeout).then(() =>
				globalThis.timeUntilDrawn(timeStamp),
			);
		});
}

async function openPage(browser, path) {
	const page = await browser.newPage({ viewport: VIEWPORT });
	page.setDefaultTimeout(0);
	await page.addInitScript(installTimers);
	await page.goto(pathToFileURL(path).href);
	return [page, await page.evaluate(() => globalThis.opening)];
}

async function timed(page, action) {
	await action;
	return page.evaluate(() => globalThis.lastAction);
}

async function measureViewer(browser, path) {
	const times = { open: [], zoom: [], search: [], reverse: [], table: [] };

	for (let round = 0; round < OPENINGS; round++) {
		const [page, opening] = await openPage(browser, path);
		const { x, y, width, height } = await page.locator("#zoom canvas").boundingBox();

		times.open.push(opening);
		for (const [across, row] of SPOTS) {
			const time = await timed(
				page,
				page.mouse.click(x + across * width, y + height - 18 * row - 9),
			);
			if (await page.isHidden("#reset")) continue;
			times.zoom.push(time, await timed(page, page.keyboard.press("Escape")));
		}
		for (const pattern of PATTERNS)
			times.search.push(await timed(page, page.fill("#search", pattern)));
		await timed(page, page.keyboard.press("Escape"));
		times.reverse.push(await timed(page, page.keyboard.press("r")));
		times.table.push(await timed(page, page.keyboard.press("t")));
		await page.close();
	}
	return times;
}

/** One round will do: each step takes seconds. */
async function measurePerl(browser, path) {
	const [page, opening] = await openPage(browser, path);
	const zoom = await page.evaluate(() => {
		const frame = [...document.querySelectorAll("#frames rect")].find(({ width }) => {
			return width.baseVal.value > 200 && width.baseVal.value < 600;
		});
		frame.dispatchEvent(new MouseEvent("click", { bubbles: true }));
		return globalThis.lastAction;
	});
	const search = await page.evaluate((pattern) => {
		const start = performance.now();
		globalThis.search(pattern);
		return globalThis.timeUntilDrawn(start);
	}, PATTERNS[1]);

	await page.close();
	return { open: [opening], zoom: [zoom], search: [search] };
}

function report(what, path, times) {
	const figures = Object.entries(times).map(([action, all]) => {
		const sorted = all.map(Math.round).sort((a, b) => a - b);
		return `${action} ${sorted[sorted.length >> 1]} ms${all.length > 1 ? ` (worst ${sorted.at(-1)})` : ""}`;
	});
	console.log(`  ${what}: ${(statSync(path).size / 1e6).toFixed(2)} MB, ${figures.join(", ")}`);
}

async function measure(browser, label, folded, folder, perl) {
	const html = join(folder, "graph.html");
	const svg = join(folder, "graph.svg");

	runInto(html, "flamegraph", "--html", folded);
	console.log(label);
	report("flamegraph --html", html, await measureViewer(browser, html));
	if (perl) {
		runInto(svg, "perl", join(perl, "flamegraph.pl"), "--minwidth", "0", folded);
		report("flamegraph.pl --minwidth 0", svg, await measurePerl(browser, svg));
	}
}

/** Each span is dragged anew, and timed from the last move of the pointer. */
async function measureSpans(browser, path) {
	const times = {
		open: [],
		"new span": [],
		compare: [],
		"heat map": [],
		threads: [],
		search: [],
	};

	for (let round = 0; round < OPENINGS; round++) {
		const [page, opening] = await openPage(browser, path);
		const { x, y, width } = await page.locator("#strip canvas").boundingBox();

		times.open.push(opening);
		for (const [from, to] of SPANS) {
			await page.mouse.move(x + from * width, y + 20);
			await timed(page, page.mouse.down());
			times["new span"].push(await timed(page, page.mouse.move(x + to * width, y + 20)));
			await page.mouse.up();
		}
		assert.match(await page.textContent("#summary"), /% of the recording$/);
		times.compare.push(await timed(page, page.keyboard.press("v")));
		times["heat map"].push(await timed(page, page.keyboard.press("g")));
		times.threads.push(await timed(page, page.keyboard.press("Shift+T")));
		times.search.push(await timed(page, page.fill("#search", PATTERNS[1])));
		await page.close();
	}
	return times;
}

async function measureTimeline(browser, folder) {
	const [capture, html, plain] = ["generated.perf", "timed.html", "plain.html"].map((name) =>
		join(folder, name),
	);
	const folded = join(folder, "generated.folded");

	generateCapture(capture, SAMPLES);
	runInto(html, "flamegraph", "--html", capture);
	runInto(folded, "collapse-perf", capture);
	runInto(plain, "flamegraph", "--html", folded);
	rmSync(capture);

	const added = (statSync(html).size - statSync(plain).size) / SAMPLES;
	console.log(
		`generated, ${SAMPLES} samples: the timeline adds ${added.toFixed(2)} bytes a sample`,
	);
	report("flamegraph --html", html, await measureSpans(browser, html));
}

const { values, positionals } = parseArgs({
	options: { perl: { type: "string" }, "only-timeline": { type: "boolean" } },
	allowPositionals: true,
});
const folder = mkdtempSync(join(tmpdir(), "flamekit-"));
const browser = await launch();

try {
	// Perl's SVG of a million frames takes minutes to open, so it is compared at a tenth of that.
	const sizes = values["only-timeline"] ? [] : values.perl ? [1e5, 1e6] : [1e6];

	for (const folded of positionals)
		await measure(browser, basename(folded), folded, folder, values.perl);
	for (const frames of sizes) {
		const folded = join(folder, "generated.folded");
		generate(folded, frames);
		await measure(
			browser,
			`generated, ${frames} frames`,
			folded,
			folder,
			frames < 1e6 && values.perl,
		);
	}
	await measureTimeline(browser, folder);
} finally {
	await browser.close();
	rmSync(folder, { recursive: true });
}
