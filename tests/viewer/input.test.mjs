// Unusual profiles, and the options that the page honours.

import assert from "node:assert/strict";
import { test } from "node:test";
import { draw, useBrowser } from "../browser/harness.mjs";
import { run } from "../flamegraph/graph.mjs";
import {
	clipboard,
	graphOf,
	labelsAfter,
	press,
	search,
	status,
	tableRows,
	useViewer,
} from "./driver.mjs";
import { randomProfile } from "./truth.mjs";

const openFile = useBrowser();
const open = useViewer(openFile);

test("hostile names and options stay text", async (t) => {
	const markup = `</script><img src=x onerror=alert(1)>"'<!--`;
	const folded = Buffer.concat([
		Buffer.from(`${markup};a\x01\x1bb\x7f;日本語🔥;`),
		Buffer.from("x\xff 1\n", "latin1"),
	]);
	const options = ["title", "subtitle", "countname", "nametype", "fonttype"].flatMap((name) => [
		`--${name}`,
		markup,
	]);
	const page = await open(t, folded, options, { permissions: ["clipboard-read"] });
	const graph = await graphOf(page);

	for (const [row, name] of [markup, "a␁␛b␡", "日本語🔥", "x�"].entries())
		assert.equal((await graph.point(0.5, row + 1)).name, name);
	await press(page, "Shift+C");
	assert.equal(await clipboard(page), `${markup};a\x01\x1bb\x7f;日本語🔥;x�`);
	assert.deepEqual(
		[await page.title(), await page.textContent("h1"), await page.textContent("#subtitle")],
		[markup, markup, markup],
	);
	assert.equal((await status(page)).Total, `1 ${markup} 100.00%`);

	await press(page, "t");
	assert.ok((await tableRows(page)).some((row) => row.at(-1).startsWith(markup.slice(0, 20))));
	assert.equal(await page.locator("img").count(), 0);
});

test("a name of megabytes is shortened to show, and copied whole", async (t) => {
	const name = `start${"x".repeat(3e6)}end`;
	const page = await open(t, `${name} 1\n`, [], { permissions: ["clipboard-read"] });

	await press(page, "ArrowUp", "c");
	assert.match((await status(page)).name, /^startx{995}…x{997}end$/);
	assert.ok((await clipboard(page)) === name);
});

test("counts past 2^53 are exact in every view", async (t) => {
	const page = await open(t, "a;b 9007199254740993\na;c 18437736874454810621\na 1\n");

	assert.equal((await status(page)).Total, "18,446,744,073,709,551,615 samples 100.00%");
	assert.deepEqual(await search(page, "b"), ["1 name", "0.05% of all"]);
	await press(page, "Enter", "Escape");
	assert.equal((await status(page)).Total, "9,007,199,254,740,993 samples 0.05%");
	await press(page, "r", "s", "ArrowUp");
	assert.equal((await status(page)).Total, "18,437,736,874,454,810,621 samples 99.95%");
	await press(page, "t");
	assert.deepEqual((await tableRows(page))[2], [
		"1",
		"<0.01%",
		"18,446,744,073,709,551,615",
		"100.00%",
		"a",
	]);
});

test("a change of one in counts past 2^53 is seen", async (t) => {
	const page = await open(t, "a 9007199254740992 9007199254740993\n");
	assert.equal((await status(page)).Change, "+1 sample ≈0%");
});

test("fractions add up exactly", async (t) => {
	const page = await open(t, "a;b 0.1\na;c 0.2\nd 1000\ne 0.000000000000000001\n");
	assert.equal((await status(page)).Total, "1,000.300000000000000001 samples 100.00%");
	await press(page, "ArrowUp", "ArrowLeft");
	assert.equal((await status(page)).Total, "0.3 samples 0.03%");
});

test("a stack of 200,000 frames works in every view", async (t) => {
	const page = await open(t, `top;${"f;g;".repeat(100000)}leaf 3\ntop 1\n`);
	const reach = async (name) => {
		await search(page, name);
		await press(page, "Enter", "ArrowDown", "Enter");
		await page.reload();
		await page.waitForSelector("#reset");
		return (await status(page)).name;
	};

	assert.equal(await reach("leaf"), "leaf");
	await press(page, "Escape", "Escape", "r");
	await page.locator("#zoom").evaluate((element) => element.scrollTo(0, 0));
	await page.evaluate(() => new Promise(requestAnimationFrame));
	const graph = await graphOf(page, { upward: false });
	assert.deepEqual(await graph.point(0.1, 0), { name: "top", Total: "3 samples 75.00%" });

	await press(page, "t");
	assert.deepEqual((await tableRows(page))[2], ["0", "0.00%", "3", "75.00%", "f"]);
});

