// Reads Chromium's trace of a script whose shares are known.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { launch } from "../browser/harness.mjs";
import { bash, folderWith } from "../support/shell.mjs";
import { assertShares, stacksOf, sum, weightUnder, workload } from "./shares.mjs";

const skip = !process.env.CHROMIUM && bash("command -v chromium").status !== 0 && "chromium is not installed";

async function trace(t) {
	const browser = await launch();

	t.after(() => browser.close());

	const page = await browser.newPage();

	await browser.startTracing(page, { categories: ["devtools.timeline", "disabled-by-default-v8.cpu_profiler"] });
	await page.waitForTimeout(500); // The profiler starts when the page is next idle.
	await page.addScriptTag({ content: readFileSync(workload("js"), "utf8") });
	return browser.stopTracing();
}

test("a trace holds a CPU profile in pieces, and the events around it", { skip }, async (t) => {
	const text = await trace(t);
	const cwd = folderWith(t, { trace: text });
	const sampled = stacksOf("trace", cwd, "--by-thread");
	const scripts = JSON.parse(text).traceEvents.filter(({ name }) => name === "EvaluateScript");
	const evaluating = weightUnder(stacksOf("trace", cwd, "--metric wall"), "EvaluateScript");

	assertShares(sampled);
	assert.equal(sampled.find(({ frames }) => frames.includes("heavy")).frames[0], "CrRendererMain");
	assert.ok(evaluating >= 790_000 && evaluating <= sum(scripts.map(({ dur }) => dur)));
});
