// Go's own dumps of a program whose goroutines halt in known places.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bash, folderWith, stdoutOf } from "../support/shell.mjs";
import { folded, lacking, weightOf, workload } from "./stuck.mjs";

test("a Go program", { skip: lacking("go") }, async (t) => {
	const program = `${folderWith(t)}/stuck`;

	stdoutOf(`go build -o ${program} '${workload("stuck.go")}'`, { env: { CGO_ENABLED: "0" } });
	for (const how of ["debug=1", "debug=2", "panic", "quit"]) {
		await t.test(how, () => {
			const dump = bash(`${program} ${how} 2>&1`, { env: { GOTRACEBACK: "all" } }).stdout;
			const stacks = folded(dump);

			assert.equal(weightOf(stacks), dump.match(/^goroutine \d/gm)?.length ?? 6);
			assert.equal(weightOf(stacks, /(^|;)main\.\(\*queue\)\.take(;runtime\.|$)/), 3);
			assert.equal(weightOf(stacks, /main\.lock;sync\.\(\*Mutex\)\.Lock;/), 1);
			assert.equal(weightOf(stacks, /(main\.descend;){20}/), 1);
			if (how !== "debug=1") assert.equal(weightOf(folded(dump, "--state 'chan receive'"), /main\./), 3);
		});
	}
});
