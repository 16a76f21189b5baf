// Uses the viewer as a person does: points, clicks and types, and reads what the page then says.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { draw, useBrowser } from "../browser/harness.mjs";
import { digits, growthOf, share, signed, sum, through } from "./truth.mjs";

const ROW_HEIGHT = 18;

/** Returns open(t, folded, options, settings): see useBrowser() for the settings. */
export function useViewer(openFile = useBrowser()) {
	return async (t, folded, options = [], settings = {}) => {
		const page = await openFile(t, draw(folded, "--html", ...options), settings);
		await ready(page);
		return page;
	};
}

export async function ready(page) {
	await page.waitForSelector("body[aria-busy=false] #search:not([aria-busy=true])");
	await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

export function button(page, name) {
	return page.getByRole("button", { name, exact: true });
}

export async function search(page, pattern) {
	await page.fill("#search", pattern);
	await ready(page);
	return findings(page);
}

export function findings(page) {
	return page.locator("#found > span").allTextContents();
}

export async function press(page, ...keys) {
	for (const key of keys) await page.keyboard.press(key);
}

/** Runs in the page: {name, Total: "5 samples 50.00%", ...}, or null if the element is hidden. */
function readDetails(element) {
	if (element.hidden) return null;
	const facts = [...element.querySelectorAll(".fact")].map((fact) => {
		const [label, ...figures] = [...fact.children].map((part) => part.textContent);
		return [label, figures.join(" ").trim()];
	});
	const name = element.querySelector(".label") ?? element.querySelector(".name");
	return { name: name.textContent, ...Object.fromEntries(facts) };
}

export const status = (page) => page.locator("#status").evaluate(readDetails);
const tooltip = (page) => page.locator("#tooltip").evaluate(readDetails);

export function tableRows(page) {
	return page
		.locator(".rows .row")
		.evaluateAll((rows) =>
			rows.map((row) =>
				[...row.querySelectorAll(".amount, .share, .label")].map(
					(part) => part.textContent,
				),
			),
		);
}

/** One canvas, addressed by x as a fraction of its width and by the row, counted from the root's. */
export async function graphOf(page, { id = "zoom", upward = true, rowHeight = ROW_HEIGHT } = {}) {
	const canvas = page.locator(`#${id} canvas`);
	const box = await canvas.boundingBox();
	const inside = (x, row) => {
		const distance = (row + 0.5) * rowHeight;
		return [x * box.width, upward ? box.height - distance : distance];
	};
	const onPage = (x, row) => [box.x + inside(x, row)[0], box.y + inside(x, row)[1]];

	return {
		width: box.width,
		click: (x, row, how) => page.mouse.click(...onPage(x, row), how),
		async point(x, row) {
			await page.mouse.move(...onPage(x, row));
			return tooltip(page);
		},
		/** Choose a place that no label reaches. */
		color: (x, row) =>
			canvas.evaluate(
				(element, place) => {
					const at = place.map((length) => length * devicePixelRatio);
					return [...element.getContext("2d").getImageData(...at, 1, 1).data];
				},
				inside(x, row),
			),
	};
}

/** What the viewer should say of a frame from framesOf(). */
export function detailsOf(
	{ path, own, self },
	all,
	{ side = "after", root = "all", withSelf = true } = {},
) {
	const weight = (stacks, of) =>
		`${digits(sum(stacks, of))} samples ${share(sum(stacks, of), sum(all, of))}`;
	const name = path.at(-1) ?? root;
	const change = (stacks) =>
		`${signed(sum(stacks, "after") - sum(stacks, "before"))} samples ${growthOf(stacks, through(all, name))}`.trim();
	const hasSelf = withSelf && path.length > 0;

	if (side !== "diff")
		return { name, Total: weight(own, side), ...(hasSelf && { Self: weight(self, side) }) };
	return {
		name,
		Before: weight(own, "before"),
		After: weight(own, "after"),
		Change: change(own),
		...(hasSelf && { "Self change": change(self) }),
	};
}

/** Points at each frame, just inside its left edge, where `expect` says what should be told. */
export async function checkFrames(graph, frames, expect) {
	const wide = frames.filter(({ left, right }) => (right - left) * graph.width >= 4);

	assert.ok(wide.length > 0.8 * frames.length, "most frames are wide enough to point at");
	for (const frame of wide) {
		const shown = await graph.point(frame.left + 2 / graph.width, frame.path.length);
		assert.deepEqual(shown, expect(frame), frame.path.join(";"));
	}
}

export function clipboard(page) {
	return page.evaluate(() => navigator.clipboard.readText());
}

/** Gives the bytes that an item of the Save menu hands to the browser. */
export async function saved(page, item, encoding = "utf8") {
	const download = page.waitForEvent("download");
	await button(page, "Save").click();
	await page.getByRole("button", { name: item }).click();
	return readFileSync(await (await download).path(), encoding);
}

/** Text's lines in order, to compare folded files. */
export const sortedLines = (text) => String(text).trim().split("\n").sort();

/** Goes to another fragment of the same page, as a link does. */
export async function follow(page, fragment) {
	await page.evaluate((hash) => void (location.hash = hash), fragment);
	await ready(page);
}

/** Drags across a lane of the timeline, between places given as fractions of its width and height. */
export async function drag(page, lane, from, to) {
	const { x, y, width, height } = await page.locator(`#${lane} canvas`).boundingBox();
	const moveTo = ([across, down = 0.5], steps = 1) =>
		page.mouse.move(x + across * width, y + down * height, { steps });

	await moveTo(from);
	await page.mouse.down();
	await moveTo(to, 8);
	await page.mouse.up();
}

/** The labels that a key makes the graph draw. */
export async function labelsAfter(page, key) {
	const labels = await page.evaluateHandle(() => {
		const drawn = [];
		CanvasRenderingContext2D.prototype.fillText = function (text) {
			drawn.push({ text, ink: this.fillStyle });
		};
		return drawn;
	});
	await press(page, key);
	return labels.jsonValue();
}

export async function reload(page) {
	await hashOf(page);
	await page.reload();
	await ready(page);
}

/** The fragment, once the page has had time to write it. */
export function hashOf(page) {
	return page.evaluate(() => new Promise((done) => setTimeout(() => done(location.hash), 250)));
}

export const chips = (page) => page.locator(".chip:visible").allTextContents();

export async function resize(page, width, height = 600) {
	await page.setViewportSize({ width, height });
	await ready(page);
}
