import assert from "node:assert/strict";
import { test } from "node:test";
import {
	button,
	checkFrames,
	detailsOf,
	graphOf,
	press,
	ready,
	search,
	status,
	tableRows,
	useViewer,
} from "./driver.mjs";
import * as truth from "./truth.mjs";
import { digits, endingIn, framesOf, share, sum, through } from "./truth.mjs";

const open = useViewer();
const folded = truth.randomProfile({ seed: 7, lines: 30 });
const stacks = truth.parseFolded(folded);
const inTable = { query: "#view=table" };

function rowsBy(select) {
	const cell = (some) => [digits(sum(some)), share(sum(some), sum(stacks))];
	return truth
		.namesOf(stacks)
		.sort((a, b) => sum(select(stacks, b)) - sum(select(stacks, a)))
		.map((name) => [...cell(endingIn(stacks, name)), ...cell(through(stacks, name)), name]);
}

test("the table gives self and total weights, and sorts by each column", async (t) => {
	const page = await open(t, folded, [], inTable);
	const sortBy = async (heading) => {
		await button(page, heading).click();
		return tableRows(page);
	};

	assert.deepEqual(await tableRows(page), rowsBy(endingIn));
	assert.deepEqual(await sortBy("Total"), rowsBy(through));
	assert.deepEqual(await sortBy("Total"), rowsBy(through).reverse());
	assert.deepEqual(
		await sortBy("Function"),
		rowsBy(() => []),
	);
});

test("recursion, direct or not, is counted once", async (t) => {
	const page = await open(t, "f;f;f 5\nf;g;f;g 3\nh 2\n", [], inTable);
	assert.deepEqual(await tableRows(page), [
		["5", "50.00%", "8", "80.00%", "f"],
		["3", "30.00%", "3", "30.00%", "g"],
		["2", "20.00%", "2", "20.00%", "h"],
	]);
});

for (const root of ["alloc", "hash_map::find"]) {
	test(`picking ${root} merges its callers and its callees`, async (t) => {
		const page = await open(t, folded, [], inTable);
		const own = sum(endingIn(stacks, root));
		const expect = (withSelf) => (frame) => ({
			...detailsOf(frame, stacks, { root, withSelf }),
			...(frame.path.length > 0
				? { "Of function": share(sum(frame.own), sum(through(stacks, root))) }
				: { Self: `${digits(own)} samples ${share(own, sum(stacks))}` }),
		});

		await page.getByRole("gridcell", { name: root }).click();
		const callers = await graphOf(page, { id: "callers" });
		const callees = await graphOf(page, { id: "callees", upward: false });
		await checkFrames(callers, framesOf(truth.callersOf(stacks, root)), expect(false));
		await checkFrames(callees, framesOf(truth.calleesOf(stacks, root)), expect(true));
	});
}

test("a frame leads to its function, whose graphs zoom and are kept in the link", async (t) => {
	const page = await open(t, "a;f;x 6\nb;f;y 3\nb;c;f;y 1\n");

	await (await graphOf(page)).point(0.1, 2);
	await press(page, "p");
	assert.deepEqual(await status(page), {
		name: "f",
		Total: "10 samples 100.00%",
		Self: "0 samples 0.00%",
	});
	await (await graphOf(page, { id: "callees", upward: false })).click(0.9, 1);
	await page.reload();
	await page.waitForSelector("#reset");
	assert.deepEqual(await status(page), {
		name: "y",
		Total: "4 samples 40.00%",
		Self: "4 samples 40.00%",
	});
});

test("a long table is walked by keyboard and narrowed by a search", async (t) => {
	const page = await open(
		t,
		Array.from({ length: 20000 }, (_, i) => `f${i} ${i + 1}\n`).join(""),
	);

	await press(page, "t", "ArrowDown", "ArrowDown");
	assert.equal((await status(page)).name, "f19998");
	await press(page, "End");
	assert.equal((await tableRows(page)).at(-1).at(-1), "f0");
	await search(page, "^f1234");
	assert.equal((await tableRows(page)).length, 11);
});

const SHOP = "main;pack;wrap 10\nmain;sell;wrap 25\nmain;sell;tax 5\nmain;ship 60\n";
const pickedRow = async (page) =>
	(await page.locator(".rows [aria-selected=true] .label").allTextContents())[0];
const paneNames = (page) => page.locator("#sandwich h2").allTextContents();

test("a picked row is marked in the graph, until Esc", async (t) => {
	const page = await open(t, SHOP, ["--search-color", "#00ff80"], inTable);

	await page.getByRole("gridcell", { name: "wrap" }).click();
	await button(page, "Flame").click();
	const graph = await graphOf(page);
	assert.deepEqual(
		[(await status(page)).name, (await status(page)).Total],
		["wrap", "25 samples 25.00%"],
	);
	for (const x of [0.08, 0.35]) assert.deepEqual(await graph.color(x, 3), [0, 255, 128, 255]);
	await press(page, "Escape");
	assert.notDeepEqual(await graph.color(0.08, 3), [0, 255, 128, 255]);
});

test("the panes name their row, which looks picked only if it is", async (t) => {
	const page = await open(t, "main;new 0 5\nmain;old 7 2\n", [], inTable);

	await page.getByRole("gridcell", { name: "new", exact: true }).click();
	assert.deepEqual(await paneNames(page), ["Callers of new", "Callees of new"]);
	await press(page, "b");
	assert.deepEqual(
		[await pickedRow(page), (await paneNames(page))[0]],
		[undefined, "Callers of old"],
	);
	await press(page, "a");
	await search(page, "main");
	assert.deepEqual(
		[await pickedRow(page), (await paneNames(page))[0]],
		[undefined, "Callers of main"],
	);
	await search(page, "nothing");
	assert.equal(await page.isVisible("#callees"), false);
	await search(page, "");
	assert.equal(await pickedRow(page), "new");
});

test("Enter goes to the first match, which stays in view as the list changes", async (t) => {
	const folded = Array.from({ length: 999 }, (_, i) => `f${i} ${i + 1}\n`).join("");
	const page = await open(t, folded, [], inTable);

	await search(page, "^f50.$");
	await press(page, "Enter");
	assert.equal(await pickedRow(page), "f509");
	await press(page, "Enter", "Escape");
	assert.equal(await pickedRow(page), "f508");
	await button(page, "Function").click();
	assert.equal(await pickedRow(page), "f508");
	assert.equal(await page.getByRole("group", { name: "Sort" }).isVisible(), false);

	await page.locator("#table .scroller").evaluate((list) => list.scrollTo(0, 2400));
	await page.waitForURL(/scroll=2400/);
	const rows = await tableRows(page);
	await page.reload();
	await ready(page);
	assert.deepEqual(await tableRows(page), rows);
});
