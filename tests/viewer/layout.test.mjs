// The page in windows of any size, with counts as long as those of perf's cycles.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, labelsAfter, press, resize, search, tableRows, useViewer } from "./driver.mjs";
import { perfText, stallingServer } from "./truth.mjs";

const open = useViewer();
const NAME = "a_function_with_a_name_of_ordinary_length";
const WIDTHS = [360, 700, 900, 1280];

for (const [kind, counts] of [
	["a profile", "1234567890123"],
	["a diff", "1234567890123 2345678901234"],
]) {
	test(`long counts in ${kind} leave room for the names`, async (t) => {
		const page = await open(t, `main;${NAME} ${counts}\n`);

		await press(page, "t");
		for (const width of WIDTHS) {
			await resize(page, width);
			for (const place of [".rows", "#status"]) {
				const label = await page
					.locator(`${place} .label`, { hasText: NAME.slice(0, 9) })
					.boundingBox();
				assert.ok(
					label.width > 80 && label.x + label.width < width,
					`${place} at ${width}`,
				);
			}
		}
	});
}

test("the search field and its neighbours stay on one line", async (t) => {
	const page = await open(t, "a 1\n");

	for (const width of WIDTHS) {
		await resize(page, width);
		const field = await page.locator(".search").boundingBox();
		const help = await button(page, "Help").boundingBox();
		assert.ok(help.y < field.y + field.height, `at ${width}`);
	}
});

test("help that is taller than the window opens at its top", async (t) => {
	const page = await open(t, "a 1\n", [], { viewport: { width: 360, height: 400 } });

	await press(page, "?");
	assert.ok(await page.locator("#help").evaluate((help) => help.scrollTop < 20));
});

/** The texts of those elements that are cut off, or lie outside the window. */
function outOfSight(page, selector) {
	return page.locator(selector).evaluateAll((elements) =>
		elements
			.filter((element) => {
				const { left, right, top, bottom } = element.getBoundingClientRect();
				const corners = [
					[left + 4, top + 7],
					[right - 4, bottom - 7],
				];
				return !corners.every((corner) =>
					element.contains(document.elementFromPoint(...corner)),
				);
			})
			.map((element) => element.textContent),
	);
}

test("every figure and button stays in sight from 400 to 1,100 pixels", async (t) => {
	const folded = `main;${NAME};leaf 123456789012 234567890123\nmain;${NAME} 1000 3000\n`;
	const page = await open(t, folded, ["--subtitle", "a subtitle that goes on ".repeat(8)]);

	await search(page, "leaf");
	await press(page, "ArrowDown", "ArrowUp", "Enter");
	for (const key of ["d", "a"]) {
		await press(page, key, "ArrowUp");
		for (const width of [400, 600, 820, 1100]) {
			await resize(page, width, 700);
			assert.equal(await page.locator("#status .fact").count(), key === "d" ? 4 : 3);
			const parts = "#status .fact, #found > span, button:visible";
			assert.deepEqual(await outOfSight(page, parts), [], `at ${width}`);
		}
	}
});

test("a phone reaches all of the timeline's controls, and still has a graph", async (t) => {
	const viewport = { width: 414, height: 896 };
	const page = await open(t, perfText(stallingServer()), [], {
		viewport,
		query: "#time=1,2&heat=yes",
	});

	assert.deepEqual(await outOfSight(page, "#timeline button:visible"), []);
	assert.ok((await page.locator("#zoom").boundingBox()).height >= 160);
});

test("a narrow name column shows a name that exists, and the divider widens it", async (t) => {
	const name = "com.sun.tools.javac.util.Name com.sun.tools.javac.util.SharedNameTable.fromUtf";
	const page = await open(t, `${name} 123456789012\n`, [], { query: "#view=table" });
	const shown = async () => (await tableRows(page))[0].at(-1);
	const { x, y } = await page.locator("#divider").boundingBox();

	assert.equal(await shown(), "…SharedNameTable.fromUtf");
	await page.mouse.move(x + 4, y + 50);
	await page.mouse.down();
	await page.mouse.move(1100, y + 50);
	await page.mouse.up();
	await page.getByRole("gridcell", { name }).waitFor();
	assert.equal(await shown(), name);
});

test("a label drops its types and package before its name", async (t) => {
	const java = (method) => `void com.sun.tools.javac.comp.Attr.${method}`;
	const widths = { visitBlock: 60, visitApply: 12, visitIf: 5 };
	const folded = Object.entries(widths).map(([method, width]) => `${java(method)} ${width}\n`);
	const page = await open(
		t,
		`${folded.join("")}std::vector<std::pair<int, char> >::push_back<int&>(int&) 23\n`,
		["--fonttype", "DejaVu Sans"],
	);

	assert.deepEqual(
		(await labelsAfter(page, "s")).map(({ text }) => text),
		["all", java("visitBlock"), "vector::push_back", "Attr.visitApply", "visitIf"],
	);
});

test("every label has a contrast of 4.5 to its frame, faded or not, light or dark", async (t) => {
	const folded = Array.from({ length: 12 }, (_, i) => `f${i} ${20 + i} ${20 + ((i * i) % 23)}\n`);
	const page = await open(t, folded.join(""), ["--sort", "name"]);
	const luminance = (rgb) =>
		[0.2126, 0.7152, 0.0722].reduce((sum, share, i) => {
			const value = rgb[i] / 255;
			return (
				sum + share * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
			);
		}, 0.05);
	const fills = () =>
		page.locator("#zoom canvas").evaluate((canvas) => {
			const row = canvas
				.getContext("2d")
				.getImageData(0, canvas.height - 27, canvas.width, 1).data;
			const starts = [...Array(canvas.width).keys()].filter(
				(x) => row[4 * x + 3] && !row[4 * x - 1],
			);
			return starts.map((x) => [...row.slice(4 * x + 8, 4 * x + 11)]);
		});

	for (const key of ["l", "a", "search", "l", "d"]) {
		if (key === "search") {
			await search(page, "f1");
			await press(page, "ArrowDown");
			continue;
		}
		const inks = (await labelsAfter(page, key)).slice(1, 13);
		const shown = await fills();
		assert.equal(shown.length, 12);
		shown.forEach((fill, i) => {
			const ratio =
				luminance(fill) /
				luminance(inks[i].ink.match(/\w\w/g).map((hex) => parseInt(hex, 16)));
			assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, `${inks[i].ink} on ${fill}`);
		});
	}
});

test("the help spells each key as it is typed", async (t) => {
	const page = await open(t, "a 1\n");
	const keys = await page.locator("kbd").allTextContents();
	assert.ok(keys.includes("f") && !keys.some((key) => /^[A-Z]$/.test(key)));
});
