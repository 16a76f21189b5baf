// What is zoomed to, selected or picked stays that very thing, and is what an action acts on.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
	button,
	chips,
	graphOf,
	hashOf,
	press,
	ready,
	reload,
	search,
	status,
	useViewer,
} from "./driver.mjs";

const open = useViewer();
const SHOP = "main;pack;wrap 10\nmain;sell;wrap 25\nmain;sell;tax 5\nmain;ship 60\n";
const nameShown = async (page) => (await status(page)).name;
const pickedRows = (page) => page.locator(".rows [aria-selected=true] .label").allTextContents();

test("Callers and callees opens that function, whatever narrows the table", async (t) => {
	const page = await open(t, "main;grew 1 5\nmain;shrank 5 1\n", [], { query: "#only=grew" });

	await search(page, "gre");
	await (await graphOf(page)).click(0.9, 2);
	await button(page, "Callers and callees").click();
	assert.deepEqual([await pickedRows(page), await nameShown(page)], [["shrank"], "shrank"]);
	await page.goBack();
	assert.equal(await page.inputValue("#search"), "gre");
});

test("a row's menu acts on the row, not on a frame that was selected beside it", async (t) => {
	const page = await open(t, SHOP, [], { query: "#view=table" });
	const row = page.getByRole("gridcell", { name: "sell" });

	assert.deepEqual(await pickedRows(page), []);
	await row.click();
	await page.focus("#callees");
	await press(page, "ArrowDown");
	assert.equal(await nameShown(page), "wrap");
	await row.click({ button: "right" });
	await page.getByRole("button", { name: "Drop its stacks" }).click();
	assert.deepEqual(await chips(page), ["Drop sell"]);
});

test("a link keeps the selection, in the graph and in either pane", async (t) => {
	const page = await open(t, SHOP, [], { query: "#details=yes" });
	const assertKept = async (name, total) => {
		await reload(page);
		assert.equal(await page.textContent("#inspector .whole-name"), name);
		assert.equal((await status(page)).Total, total);
	};

	await press(page, "ArrowUp", "ArrowUp", "ArrowLeft", "ArrowUp");
	await assertKept("wrap", "25 samples 25.00%");
	await press(page, "p");
	await page.focus("#callers");
	await press(page, "ArrowUp", "ArrowLeft");
	await assertKept("pack", "10 samples 10.00%");
});

for (const view of ["reversed=no", "reversed=yes"]) {
	test(`the zoom outlasts each step and its undoing, with ${view}`, async (t) => {
		const page = await open(t, "a;b;c;d;e 3\nf 1\n", [], { query: `#${view}` });
		const graph = await graphOf(page);
		const beside = view === "reversed=no" ? 2 : 4;

		await graph.click(0.2, 3);
		for (const [row, key] of [
			[beside, "h"],
			[beside, "Shift+O"],
			[beside, "x"],
			[3, "h"],
		]) {
			await graph.point(0.3, row);
			await press(page, key);
			if (row === beside && key !== "x") assert.equal(await nameShown(page), "c", key);
			await press(page, "u");
			assert.equal(await nameShown(page), "c", key);
		}
	});
}

test("Down and then Up come back to the zoomed frame", async (t) => {
	const page = await open(t, SHOP);

	await (await graphOf(page)).click(0.05, 3);
	const zoom = await hashOf(page);
	await press(page, "ArrowDown", "ArrowDown", "ArrowUp", "ArrowUp");
	assert.equal((await status(page)).Total, "10 samples 10.00%");
	assert.ok((await hashOf(page)).startsWith(`${zoom}&`));
});

test("a double click zooms to the frame that it began on", async (t) => {
	const tower = Array.from({ length: 200 }, (_, depth) => `d${depth + 1}`).join(";");
	const page = await open(t, `${tower} 1\n`);

	await (await graphOf(page)).click(0.5, 20, { clickCount: 2 });
	await ready(page);
	assert.equal(await nameShown(page), "d20");
});
