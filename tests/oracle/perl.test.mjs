// Each .pl name against the script that it replaces, on generated input: against the stored digest
// of that script's output, or against the script itself where FLAMEGRAPH_DIR says where it is.
//
//   ORACLE_INPUTS   inputs for each tool (default 1000, which is how many digests are stored)
//   ORACLE_SEED     the seed of the first input (default 1); a failure names its own

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folderWith } from "../support/shell.mjs";
import { TOOLS, digestFile, digestOf, trial } from "./compare.mjs";
import { PERL, skip as noScripts } from "./scripts.mjs";

const first = Number(process.env.ORACLE_SEED ?? 1);
const end = first + Number(process.env.ORACLE_INPUTS ?? 1000);

for (const tool of TOOLS) {
	test(`${tool.name} prints what Perl prints`, (t) => {
		const folder = folderWith(t);
		const digests = readFileSync(digestFile(tool.name), "utf8").split("\n");

		for (let seed = first; seed < end; seed++) {
			const { description, outputOf } = trial(tool, seed, folder);
			const [ours, stored] = [outputOf(tool.name), digests[seed - 1]];

			assert.ok(stored || !noScripts, `seed ${seed} has no digest, and ${noScripts}`);
			try {
				if (!noScripts) assert.equal(ours, outputOf("perl", join(PERL, tool.name)));
				if (stored) assert.equal(digestOf(ours), stored);
			} catch (error) {
				assert.fail(`${error.message}\n${description}`);
			}
		}
	});
}
