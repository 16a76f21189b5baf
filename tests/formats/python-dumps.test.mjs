// What faulthandler and py-spy print for a program whose threads halt in known places.

import assert from "node:assert/strict";
import { test } from "node:test";
import { stdoutOf } from "../support/shell.mjs";
import { folded, lacking, mayNotAttach, started, untilAsleep, workload } from "./stuck.mjs";

const OWN_FRAMES = "--hide '^(_bootstrap.*|run)$'";

test("faulthandler", { skip: lacking("python3") }, () => {
	const dump = stdoutOf(`python3 '${workload("stuck.py")}' dump 2>&1`);

	assert.equal(folded(dump, OWN_FRAMES), "<module>;main 1\nwork;take 2\n");
});

test("py-spy dump", { skip: lacking("python3", "py-spy") || mayNotAttach }, async (t) => {
	const python = stdoutOf("python3 -c 'import sys; print(sys.executable)'").trim();
	const pid = await started(t, python, workload("stuck.py"));

	for (const option of ["", "--locals", "--json"]) {
		await untilAsleep(pid);

		const dump = stdoutOf(`py-spy dump ${option} --pid ${pid}`);

		assert.equal(folded(dump, `${OWN_FRAMES} --state idle,active`), "<module>;main 1\nwork;take 2\n");
		// py-spy does not find the threads' names in every version of Python.
		if (dump.includes("pool-1")) assert.match(folded(dump, "--by-thread"), /^say "hi";.*;take 1$/m);
	}
});
