// Details shows a function's source, if the page was made with --source.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith, stdoutOf } from "../support/shell.mjs";
import { useBrowser } from "../browser/harness.mjs";
import { press, ready } from "./driver.mjs";

const openFile = useBrowser();
const SOURCE = `function work() {
	tag("</script><img src=x onerror=alert(1)><!--");
	spin();
}
secret();
`;
const ticks = (line, count) => ({ line, ticks: count });
const PROFILE = JSON.stringify({
	nodes: [
		{ id: 1, callFrame: { functionName: "(root)" }, children: [2] },
		{
			id: 2,
			callFrame: { functionName: "work", url: "a.js", lineNumber: 0 },
			hitCount: 400,
			positionTicks: [ticks(2, 100), ticks(3, 300)],
		},
	],
});

async function detailsOfWork(t, options, files) {
	const cwd = folderWith(t, { ...files, in: PROFILE });
	const html = stdoutOf(`flamegraph --html ${options} in 2>/dev/null`, { cwd });
	const page = await openFile(t, html, { query: "#details=yes" });

	await ready(page);
	await press(page, "ArrowUp", "ArrowUp");
	return page;
}

test("the source is text, with each line's share beside it", async (t) => {
	const page = await detailsOfWork(t, "--source", { "a.js": SOURCE });
	const rows = await page
		.locator(".source > div")
		.evaluateAll((all) =>
			all.map((row) => [...row.querySelectorAll(".margin > *, code")].map((cell) => cell.textContent)),
		);

	assert.deepEqual(rows.slice(1), [
		["", "", "1", "function work() {"],
		["25.00%", "25.00%", "2", '    tag("</script><img src=x onerror=alert(1)><!--");'],
		["75.00%", "75.00%", "3", "    spin();"],
		["", "", "4", "}"],
	]);
});

test("without the file, it says so and gives the lines' numbers", async (t) => {
	const page = await detailsOfWork(t, "--source", {});

	assert.match(await page.textContent("#inspected"), /No source: a.js was not found.*3.*75.00%/);
});

test("by default a page has no source", async (t) => {
	const page = await detailsOfWork(t, "", { "a.js": SOURCE });

	assert.match(await page.textContent("#inspected"), /^work/);
	assert.doesNotMatch(await page.content(), /spin\(\)/);
});
