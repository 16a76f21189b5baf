// Runs commands in a scratch folder.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A folder that holds the given files and lasts as long as the test. */
export function folderWith(t, files = {}) {
	const folder = mkdtempSync(join(tmpdir(), "flamekit-"));

	t.after(() => rmSync(folder, { recursive: true }));
	for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
	return folder;
}

/** Gives the status, stdout and stderr of a bash command. A hang becomes a failure. */
export function bash(command, { env, ...options } = {}) {
	return spawnSync("bash", ["-c", command], {
		encoding: "utf8",
		maxBuffer: Infinity,
		timeout: 600_000,
		env: { ...process.env, ...env },
		...options,
	});
}

/** The stdout of a command that must succeed. */
export function stdoutOf(command, options) {
	const { status, stdout, stderr } = bash(command, options);

	assert.equal(status, 0, `${command}: ${stderr}`);
	return stdout;
}

/** A reason to skip a test that bounds or measures memory, or false. */
export const memoryIsNotOurs =
	(process.env.SANITIZED || process.env.EMULATED) && "a sanitizer or an emulator takes memory too";

/** A reason to skip a test of an optional library that make did not find or was told to leave out. */
export const builtWithout = (library) =>
	(process.env.ABSENT_LIBRARIES ?? "").split(" ").includes(library) && `built without ${library}`;
