// Opens what flamegraph draws in headless Chromium, from a file: URL as a user would.
//
//	const open = useBrowser();
//	test("zooms", async (t) => {
//		const page = await open(t, draw("a;b 1\n", "--inverted"), { query: "?s=b" });
//	});
//
// A test fails if its page throws, logs an error or asks for anything from the network.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Runs flamegraph on folded text (a string or bytes) and returns the bytes it prints. */
export function draw(folded, ...options) {
	return execFileSync("flamegraph", options, { input: folded, stdio: "pipe", maxBuffer: Infinity });
}

/** The browser that a variable names, or else the first of these on PATH. */
export function findBrowser(variable, ...names) {
	const folders = process.env.PATH.split(delimiter);
	const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
	const path = process.env[variable] ?? onPath.find(existsSync);

	assert.ok(path, `${names[0]} is not on PATH: run \`make deps\`, or set ${variable}`);
	return path;
}

export function launch(executablePath = findBrowser("CHROMIUM", "chromium")) {
	return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

function watchForProblems(page) {
	const problems = [];

	page.on("pageerror", (error) => problems.push(error.stack ?? String(error)));
	page.on("console", (message) => {
		if (message.type() === "error") problems.push(message.text());
	});
	page.on("request", (request) => {
		if (!/^(file|data|blob):/.test(request.url())) problems.push(`fetched ${request.url()}`);
	});
	return problems;
}

/**
 * Shares one browser among the tests of a file. Returns open(t, graph, settings), which gives a
 * Playwright page that lasts as long as the test t. settings.query is added to the URL; other
 * settings (viewport, colorScheme, deviceScaleFactor, ...) go to Playwright's newContext().
 */
export function useBrowser() {
	let browser;

	before(async () => {
		// The shell has the same engine, and opens a page in a quarter of the time.
		browser = await launch(findBrowser("CHROMIUM", "chromium-headless-shell", "chromium"));
	});
	after(() => browser?.close());

	return async (t, graph, { query = "", ...settings } = {}) => {
		const folder = mkdtempSync(join(tmpdir(), "flamekit-"));
		const isSvg = graph.slice(0, 5).toString() === "<?xml";
		const file = join(folder, isSvg ? "graph.svg" : "graph.html");
		const viewport = { width: 1280, height: 800 };
		const context = await browser.newContext({ viewport, offline: true, ...settings });
		const page = await context.newPage();
		const problems = watchForProblems(page);

		t.after(async () => {
			await context.close();
			rmSync(folder, { recursive: true });
			assert.deepEqual(problems, []);
		});
		writeFileSync(file, graph);
		await page.goto(pathToFileURL(file) + query);
		return page;
	};
}
