// Reshaping and saving. The command line's shaping options say what the result should be.

import assert from "node:assert/strict";
import { test } from "node:test";
import { draw, useBrowser } from "../browser/harness.mjs";
import {
	button,
	checkFrames,
	detailsOf,
	graphOf,
	press,
	ready,
	saved,
	search,
	sortedLines,
	status,
	useViewer,
} from "./driver.mjs";
import { framesOf, parseFolded, randomProfile } from "./truth.mjs";

const openFile = useBrowser();
const open = useViewer(openFile);
const folded = randomProfile({ seed: 11, lines: 30 }).replace(/^(?=.)/gm, "main;");
const shaped = (text, ...options) => draw(text, "--format", "folded", ...options);
const foldedView = async (page) => sortedLines(await saved(page, "folded"));

/** Selects a frame of that function, and presses a key. */
async function pressOn(page, name, key) {
	await page.mouse.move(0, 0);
	await search(page, `^${name}$`);
	await press(page, "Enter", "ArrowDown", key);
	await search(page, "");
	await press(page, "ArrowDown");
	if (await page.isVisible("#reset")) await press(page, "Escape");
}

test("each step does what its option does, steps add up, and each can be undone", async (t) => {
	const page = await open(t, folded);
	const steps = [
		["alloc", "o", ["--focus", "^alloc$"]],
		["eval", "h", ["--hide", "^eval$"]],
		["parse", "z", ["--collapse-recursion"]],
		["hash_map::find", "x", ["--ignore", "find$"]],
		["alloc", "Shift+O", ["--root-at", "^alloc$"]],
	];
	const stages = [shaped(folded)];

	for (const [name, key, options] of steps) {
		await pressOn(page, name, key);
		stages.push(shaped(stages.at(-1), ...options));
		assert.notDeepEqual(stages.at(-1), stages.at(-2), "the step changes something");
		assert.deepEqual(await foldedView(page), sortedLines(stages.at(-1)), key);
	}
	await page.reload();
	await ready(page);
	const stacks = parseFolded(String(stages.at(-1)));
	await checkFrames(await graphOf(page), framesOf(stacks), (frame) => detailsOf(frame, stacks));

	await press(page, "u", "Control+z");
	await button(page, "Undo").click();
	assert.deepEqual(await foldedView(page), sortedLines(stages[2]));
	await button(page, "Focus on alloc").click();
	assert.deepEqual(await foldedView(page), sortedLines(shaped(folded, "--hide", "^eval$")));
});

test("a right click reshapes, and the zoom stays on its frame", async (t) => {
	const page = await open(t, "a;b;c;d 3\na;b;c 1\ne 4\n");
	const graph = await graphOf(page);

	await graph.click(0.2, 3);
	await graph.click(0.2, 2, { button: "right" });
	await page.getByRole("button", { name: "Hide it" }).click();
	assert.deepEqual(await foldedView(page), ["a;c 1", "a;c;d 3"]);
	assert.equal((await status(page)).name, "c");
});

test("a hidden frame joins its neighbours in a chart, but not across a gap", async (t) => {
	const page = await open(t, "m;w;x 2\nm;x 2\nm 2\nm;x 4\n", ["--flamechart"]);
	const graph = await graphOf(page);

	await graph.point(0.1, 2);
	await press(page, "h");
	assert.equal((await graph.point(0.15, 2)).Total, "4 samples 40.00%");
	assert.equal(await graph.point(0.5, 2), null);
});

test("a saved diff has both counts, and a saved SVG is the picture", async (t) => {
	const page = await open(t, "a;<b>&\x01 1.5 30\na;c 10 0\nz 5 5\n", ["--title", "<Two>"]);

	await (await graphOf(page)).click(0.5, 1);
	assert.deepEqual(await foldedView(page), ["a;<b>&\x01 1.5 30", "a;c 10 0"]);

	const picture = await openFile(t, await saved(page, "SVG"));
	assert.deepEqual(await picture.locator("#frames text").allTextContents(), [
		"all",
		"a",
		"<b>&␁",
		"c",
	]);
	assert.equal(await picture.locator("text").first().textContent(), "<Two>");
	const [whole, , part] = await picture
		.locator("#frames rect")
		.evaluateAll((rects) => rects.map((rect) => rect.width.baseVal.value));
	assert.equal((part / whole).toFixed(2), (31.5 / 41.5).toFixed(2));
});

test("a saved picture says its view, side and pane, with the legend", async (t) => {
	const page = await open(t, "a;b 10 30\na;c 10 0\n");
	const caption = async (...keys) => {
		await press(page, ...keys);
		const svg = await saved(page, "SVG");
		return [
			...svg
				.slice(svg.indexOf('id="caption"'), svg.indexOf('id="frames"'))
				.matchAll(/>([^<\n]+)</g),
		].map(([, text]) => text);
	};

	assert.deepEqual(await caption(), [
		"Flame graph",
		"Difference",
		"20 → 30 samples",
		"Change in self weight, from −20 to +20",
		"only in Before",
	]);
	assert.deepEqual((await caption("i", "r", "b")).slice(0, 2), [
		"Icicle graph, reversed",
		"Before",
	]);
	await press(page, "t", "ArrowDown");
	await page.focus("#callers");
	assert.equal((await caption())[0], "Callers of b");
});

test("a saved PNG is the picture, at twice the size", async (t) => {
	const page = await open(t, "a;b 1\n", ["--color-rule", "b=#00ff00"]);
	const png = await saved(page, "PNG", "base64");
	const [, width, height] = /width="(\d+).*?height="(\d+)/.exec(await saved(page, "SVG"));
	const seen = await page.evaluate(async (data) => {
		const image = Object.assign(new Image(), { src: `data:image/png;base64,${data}` });
		await image.decode();
		const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
		context.drawImage(image, 0, 0);
		return [
			image.width,
			image.height,
			...context.getImageData(900, image.height - 110, 1, 1).data,
		];
	}, png);

	assert.deepEqual(seen, [2 * width, 2 * height, 0, 255, 0, 255]);
});
