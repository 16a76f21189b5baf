// The SVG's script, driven as a user would.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { SEARCH_CASES, SEARCHED } from "../support/search-cases.mjs";
import { folderWith } from "../support/shell.mjs";
import { draw, useBrowser } from "./harness.mjs";

const open = useBrowser();

const SHOP = `main;pack 100
main;pack;wrap 100
main;sell;Tax 200
main;sell;sell;Tax 400
main;ship 200
`;
const SEARCH_COLOR = "rgb(230,0,230)";

/** The boxes that can be seen, in the file's order. */
function boxes(page) {
	return page.$$eval("#frames > *", (groups) =>
		groups
			.filter((group) => getComputedStyle(group).display !== "none")
			.map((group) => {
				const rect = group.querySelector("rect");

				return {
					name: group.querySelector("title").textContent.replace(/ \([^(]*$/, ""),
					label: group.querySelector("text").textContent,
					x: Number(rect.getAttribute("x")),
					width: Number(rect.getAttribute("width")),
					fill: rect.getAttribute("fill"),
				};
			}),
	);
}

async function places(page) {
	return (await boxes(page)).map(({ name, x, width }) => `${name} ${x} ${width}`);
}

async function highlighted(page, color = SEARCH_COLOR) {
	return (await boxes(page)).filter(({ fill }) => fill === color).map(({ name }) => name);
}

function box(page, name) {
	const title = page.locator("title", { hasText: new RegExp(`^${name}( \\(|$)`) });

	return page.locator("#frames > *", { has: title }).locator("rect").first();
}

async function search(page, pattern) {
	page.once("dialog", (dialog) => dialog.accept(pattern));
	await page.keyboard.press("Control+f");
	return page.textContent("#matched");
}

test("hovering shows a frame's details", async (t) => {
	const page = await open(t, draw(SHOP, "--nametype", "Step:"));

	await box(page, "ship").hover();
	assert.equal(await page.textContent("#details"), "Step: ship (200 samples, 20.00%)");
	await page.hover("#title");
	assert.equal((await page.textContent("#details")).trim(), "");
});

for (const options of [[], ["--inverted"]]) {
	test(`a click zooms, and reset restores every box ${options}`, async (t) => {
		const page = await open(t, draw(SHOP, ...options));
		const first = await boxes(page);

		assert.equal(await page.isVisible("#unzoom"), false);
		await box(page, "pack").click();
		assert.deepEqual(await places(page), [
			"all 10 1180",
			"main 10 1180",
			"pack 10 1180",
			"wrap 600 590",
		]);
		await page.click("#unzoom");
		assert.deepEqual(await boxes(page), first);
		assert.equal(await page.isVisible("#unzoom"), false);
	});
}

test("zoom works from exact counts, not from rounded pixels", async (t) => {
	const folded = "a 9007199254740993000\nb;x 100\nb;y 30\nb;z 20\n";
	const page = await open(t, draw(folded, "--minwidth", "0"));

	await box(page, "b").dispatchEvent("click");
	assert.deepEqual((await places(page)).slice(2), [
		"x 10 786.7",
		"y 796.7 236",
		"z 1032.7 157.3",
	]);

	// x, y and z share one position in the file, and the URL still tells them apart.
	await box(page, "y").click();
	await page.reload();
	assert.deepEqual(await places(page), ["all 10 1180", "b 10 1180", "y 10 1180"]);
});

test("a flame chart keeps its gaps when zoomed", async (t) => {
	const page = await open(t, draw("a;x 1\na 2\na;x 1\nb 96\n", "--flamechart"));

	await box(page, "a").click();
	assert.deepEqual((await places(page)).slice(2), ["x 10 295", "x 895 295"]);
});

test("labels are cut between characters, at either end", async (t) => {
	const folded = `a;${"𝒳".repeat(12)}end 5\na;b 95\nc 900\n`;
	const cuts = { right: `${"𝒳".repeat(6)}..`, left: "..𝒳𝒳𝒳end" };

	for (const [end, label] of Object.entries(cuts)) {
		const page = await open(t, draw(folded, "--truncate", end));

		await box(page, "a").click();
		assert.equal((await boxes(page)).at(-1).label, label);
	}
});

test("search highlights names, and counts each sample once", async (t) => {
	const page = await open(t, draw(SHOP));
	const first = await boxes(page);

	assert.equal(await search(page, "sell|Tax|wrap"), "Matched: 70.0%");
	assert.deepEqual(await highlighted(page), ["wrap", "sell", "Tax", "sell", "Tax"]);
	await box(page, "pack").click();
	assert.equal(await page.textContent("#matched"), "Matched: 70.0% of all, 50.0% of the zoom");
	await page.click("#search");
	await page.keyboard.press("Escape");
	assert.deepEqual(await boxes(page), first);
});

test("search sees nothing of a title but the name", async (t) => {
	const page = await open(t, draw(`${SHOP}f (x)_[k] 1000\n`, "--countname", "samples (cpu)"));

	assert.equal(await search(page, "samples|cpu|\\d|all"), "Matched: 0%");
	assert.equal(await search(page, "^f \\(x\\)$"), "Matched: 50.0%");
});

test("case can be ignored", async (t) => {
	const page = await open(t, draw(SHOP));

	assert.equal(await search(page, "tax"), "Matched: 0%");
	await page.keyboard.press("Control+i");
	assert.equal(await page.textContent("#matched"), "Matched: 60.0%");
	await page.click("#ignorecase");
	assert.deepEqual(await highlighted(page), []);
});

test("an invalid pattern shows a message", async (t) => {
	const page = await open(t, draw(SHOP));

	await search(page, "sell");
	assert.match(await search(page, "sell("), /^Invalid regular expression/);
	assert.equal(await page.isVisible("#matched"), true);
	assert.deepEqual(await highlighted(page), []);
});

test("the share says so when omitted frames could add to it", async (t) => {
	const page = await open(t, draw("a;lock 500\nb 499\nb;lock 1\n", "--minwidth", "1%"));

	assert.match(await search(page, "lock"), /^Matched: 50.0% \(at least: 0.1% is in .*too narrow/);
	assert.equal(await search(page, "b"), "Matched: 50.0%");
});

test("a search finds what it does in the page and the terminal", async (t) => {
	const page = await open(t, draw(SEARCHED, "--truncate", "smart"));

	for (const { text, names } of SEARCH_CASES) {
		await search(page, text);
		assert.deepEqual((await highlighted(page)).sort(), names, text);
	}
});

test("the share of a zoom counts no match on the way to it", async (t) => {
	const page = await open(t, draw("run;[unknown] 100\nrun;read_[k] 200\n"));

	await search(page, "run");
	await box(page, "read").click();
	assert.equal(await page.textContent("#matched"), "Matched: 100% of all, 0% of the zoom");
	await page.keyboard.press("Escape");
	assert.equal(await page.textContent("#matched"), "Matched: 100%");
});

test("a long name gives way to its numbers and to the matched share", async (t) => {
	const page = await open(t, draw(`a;${"long".repeat(300)} 100\n`), { query: "?s=a" });

	await page.locator("#frames rect").last().hover();
	assert.match(
		await page.textContent("#details"),
		/^Function: long\w+\.\.\w+long \(100 samples, 100.00%\)$/,
	);
	const [details, matched] = [
		await page.locator("#details").boundingBox(),
		await page.locator("#matched").boundingBox(),
	];
	assert.ok(details.width > 900 && details.x + details.width < matched.x);
	assert.equal(await page.isVisible("#matched"), true);
});

test("the controls stay in sight in a picture larger than the window", async (t) => {
	const viewport = { width: 800, height: 400 };
	const page = await open(t, draw(`a;${"f;".repeat(150)}g 1\nb 1\n`), {
		viewport,
		query: "?s=g",
	});

	await box(page, "a").click();
	for (const place of [
		[0, 0],
		[200, 1000],
		[400, 9000],
	]) {
		await page.evaluate(
			(to) =>
				new Promise(
					(done) => (scrollTo(...to), requestAnimationFrame(() => setTimeout(done))),
				),
			place,
		);
		for (const id of ["unzoom", "search", "matched"]) {
			const { x, y, width, height } = await page.locator(`#${id}`).boundingBox();
			assert.ok(
				x >= 0 && y >= 0 && x + width <= 800 && y + height <= 400,
				`${id} at ${place}`,
			);
		}
	}
	await page.click("#unzoom");
	assert.equal(await page.isVisible("#unzoom"), false);
});

const TOWER = `a;${Array.from({ length: 150 }, (_, i) => `f${i}`).join(";")} 1\nb 99\n`;
const settled = (page) =>
	page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

async function assertInSight(page, locator) {
	const { x, y, width, height } = await locator.boundingBox();
	const window = page.viewportSize();
	assert.ok(x >= 0 && x + width <= window.width, `from ${x} to ${x + width}`);
	assert.ok(y >= 0 && y + height <= window.height, `at ${y}`);
}

for (const options of [[], ["--inverted"]]) {
	test(`a tall picture opens on its root, and a link on its box ${options}`, async (t) => {
		const graph = draw(TOWER, ...options);
		const page = await open(t, graph);

		await assertInSight(page, box(page, "all"));
		await box(page, "f70").click();
		const linked = await open(t, graph, { query: new URL(page.url()).search });
		for (const name of ["f70", "f90"]) await assertInSight(linked, box(linked, name));
	});
}

test("small steps of the wheel over frames scroll by that much", async (t) => {
	const page = await open(t, draw(TOWER.replace(" 1\n", " 900\n")));

	await page.evaluate(() => scrollTo(0, 500));
	await page.mouse.move(600, 300);
	for (let step = 1; step <= 8; step++) {
		await page.mouse.wheel(0, 20);
		await page.waitForFunction((before) => scrollY !== before, 480 + 20 * step);
		await settled(page);
		assert.equal(await page.evaluate(() => scrollY), 500 + 20 * step);
	}
});

test("on a phone the search's result is whole", async (t) => {
	const graph = draw("a;lock 4\na;x 995\na;y 1\n", "--minwidth", "0.2%", "--fonttype", "monospace");
	const page = await open(t, graph, { viewport: { width: 414, height: 800 }, query: "?s=lock" });

	assert.equal(await page.textContent("#matched"), "Matched: at least 0.4%");
	await assertInSight(page, page.locator("#matched"));
	await search(page, `(${"long ".repeat(10)}`);
	await assertInSight(page, page.locator("#matched"));
});

test("--truncate smart keeps a function's name, before a zoom and after", async (t) => {
	const name = "void com.sun.tools.javac.comp.Attr.visitIf";
	const page = await open(
		t,
		draw(`a;b;${name} 5\na;b;c 5\na;d 30\ne 60\n`, "--truncate", "smart"),
	);
	const label = async () => (await boxes(page)).find((each) => each.name === name).label;

	assert.equal(await label(), "visitIf");
	await box(page, "a").click();
	assert.equal(await label(), "Attr.visitIf");
	await box(page, "b").click();
	assert.equal(await label(), name);
});

test("the SVG works when pasted into a page", async (t) => {
	const page = await open(t, `<!doctype html><svg></svg><p>Before</p>${draw(SHOP)}`);

	await box(page, "pack").click();
	assert.equal((await places(page)).at(-1), "wrap 600 590");
	assert.equal(await search(page, "ship"), "Matched: 20.0% of all, 0% of the zoom");
});

test("the URL holds the zoom and the search, beside other parameters", async (t) => {
	const page = await open(t, draw(SHOP), { query: "?build=a+b" });

	await box(page, "sell").click();
	await search(page, "^t.+x$");
	await page.click("#ignorecase");
	assert.equal(new URL(page.url()).search, "?build=a+b&x=246.0&y=69&s=%5Et.%2Bx%24&ic=1");

	const before = await boxes(page);
	await page.reload();
	assert.deepEqual(await boxes(page), before);
	await page.click("#unzoom");
	await page.click("#search");
	assert.equal(new URL(page.url()).search, "?build=a+b&ic=1");
});

test("a URL typed by hand works, and a stale one does no harm", async (t) => {
	const typed = await open(t, draw(SHOP), { query: "?s=sh.+&x=954&y=69" });
	const stale = await open(t, draw(SHOP), { query: '?x="]&y=1&s=%' });

	assert.deepEqual(await highlighted(typed), ["ship"]);
	assert.equal((await boxes(typed)).length, 3);
	assert.equal((await boxes(stale)).length, 9);
});

test("init() is global, and may be called again", async (t) => {
	const page = await open(t, draw(SHOP), { query: "?s=tax" });

	await page.evaluate(() => window.init());
	await page.click("#ignorecase");
	assert.equal(await page.textContent("#matched"), "Matched: 60.0%");
});

test("the graph that reports empty input loads without an error", async (t) => {
	let graph;

	assert.throws(
		() => draw(""),
		({ stdout }) => Boolean((graph = stdout)),
	);
	assert.match(await (await open(t, graph)).textContent("text"), /^ERROR: No valid input/);
});

test("an icicle graph starts below its subtitle", async (t) => {
	const page = await open(t, draw(SHOP, "--inverted", "--subtitle", "jumpy"));
	const subtitle = await page.locator("#subtitle").boundingBox();

	assert.ok((await box(page, "all").boundingBox()).y >= subtitle.y + subtitle.height);
});

test("markup in names and options stays text", async (t) => {
	const text = `]]></script></style>"'<b>&\\`;
	const options = ["title", "subtitle", "nametype", "countname", "notes", "fonttype"];
	const page = await open(t, draw(`${text} 100\n`, ...options.flatMap((o) => [`--${o}`, text])));

	await page.locator("#frames rect").last().hover();
	assert.equal(await page.textContent("#title"), text);
	assert.equal(await page.textContent("#details"), `${text} ${text} (100 ${text}, 100.00%)`);
	assert.equal(await page.isVisible("#unzoom"), false, "the rest of the style sheet applies");
});

test("a linked frame is searched by its name, zoomed by Ctrl and followed by a click", async (t) => {
	const folder = folderWith(t, { attrs: "ship\thref=#shipping\ttitle=Dispatch\n" });
	const page = await open(t, draw(SHOP, "--nameattr", join(folder, "attrs")));

	assert.equal(await search(page, "ship"), "Matched: 20.0%");
	await box(page, "Dispatch").click({ modifiers: ["Control"] });
	assert.equal((await boxes(page)).at(-1).label, "ship");
	assert.equal((await boxes(page)).length, 3);
	await box(page, "Dispatch").click();
	await page.waitForURL(/#shipping$/);
});

test("a very deep stack zooms and searches", async (t) => {
	const page = await open(t, draw(`a;${"f;".repeat(20000)}leaf 100\nb 100\n`), {
		query: "?s=leaf",
	});

	await page.$eval("#frames > :nth-child(2) rect", (rect) =>
		rect.dispatchEvent(new MouseEvent("click", { bubbles: true })),
	);
	assert.equal(await page.textContent("#matched"), "Matched: 50.0% of all, 100% of the zoom");
});

test("--fluid follows the window's width", async (t) => {
	const page = await open(t, draw(SHOP, "--fluid"));

	assert.equal((await box(page, "all").boundingBox()).width, 1260);
	await box(page, "pack").click();
	await page.setViewportSize({ width: 620, height: 400 });
	await page.waitForSelector('#frames rect[width="600.0"]');
	assert.deepEqual((await places(page)).slice(2), ["pack 10 600", "wrap 310 300"]);
	assert.equal(await page.getAttribute("#title", "x"), "310");

	const button = await page.locator("#ignorecase").boundingBox();
	assert.equal(Math.round(button.x + button.width), 610);
});

test("--search-color sets the highlight", async (t) => {
	const page = await open(t, draw(SHOP, "--search-color", "#00ffcc"), { query: "?s=ship" });

	assert.deepEqual(await highlighted(page, "#00ffcc"), ["ship"]);
});

test("--dark lightens the text around the boxes, but not on them", async (t) => {
	const page = await open(t, draw(SHOP, "--dark"));
	const fill = (selector) => page.$eval(selector, (text) => getComputedStyle(text).fill);

	assert.equal(await fill("#title"), "rgb(230, 230, 230)");
	assert.equal(await fill("#frames text"), "rgb(0, 0, 0)");
});

test("a vanished frame can be zoomed, and adds nothing to a share", async (t) => {
	const folded = "main;new 0 50\nmain;old;a 30 0\nmain;old;b 10 0\nmain;same 50 50\n";
	const page = await open(t, draw(folded, "--diff-total"));

	assert.equal(await search(page, "old|new"), "Matched: 50.0%");
	await box(page, "old").click();
	assert.match(await page.textContent("#details"), /vanished/);
	assert.deepEqual((await places(page)).slice(3), ["a 10 885", "b 895 295"]);
});
