import assert from "node:assert/strict";
import { test } from "node:test";
import {
	button,
	checkFrames,
	clipboard,
	detailsOf,
	graphOf,
	press,
	ready,
	status,
	useViewer,
} from "./driver.mjs";
import { framesOf, parseFolded, randomProfile, reversed, share, sum, under } from "./truth.mjs";

const open = useViewer();
const folded = randomProfile({ lines: 30 });
const stacks = parseFolded(folded);
const forward = (frame) => detailsOf(frame, stacks);
const backward = (frame) => detailsOf(frame, stacks, { withSelf: false });

test("the flame graph has every frame in its place, with its weights", async (t) => {
	const page = await open(t, folded);
	await checkFrames(await graphOf(page), framesOf(stacks), forward);
});

test("the icicle graph, sorted by width", async (t) => {
	const page = await open(t, folded);
	await button(page, "Icicle").click();
	await button(page, "Width").click();
	await checkFrames(
		await graphOf(page, { upward: false }),
		framesOf(stacks, { byWidth: true }),
		forward,
	);
});

test("the reversed graph merges stacks from the callee's end", async (t) => {
	const page = await open(t, folded);
	await button(page, "Reversed").click();
	await checkFrames(await graphOf(page), framesOf(reversed(stacks)), backward);
});

test("--reverse, --inverted and --sort choose the first view, and the page can undo them", async (t) => {
	const page = await open(t, folded, ["--reverse", "--inverted", "--sort", "width"]);
	const frames = framesOf(reversed(stacks), { byWidth: true });
	await checkFrames(await graphOf(page, { upward: false }), frames.slice(0, 20), backward);
	await press(page, "r", "f", "s");
	await checkFrames(await graphOf(page), framesOf(stacks).slice(0, 20), forward);
});

test("a click zooms, and shares are then also given of the zoomed frame", async (t) => {
	const page = await open(t, folded);
	const graph = await graphOf(page);
	const path = ["eval"];
	const zoomed = framesOf(stacks).find((frame) => frame.path.join() === "eval");

	await graph.click((zoomed.left + zoomed.right) / 2, 1);
	assert.deepEqual(await status(page), forward(zoomed));
	await checkFrames(graph, framesOf(stacks, { path }).slice(1), (frame) => ({
		...forward(frame),
		"Of zoom": share(sum(frame.own), sum(under(stacks, path))),
	}));
	await button(page, "Reset zoom").click();
	assert.equal((await status(page)).name, "all");
});

test("nothing is pruned: one sample in a trillion can be reached and fills the view", async (t) => {
	const page = await open(
		t,
		"big 1000000000000\nsmall;a 100\nsmall;b 30\nsmall;c 20\nsmall;c;tiny 1\n",
	);
	await press(page, "ArrowUp", "ArrowRight");
	const graph = await graphOf(page);

	assert.equal((await graph.point(0.65, 2)).Total, "100 samples <0.01%");
	assert.equal((await graph.point(0.85, 2)).Total, "30 samples <0.01%");
	assert.equal((await graph.point(0.87, 2)).Total, "21 samples <0.01%");
	assert.equal((await graph.point(0.864, 3)).name, "tiny");
});

test("frames too narrow to tell apart show as a crowd, which a click or a pinch magnifies", async (t) => {
	const name = (i) => `f${String(i).padStart(4, "0")}`;
	const page = await open(t, Array.from({ length: 5000 }, (_, i) => `${name(i)} 1\n`).join(""));
	const graph = await graphOf(page);
	const shownAt = async (x) => Number((await graph.point(x, 1)).name.slice(1));

	assert.equal((await graph.point(0.5, 1)).name, "5,000 narrow frames");
	await graph.click(0.5, 1);
	assert.ok(Math.abs((await shownAt(0.25)) - (2500 - 5000 / 32)) < 6);

	await page.keyboard.down("Control");
	await page.mouse.wheel(0, -50);
	await page.keyboard.up("Control");
	await page.waitForFunction(() => history.length === 4);
	const span = (await shownAt(0.9)) - (await shownAt(0.1));
	assert.ok(span > 300 && span < 350, `${span} frames in view`);
});

test("a flame chart keeps the order of time, forward and reversed, and can be merged", async (t) => {
	const page = await open(t, "m;b 10\nm 20\nm;a;x 10\nm;a 10\nm;b;x 20\nm;x 10\nm;b 20\n", [
		"--flamechart",
	]);
	const graph = await graphOf(page);
	const row = async (depth) => {
		let names = "";
		for (let tenth = 0.05; tenth < 1; tenth += 0.1)
			names += (await graph.point(tenth, depth))?.name ?? ".";
		return names;
	};

	assert.deepEqual([await row(2), await row(3)], ["b..aabbxbb", "...x.xx..."]);
	await press(page, "r");
	assert.deepEqual([await row(1), await row(2)], ["bmmxaxxxbb", "m..ambbmmm"]);
	assert.equal((await graph.point(0.55, 1)).Total, "30 samples 30.00%");
	await press(page, "r", "s");
	assert.deepEqual([await row(2), await row(3)], ["aabbbbbx..", "x.xx......"]);
});

