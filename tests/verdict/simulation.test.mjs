// What docs/comparing.md promises for five runs a side. tests/bench/verdicts.mjs runs every model.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "../support/shell.mjs";
import { MODELS, simulate } from "./simulate.mjs";

const skip = process.env.SANITIZED && "a sanitizer changes no figure, and takes minutes";

for (const name of ["5% on each function", "5% on both", "5% on both, in cycles"]) {
	test(`${name}: at most 5 false alarms in 100`, { skip }, (t) => {
		const { alarms, failed, undecided } = simulate(folderWith(t), MODELS[name], 1, 100);

		assert.ok(alarms <= 5, `${alarms} alarms`);
		assert.equal(failed + undecided, 0);
	});

	test(`${name}: 8% that slows by half is named first 90 times in 100`, { skip }, (t) => {
		const { first } = simulate(folderWith(t), MODELS[name], 1.5, 100);

		assert.ok(first >= 90, `first ${first} times`);
	});
}

for (const runs of [
	[2, 2],
	[1, 5],
	[10, 3],
]) {
	test(`${runs.join(" against ")} runs raise no more false alarms`, { skip }, (t) => {
		const { alarms } = simulate(folderWith(t), { ...MODELS["5% on both"], runs }, 1, 100);

		assert.ok(alarms <= 5, `${alarms} alarms`);
	});
}
