// One pass through the page and the SVG in Firefox. The other tests go into detail, in Chromium.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchFirefox, until } from "../browser/firefox.mjs";
import { draw } from "../browser/harness.mjs";
import { perfText, stallingServer } from "./truth.mjs";

const PATIENCE = { timeout: 120000 };
const [ENTER, DOWN] = ["\ue007", "\ue015"];
const folder = mkdtempSync(join(tmpdir(), "flamekit-"));
let firefox;

before(async () => {
	firefox = await launchFirefox(folder);
	await firefox.send("SetWindowRect", { width: 700, height: 900 });
}, PATIENCE);
after(async () => {
	await firefox?.quit();
	rmSync(folder, { recursive: true, maxRetries: 10 });
});

const evaluate = (act, ...args) =>
	firefox.send("ExecuteScript", { script: `return (${act})(...arguments)`, args });
const textOf = (selector) => evaluate((each) => document.querySelector(each).textContent, selector);
const boundsOf = (selector) =>
	evaluate((each) => document.querySelector(each).getBoundingClientRect().toJSON(), selector);
const perform = (type, actions) =>
	firefox.send("PerformActions", { actions: [{ type, id: type, actions }] });
const type = (keys) =>
	perform(
		"key",
		[...keys].flatMap((value) => [
			{ type: "keyDown", value },
			{ type: "keyUp", value },
		]),
	);

function open(name, graph, query = "") {
	writeFileSync(join(folder, name), graph);
	return firefox.send("Navigate", { url: pathToFileURL(join(folder, name)) + query });
}

/** Between places given as fractions of an element's width and height. */
async function drag(selector, from, to = from) {
	const { x, y, width, height } = await boundsOf(selector);
	const move = ([across, down], duration = 0) => ({
		type: "pointerMove",
		duration,
		x: Math.round(x + across * width),
		y: Math.round(y + down * height),
	});
	await perform("pointer", [
		move(from),
		{ type: "pointerDown", button: 0 },
		move(to, 100),
		{ type: "pointerUp", button: 0 },
	]);
}

test("a stall is found in the heat map, compared, searched for and hidden", PATIENCE, async () => {
	await open("graph.html", draw(perfText(stallingServer()), "--html"));
	await until(() => evaluate(() => document.body.ariaBusy === "false"));

	await type("g");
	await drag("#heat canvas", [0.35, 0.59], [0.35, 0.41]);
	assert.equal(await textOf("#span"), "3.4 – 3.6 s (200 ms)");
	await type("vt");
	assert.equal(await textOf(".rows .label"), "sweep");

	await type("vf/cron");
	await until(async () => (await textOf("#found")).includes("of all"));
	await perform("pointer", [{ type: "pointerMove", x: 1, y: 1 }]);
	await type(ENTER + DOWN);
	await evaluate(() => new Promise((done) => setTimeout(done, 250)));
	await firefox.send("Refresh");
	await until(async () => (await textOf("#found")).includes("of all"));
	assert.equal(await textOf("#status .label"), "cron");
	await type("c");
	assert.equal(await textOf("#notice"), "Copied the name");
	await type("h");
	assert.equal(await textOf("#steps"), "Hide cron");
	assert.equal(await textOf("#found"), "No match in what is shown");
});

test("a tall SVG zooms and searches, with its controls in sight", PATIENCE, async () => {
	await open("graph.svg", draw(`a;${"f;".repeat(150)}g 1\nb 3\n`, "--inverted"), "?s=g");
	await drag("#frames > :nth-child(2) rect", [0.5, 0.5]);

	assert.equal(await textOf("#matched"), "Matched: 25.0% of all, 100% of the zoom");
	assert.ok((await boundsOf("#matched")).bottom <= (await evaluate(() => window.innerHeight)));
});

test("a tall SVG opens on its root, and follows small steps of the wheel", PATIENCE, async () => {
	await open("tall.svg", draw(`a;${"f;".repeat(150)}g 1\n`));
	const { top, bottom } = await boundsOf("#frames rect");
	assert.ok(top > 0 && bottom < (await evaluate(() => window.innerHeight)));

	await evaluate(() => window.scrollTo(0, 500));
	for (let step = 1; step <= 5; step++) {
		await perform("wheel", [{ type: "scroll", x: 300, y: 300, deltaX: 0, deltaY: 20 }]);
		await until(
			async () => Math.round(await evaluate(() => window.scrollY)) === 500 + 20 * step,
		);
	}
});

test("a chart has lanes, labels filter it, and it becomes a PNG", PATIENCE, async () => {
	await open("chart.html", draw(perfText(stallingServer()), "--html"), "#sort=time&labels=yes");
	await until(() => evaluate(() => document.body.ariaBusy === "false"));
	await drag('#labels [aria-label="thread=keeper 13"]', [0.5, 0.5]);
	await type("/sweep");
	await until(async () => (await textOf("#found")).includes("100.00% of all"));
	await type(ENTER);
	await until(async () => /When\d\.4 – \d\.6 s/.test(await textOf("#status")));

	const size = await evaluate(
		() =>
			new Promise((done) => {
				HTMLAnchorElement.prototype.click = () => {};
				URL.createObjectURL = (blob) =>
					createImageBitmap(blob).then(({ width }) => done(width));
				document.querySelector("[data-do=savePng]").click();
			}),
	);
	assert.ok(size > 1000);
});