for (const [options, total] of [
	[["--countname", "ns", "--human"], "1.57 ms 100.00%"],
	[["--countname", "us", "--human"], "1.57 s 100.00%"],
	[["--countname", "bytes", "--human"], "1.5 MiB 100.00%"],
	[["--countname", "bytes"], "1,572,864 bytes 100.00%"],
	[["--human"], "1.57M samples 100.00%"],
	[["--factor", "0.5"], "786,432 samples 100.00%"],
	[["--total", "6291456"], "1,572,864 samples 25.00%"],
]) {
	test(`weights with ${options.join(" ")}`, async (t) => {
		const graph = await graphOf(await open(t, "a 1572864\n", options));
		assert.equal((await graph.point(0.2, 1)).Total, total);
	});
}

for (const options of [
	[],
	["--colors", "java"],
	["--hash", "--colors", "mem"],
	["--color-rule", "^b=#123456"],
]) {
	test(`frames have the SVG's colours with ${options.join(" ") || "no option"}`, async (t) => {
		const folded = "java/a;b::c;d_[k] 1\n";
		const graph = await graphOf(await open(t, folded, options));
		const svg = String(draw(folded, ...options));

		for (const [row, name] of ["java/a", "b::c", "d"].entries()) {
			const fill = new RegExp(`<title>${name} \\(.*? fill="(.*?)"`).exec(svg)[1];
			const rgb = fill.startsWith("#")
				? fill.match(/\w\w/g).map((hex) => parseInt(hex, 16))
				: fill.match(/\d+/g).map(Number);
			assert.deepEqual(await graph.color(0.5, row + 1), [...rgb, 255]);
		}
	});
}

test("--height sets the rows, and --truncate the end of a name that goes", async (t) => {
	const page = await open(t, `start${"-".repeat(400)}end;b 1\n`, [
		"--height",
		"30",
		"--truncate",
		"left",
	]);

	assert.match((await labelsAfter(page, "s"))[1].text, /^…-+end$/);
	assert.equal((await (await graphOf(page, { rowHeight: 30 })).point(0.5, 2)).name, "b");
});

test("the theme follows the system, then --dark, then the user", async (t) => {
	const isDark = (page) =>
		page.evaluate(() => getComputedStyle(document.body).colorScheme === "dark");

	assert.equal(await isDark(await open(t, "a 1\n")), false);
	assert.equal(await isDark(await open(t, "a 1\n", [], { colorScheme: "dark" })), true);
	const page = await open(t, "a 1\n", ["--dark"]);
	assert.equal(await isDark(page), true);
	await press(page, "l");
	assert.equal(await isDark(page), false);
});

test("--notes, --bgcolors and --fonttype reach the page", async (t) => {
	const page = await open(t, "a 1\n", [
		"--notes",
		"build 7",
		"--bgcolors",
		"#102030",
		"--fonttype",
		"Courier New",
	]);
	const backdrop = await page
		.locator("#zoom")
		.evaluate((element) => getComputedStyle(element).backgroundImage);
	const font = await page
		.locator("#zoom canvas")
		.evaluate((canvas) => canvas.getContext("2d").font);

	assert.equal(backdrop, "linear-gradient(rgb(16, 32, 48), rgb(16, 32, 48))");
	assert.equal(font, '12px "Courier New", sans-serif');
	await press(page, "?");
	assert.ok(await page.getByText("build 7").isVisible());
});

test("a page that is damaged or cut short says so", async (t) => {
	const whole = String(draw(randomProfile(), "--html"));
	const data = whole.indexOf(">", whole.indexOf('<script id="profile"')) + 40;

	const damaged = await openFile(t, `${whole.slice(0, data)}AAAAAAAA${whole.slice(data + 8)}`);
	await damaged.getByText("may be damaged").waitFor();
	const cut = await openFile(t, whole.slice(0, data));
	await cut.getByText("cut short").waitFor();
});

test("input with no stack gives a page that says so, and --top is refused", () => {
	const empty = run("", ["--html"]);
	const both = run("", ["--html", "--top", "3"]);

	assert.deepEqual([empty.status, both.status], [2, 2]);
	assert.match(empty.stdout, /^<!doctype html>.*No valid input/s);
	assert.match(both.stderr, /--html, --top.*choose one/);
	assert.match(run("a 1\n", ["--html", "--nameattr", "links"]).stderr, /ignoring --nameattr/);
});

test("the page is the same whatever the thread count and the order of lines", () => {
	const lines = randomProfile({ lines: 200000 })
		.split(/^/m)
		.map((line, i) => `t${i % 3001};${line}`);
	const page = draw(lines.join(""), "--html", "--threads", "1");

	assert.ok(page.equals(draw(lines.join(""), "--html", "--threads", "7")));
	assert.ok(page.equals(draw(lines.reverse().join(""), "--html", "--threads", "2")));
});
