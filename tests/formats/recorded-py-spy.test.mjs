// Reads what `py-spy record` writes of a program whose shares are known.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bash, folderWith } from "../support/shell.mjs";
import { assertShares, stacksOf, sum, weightUnder, workload } from "./shares.mjs";

const skip = bash("command -v py-spy && command -v python3").status !== 0 && "py-spy or python3 is not installed";

/** py-spy may fail after it has written the file, as its child is gone by then. */
function recorded(t, format) {
	const cwd = folderWith(t);
	const { stderr } = bash(
		`py-spy record --format ${format} -o out -- "$(python3 -c 'import sys; print(sys.executable)')" -S "$PY"`,
		{ cwd, env: { PY: workload("py") } },
	);

	if (/permission denied|not permitted/i.test(stderr)) return t.skip("this machine forbids ptrace");
	assert.ok(existsSync(join(cwd, "out")), stderr);

	const stacks = stacksOf("out", cwd);

	assertShares(stacks);
	assert.ok(stacks.some(({ frames }) => frames.join() === "<module>,heavy,spin"));
	return { stacks, json: JSON.parse(readFileSync(join(cwd, "out"), "utf8")) };
}

test("speedscope's format has the frames last, and weights in seconds", { skip }, (t) => {
	const { stacks, json } = recorded(t, "speedscope") ?? {};

	if (stacks) assert.ok(Math.abs(weightUnder(stacks) - sum(json.profiles[0].weights)) < 1e-6);
});

test("trace events give each call the time from its B to its E", { skip }, (t) => {
	const { stacks, json } = recorded(t, "chrometrace") ?? {};
	const signedTime = ({ name, ph, ts }) => (name !== "heavy" ? 0 : ph === "E" ? ts : -ts);

	if (stacks) assert.equal(weightUnder(stacks, "heavy"), sum(json.map(signedTime)));
});