test("the keyboard walks the tree, zooms and copies", async (t) => {
	const permissions = ["clipboard-read"];
	const page = await open(t, "main;a;x 10\nmain;b;y_[k] 30\nmain;b;z 20\n", [], { permissions });
	const after = async (...keys) => {
		await press(page, ...keys);
		return (await status(page)).name;
	};

	assert.equal(await after("ArrowUp", "ArrowUp"), "b");
	assert.equal(await after("ArrowLeft", "ArrowUp"), "x");
	assert.equal(await after("ArrowRight"), "y");
	await press(page, "c");
	assert.equal(await clipboard(page), "y_[k]");
	await press(page, "Shift+C");
	assert.equal(await clipboard(page), "main;b;y_[k]");
	assert.equal(await after("Enter", "Backspace"), "b");
	assert.equal(await after("Escape"), "all");
	assert.equal(await after("i", "r", "ArrowDown", "ArrowDown"), "b");
	await button(page, "Copy stack").click();
	assert.equal(await clipboard(page), "b;y_[k]");

	await press(page, "?");
	assert.ok(await page.getByRole("dialog").isVisible());
});

test("a link restores the view, and Back retraces each step", async (t) => {
	const page = await open(t, folded);
	const seen = [];
	const snapshot = async () => {
		await ready(page);
		return [
			await status(page),
			await page.locator("#zoom canvas").evaluate((canvas) => canvas.toDataURL()),
		];
	};

	for (const keys of [["i"], ["r"], ["Enter"], ["s"], ["l"], ["/", "g", "c"]]) {
		if (keys[0] === "Enter") await press(page, "ArrowDown", "ArrowDown");
		seen.push(await snapshot());
		await press(page, ...keys);
	}
	await page.waitForURL(/search=gc/);
	const last = await snapshot();
	await page.reload();
	assert.deepEqual(await snapshot(), last);

	for (const earlier of seen.reverse()) {
		await page.goBack();
		assert.deepEqual(await snapshot(), earlier);
	}
});

test("a link that makes no sense shows the whole graph", async (t) => {
	const query = "#view=x&zoom=99999.1e9_2_-1&side=before&sort=time&function=constructor&%zz";
	const page = await open(t, folded, [], { query });
	assert.deepEqual(await status(page), forward(framesOf(stacks)[0]));
	await press(page, "t");
	assert.ok(await page.locator("#callees").isVisible());
});

test("the canvas fits the window, with a pixel for each of the screen's", async (t) => {
	const page = await open(t, folded, [], { deviceScaleFactor: 2 });

	for (const viewport of [
		{ width: 1500, height: 900 },
		{ width: 400, height: 600 },
	]) {
		await page.setViewportSize(viewport);
		await ready(page);
		const canvas = page.locator("#zoom canvas");
		const { width, height } = await canvas.boundingBox();
		assert.ok(
			width > viewport.width - 40 && width < viewport.width && height < viewport.height,
		);
		assert.deepEqual(await canvas.evaluate((c) => [c.width, c.height]), [
			2 * width,
			2 * height,
		]);
		assert.equal(await page.evaluate(() => document.body.scrollWidth), viewport.width);
	}
});

test("a tall graph scrolls by pages, and the keys magnify about the selection", async (t) => {
	const tower = Array.from({ length: 200 }, (_, depth) => `d${depth + 1}`).join(";");
	const page = await open(t, `${tower} 1\nwide 3\n`);
	const graph = await graphOf(page);

	await press(page, "PageUp");
	assert.match((await graph.point(0.1, 0)).name, /^d3\d$/);
	await press(page, "PageDown", "ArrowUp", "ArrowLeft", "+");
	assert.deepEqual(
		[(await graph.point(0.36, 1)).name, (await graph.point(0.39, 1)).name],
		["d1", "wide"],
	);
	await press(page, "-");
	assert.ok(await page.isHidden("#reset"));
});

test("a scroll comes back with Back, and with the link", async (t) => {
	const tower = Array.from({ length: 200 }, (_, depth) => `d${depth + 1}`).join(";");
	const page = await open(t, `${tower} 1\n`);
	const graph = await graphOf(page);
	const lowest = async () => {
		await ready(page);
		await graph.point(0.4, 1);
		return (await graph.point(0.5, 1)).name;
	};

	await page.locator("#zoom").evaluate((element) => element.scrollBy(0, -1800));
	assert.equal(await lowest(), "d101");
	await graph.click(0.5, 20);
	assert.equal(await lowest(), "d118");
	await page.goBack();
	assert.equal(await lowest(), "d101");
	await page.reload();
	assert.equal(await lowest(), "d101");
});

test("a long name says where it is cut, and Details has all of it", async (t) => {
	const name = `start${"::middle".repeat(164)}`;
	const page = await open(t, `${name} 1\n`, [], { hasTouch: true });
	const graph = await graphOf(page);

	await button(page, "Copy stack").click();
	assert.match(await page.textContent("#notice"), /^Click a frame first/);
	assert.match((await graph.point(0.5, 1)).name, /^start.*….*middle$/);
	assert.match(await page.textContent("#tooltip"), /Details/);
	await press(page, "e");
	assert.equal(await page.textContent("#inspector .whole-name"), name);
	await press(page, "e");
	await button(page, "Details").tap();
	assert.ok(await page.locator("#inspector .whole-name").isVisible());
});
