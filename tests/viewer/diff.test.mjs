import assert from "node:assert/strict";
import { test } from "node:test";
import {
	button,
	checkFrames,
	detailsOf,
	graphOf,
	press,
	search,
	status,
	tableRows,
	useViewer,
} from "./driver.mjs";
import * as truth from "./truth.mjs";
import { digits, endingIn, framesOf, growthOf, share, signed, sum, through } from "./truth.mjs";

const open = useViewer();
const folded = truth.randomProfile({ seed: 5, lines: 24, differential: true });
const stacks = truth.parseFolded(folded);
const small = "main;gone 30 0\nmain;parent;grew 10 40\nmain;same 10 10\n";

const hueOf = ([red, , blue]) => (red > blue + 40 ? "red" : blue > red + 40 ? "blue" : "grey");

for (const [name, side] of [
	["Before", "before"],
	["After", "after"],
	["Difference", "diff"],
]) {
	test(`the ${name} view has every frame in its place, with its weights`, async (t) => {
		const page = await open(t, folded);
		await button(page, name).click();
		await checkFrames(await graphOf(page), framesOf(stacks, { side }), (frame) =>
			detailsOf(frame, stacks, { side }),
		);
	});
}

test("the reversed difference", async (t) => {
	const page = await open(t, folded, ["--reverse"]);
	await checkFrames(
		await graphOf(page),
		framesOf(truth.reversed(stacks), { side: "diff" }),
		(frame) => detailsOf(frame, stacks, { side: "diff", withSelf: false }),
	);
});

for (const [options, hues] of [
	[[], ["blue", "grey", "red", "grey"]],
	[["--diff-total"], ["blue", "red", "red", "grey"]],
	[["--negate"], ["red", "grey", "blue", "grey"]],
]) {
	test(`colours of change with ${options[0] ?? "no option"}`, async (t) => {
		const graph = await graphOf(await open(t, small, options));
		const places = [
			[0.1, 2],
			[0.5, 2],
			[0.5, 3],
			[0.9, 2],
		];
		const colors = await Promise.all(places.map((place) => graph.color(...place)));
		assert.deepEqual(colors.map(hueOf), hues);
	});
}

test("a vanished frame is drawn, and a zoom on it gives way in the After view", async (t) => {
	const page = await open(t, small);

	await (await graphOf(page)).click(0.1, 2);
	assert.equal((await status(page)).Change, "−30 samples vanished");
	await press(page, "a");
	assert.equal((await status(page)).name, "main");
	await press(page, "b");
	assert.equal((await status(page)).Total, "30 samples 60.00%");
});

test("a side with no weight at all is an empty graph", async (t) => {
	const page = await open(t, "a;b 0 5\n");
	await press(page, "b");
	assert.deepEqual(await status(page), { name: "all", Total: "0 samples 0.00%" });
	await press(page, "ArrowUp", "t");
	assert.deepEqual(await tableRows(page), []);
});

test("the table is sorted by the biggest change, up or down", async (t) => {
	const page = await open(t, folded, [], { query: "#view=table" });
	const change = (some) => sum(some, "after") - sum(some, "before");
	const changeCell = (some, name) => [
		signed(change(some)),
		growthOf(some, through(stacks, name)),
	];
	const weightCell = (some, side) => [
		digits(sum(some, side)),
		share(sum(some, side), sum(stacks, side)),
	];
	const rowsBy = (select) =>
		truth
			.namesOf(stacks)
			.sort(
				(a, b) => Math.abs(change(select(stacks, b))) - Math.abs(change(select(stacks, a))),
			)
			.map((name) => [
				...changeCell(endingIn(stacks, name), name),
				...changeCell(through(stacks, name), name),
				...weightCell(through(stacks, name), "before"),
				...weightCell(through(stacks, name), "after"),
				name,
			]);

	assert.deepEqual(await tableRows(page), rowsBy(endingIn));
	await button(page, "Total change").click();
	assert.deepEqual(await tableRows(page), rowsBy(through));
});

test("a search gives its share before and after", async (t) => {
	const page = await open(t, small);
	assert.deepEqual(await search(page, "grew"), ["1 name", "20.00% → 80.00% of all"]);
});

test("a colour rule holds in the difference view, and everything may have vanished", async (t) => {
	const page = await open(t, "a;b 5 0\n", ["--color-rule", "b=#00ff00"]);
	const graph = await graphOf(page);
	const [red, green, blue] = await graph.color(0.5, 2);

	assert.ok(green > 200 && red < 150 && blue < 150, "green, or its hatching");
	assert.equal((await status(page)).Change, "−5 samples vanished");
});

test("a differential flame chart keeps its order on both sides", async (t) => {
	const page = await open(t, "m;b 10 30\nm 20 10\nm;a 10 0\nm;b 10 10\n", ["--flamechart"]);
	const graph = await graphOf(page);
	const row = async (key) => {
		let names = "";
		await press(page, key);
		for (let fifth = 0.1; fifth < 1; fifth += 0.2)
			names += (await graph.point(fifth, 2))?.name ?? ".";
		return names;
	};

	assert.deepEqual([await row("b"), await row("a")], ["b..ab", "bbb.b"]);
});

test("the table lists regressions alone, and its graphs keep their colours under a filter", async (t) => {
	const page = await open(t, small, [], { query: "#view=table" });
	const listed = async (choice) => {
		await button(page, choice).click();
		return (await tableRows(page)).map((row) => row.at(-1));
	};

	assert.deepEqual(await page.getByRole("columnheader").allTextContents(), [
		"Self change",
		"Total change",
		"Total before",
		"Total after",
		"Function",
	]);
	assert.deepEqual(await listed("Shrank"), ["gone"]);
	assert.deepEqual(await listed("Grew"), ["grew"]);
	assert.deepEqual(await listed("Total change"), ["grew", "parent"]);
	await search(page, "grew");
	const callers = await graphOf(page, { id: "callers" });
	assert.deepEqual(
		[hueOf(await callers.color(0.5, 0)), hueOf(await callers.color(0.5, 1))],
		["red", "red"],
	);
});

test("a change is never rounded to nothing, nor to everything", async (t) => {
	const page = await open(t, "a 1000000 1\nb 2 1\n", ["--factor", "0.001"]);
	const graph = await graphOf(page);

	assert.equal((await graph.point(0.5, 1)).Change, "−1,000 samples −99.99%");
	await press(page, "ArrowUp", "ArrowRight");
	assert.equal((await status(page)).Change, "−0.001 samples −50.00%");
});

test("a function that is on both sides is neither new nor vanished", async (t) => {
	const page = await open(t, "a;f 5 0\nb;f 0 5\nb 0 1\nb;g 2 0\n");
	const graph = await graphOf(page);

	assert.equal((await graph.point(0.1, 2)).Change, "−5 samples to 0");
	assert.equal((await graph.point(0.6, 2)).Change, "+5 samples from 0");
	assert.equal((await graph.point(0.1, 1)).Change, "−5 samples vanished");
	await press(page, "t");
	assert.equal((await tableRows(page)).find((row) => row.at(-1) === "b")[1], "from 0");
});
