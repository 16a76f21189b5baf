import assert from "node:assert/strict";
import { test } from "node:test";
import { SEARCH_CASES, SEARCHED } from "../support/search-cases.mjs";
import { button, findings, graphOf, press, ready, search, status, useViewer } from "./driver.mjs";
import {
	digits,
	framesOf,
	parseFolded,
	randomProfile,
	reversed,
	share,
	sum,
	under,
} from "./truth.mjs";

const open = useViewer();
const folded = randomProfile({ seed: 3 });
const stacks = parseFolded(folded);

function matchedShare(some, pattern, fromDepth = 0) {
	const matching = some.filter(({ frames }) =>
		frames.slice(fromDepth).some((name) => pattern.test(name)),
	);
	return share(sum(matching), sum(some));
}

for (const [view, options, shown] of [
	["forward", [], stacks],
	["reversed", ["--reverse"], reversed(stacks)],
]) {
	test(`${view}: shares of the whole and of the zoomed frame count each sample once`, async (t) => {
		const page = await open(t, folded, options);
		const graph = await graphOf(page);
		const pattern = /^alloc|find/;
		const ofAll = `${matchedShare(stacks, pattern)} of all`;

		assert.deepEqual(await search(page, pattern.source), ["2 names", ofAll]);
		for (const { path, left, right } of framesOf(shown)
			.filter(({ path }) => path.length === 2)
			.slice(0, 8)) {
			await graph.click((left + right) / 2, 2);
			const ofZoom = `${matchedShare(under(shown, path), pattern, 1)} of zoom`;
			assert.deepEqual(await findings(page), ["2 names", ofAll, ofZoom]);
			await press(page, "Escape");
		}
	});

	test(`${view}: next and previous visit every match, heaviest first`, async (t) => {
		const page = await open(t, folded, options);
		const weights = framesOf(shown)
			.filter(({ path }) => path.at(-1) === "hash_map::find")
			.map(({ own }) => sum(own))
			.sort((a, b) => b - a);
		const check = async (key, index) => {
			await press(page, key);
			const { name, Total } = await status(page);
			assert.deepEqual(
				[name, Total.split(" ")[0]],
				["hash_map::find", digits(weights[index])],
			);
			assert.equal(await page.textContent("#position"), `${index + 1} of ${weights.length}`);
		};

		await search(page, "find");
		for (const index of weights.keys()) await check("Enter", index);
		await check("Enter", 0);
		await check("Shift+Enter", weights.length - 1);
	});
}

test("matches take the search colour, even when too narrow to draw", async (t) => {
	const page = await open(t, "a;b;needle 1\nhay 500000\nneedle 499999\n", [
		"--search-color",
		"#00ff80",
	]);
	const graph = await graphOf(page);

	await search(page, "needle");
	assert.deepEqual(await graph.color(0.7, 1), [0, 255, 128, 255]);
	assert.deepEqual(await graph.color(0, 1), [0, 255, 128, 255]);
	assert.notDeepEqual(await graph.color(0.3, 1), [0, 255, 128, 255]);
	await press(page, "Enter", "Enter");
	assert.equal((await graph.point(0.5, 3)).Total, "1 sample <0.01%");
});

test("only names are searched, in the case asked for, and marks only when spelled", async (t) => {
	const page = await open(t, "Read 1\nread_[k] 3\n");

	assert.deepEqual(await search(page, "all|samples|k"), ["No name matches"]);
	assert.deepEqual(await search(page, "_\\[k\\]"), ["1 name", "75.00% of all"]);
	assert.deepEqual(await search(page, "^read$"), ["1 name", "75.00% of all"]);
	await button(page, "Ignore case").click();
	await ready(page);
	assert.deepEqual(await findings(page), ["2 names", "100.00% of all"]);
});

test("a search leaves nothing behind for the next", async (t) => {
	const page = await open(t, folded);
	for (const pattern of [/a/, /gc|write/, /find/])
		assert.equal(
			(await search(page, pattern.source))[1],
			`${matchedShare(stacks, pattern)} of all`,
		);
});

test("an invalid pattern gets a message", async (t) => {
	const page = await open(t, folded);
	await press(page, "Control+f", "(");
	await ready(page);
	assert.match((await findings(page))[0], /Invalid regular expression/);
});

test("a catastrophic pattern is stopped, and the page works meanwhile and after", async (t) => {
	const page = await open(t, `${"a".repeat(80)}! 1\nb 1\n`);

	await page.fill("#search", "^(a+)+$");
	await (await graphOf(page)).click(0.9, 1);
	assert.equal((await status(page)).name, "b");
	await ready(page);
	assert.match((await findings(page))[0], /takes too long/);

	await page.fill("#search", "^(a|aa)+$");
	assert.deepEqual(await search(page, "b"), ["1 name", "50.00% of all", "100.00% of zoom"]);
});

test("a search finds what it does in the SVG and the terminal", async (t) => {
	const page = await open(t, SEARCHED);

	for (const { text, names, percent } of SEARCH_CASES)
		assert.deepEqual(
			await search(page, text),
			names.length === 0
				? ["No name matches"]
				: [`${names.length} name${names[1] ? "s" : ""}`, `${percent.toFixed(2)}% of all`],
			text,
		);
	await button(page, "Plain text").click();
	assert.equal((await search(page, "a."))[0], "1 name");
	assert.equal((await search(page, "read"))[0], "3 names");
});

test("the place among the matches goes with its search", async (t) => {
	const page = await open(t, "a;leaf 1\nb;leaf 2\n");

	for (const next of ["", "lea", "nothing"]) {
		await search(page, "leaf");
		await press(page, "Enter");
		assert.equal(await page.textContent("#position"), "1 of 2");
		await search(page, next);
		assert.equal(await page.textContent("#position"), "");
	}
});
