// Runs the Perl scripts on each seeded input, and stores the digests of what they print.
// `make oracle-digests` calls it; that is due whenever a generator changes.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { TOOLS, digestFile, digestOf, trial } from "./compare.mjs";
import { PERL, skip } from "./scripts.mjs";

const SEEDS = 1000;

assert.ok(!skip, skip);

const folder = mkdtempSync(join(tmpdir(), "flamekit-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

for (const tool of TOOLS) {
	let digests = "";

	for (let seed = 1; seed <= SEEDS; seed++) {
		const { description, outputOf } = trial(tool, seed, folder);
		const output = outputOf("perl", join(PERL, tool.name));

		assert.notEqual(output, "", `Perl printed nothing to compare with for ${description}`);
		digests += `${digestOf(output)}\n`;
	}
	writeFileSync(digestFile(tool.name), digests);
}
