// Filtering and grouping by labels. --where and --group-by say what the result should be.

import assert from "node:assert/strict";
import { test } from "node:test";
import { draw } from "../browser/harness.mjs";
import { pprofFile } from "../formats/pprof-file.mjs";
import {
	button,
	chips,
	follow,
	graphOf,
	hashOf,
	press,
	reload,
	saved,
	sortedLines,
	status,
	useViewer,
} from "./driver.mjs";

const open = useViewer();
const PPROF = pprofFile([
	{ stack: ["main", "serve"], values: [50], labels: { route: "/a,b=%", tenant: "<x>" } },
	{ stack: ["main", "serve"], values: [30], labels: { route: "/cart", tenant: "<x>" } },
	{ stack: ["main", "pay"], values: [15], labels: { route: "/cart", tenant: "y" } },
	{ stack: ["main", "gc"], values: [5] },
]);
const shown = async (page) => sortedLines(await saved(page, "folded"));
const folded = (input, ...options) => sortedLines(draw(input, "--format", "folded", ...options));
const listed = (page) => page.locator("#labels .value").allTextContents();

test("pprof's labels filter the graph, and stay in the link", async (t) => {
	const page = await open(t, PPROF);

	assert.equal(await page.isVisible("#timeline"), false);
	await button(page, "Labels").click();
	await button(page, "route=/cart").click();
	assert.deepEqual(await shown(page), folded(PPROF, "--where", "route=cart"));
	assert.deepEqual(await listed(page), [
		"/a,b=%50.00%",
		"/cart45.00%",
		"(none)5.00%",
		"<x>66.67%",
		"y33.33%",
	]);

	await button(page, "route=/a,b=%").click();
	await button(page, "tenant=<x>").click();
	await reload(page);
	assert.deepEqual(await chips(page), ["route: /a,b=%, /cart", "tenant: <x>"]);
	assert.deepEqual(await shown(page), ["main;serve 80"]);
	await page.getByLabel("Find a label").fill("te");
	await press(page, "n", "Escape");
	assert.deepEqual(await listed(page), ["<x>80.00%", "y15.00%", "(none)5.00%"]);
	assert.equal(await hashOf(page), "#labels=yes");
});

test("grouping roots each stack in its label, reversed and reshaped too", async (t) => {
	const page = await open(t, PPROF, [], { query: "#labels=yes" });

	await button(page, "Group by route").click();
	assert.deepEqual(
		(await shown(page))
			.map((line) => line.replace("route=(none)", "[no route]").replace("route=", ""))
			.sort(),
		folded(PPROF, "--group-by", "route"),
	);
	const graph = await graphOf(page);
	await graph.point(0.9, 2);
	await press(page, "h", "r");
	assert.deepEqual(
		[(await graph.point(0.9, 1)).name, (await graph.point(0.9, 2)).Total],
		["route=/cart", "30 samples 30.00%"],
	);
	await graph.click(0.9, 2);
	await reload(page);
	assert.equal((await status(page)).Total, "30 samples 30.00%");
	await graph.point(0.9, 1);
	await press(page, "o");
	assert.deepEqual(await chips(page), ["route: /cart", "Grouped by route", "Hide main"]);
});

test("perf's CPUs and processes are labels, and the tracks follow the grouping", async (t) => {
	const capture = Array.from({ length: 40 }, (_, i) => {
		const [pid, cpu] = [i % 4 ? 7 : 9, i % 2];
		return `app ${pid}/${pid + 10} [00${cpu}] ${(5 + i / 10).toFixed(6)}: 1 cycles:\n\t10 f${i % 3} (/app)\n\n`;
	}).join("");
	const page = await open(t, capture, [], { query: "#tracks=yes&group=cpu&time=1,3" });

	assert.deepEqual(await page.locator("#tracks button").allTextContents(), [
		"050.00%",
		"150.00%",
	]);
	await follow(page, "where=cpu=0&threads=17&time=1,3");
	assert.deepEqual(
		await shown(page),
		folded(capture, "--where", "cpu=0", "--where", "tid=17", "--time", "+1,+3"),
	);
});
