// Builds the workloads in a scratch folder, records them, and folds by either route.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { builtWithout } from "../support/shell.mjs";

export const WORKLOADS = fileURLToPath(new URL("workloads", import.meta.url));

/** Also $HOME for what runs here, so that perf's cache starts empty and goes with it. */
export const folder = mkdtempSync(join(tmpdir(), "flamekit-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const environment = { ...process.env, HOME: folder, DEBUGINFOD_URLS: "" };

export function run(command, words, { env, ...options } = {}) {
	return spawnSync(command, words, {
		cwd: folder,
		encoding: "latin1",
		maxBuffer: Infinity,
		timeout: 120_000,
		env: { ...environment, ...env },
		...options,
	});
}

export function output(command, words, options) {
	const { status, stdout, stderr, error } = run(command, words, options);

	assert.equal(status, 0, `${command} ${words.join(" ")}: ${error ?? stderr}`);
	return stdout;
}

export const shell = (script) => output("bash", ["-euo", "pipefail", "-c", script]);

export function compile(source, target, ...flags) {
	const compiler = source.endsWith(".cpp") ? "g++" : "gcc";
	const usual = ["-O2", "-g", "-fno-omit-frame-pointer", "-pthread"];

	output(compiler, [...usual, join(WORKLOADS, source), "-o", target, ...flags]);
}

/** Each is false, or the reason to skip a test. */
export const noElfutils = builtWithout("ELFUTILS");

export const lacks = (command) => run("sh", ["-c", `command -v ${command}`]).status !== 0 && `no ${command}`;

/** With BPF events on, perf takes a second to end. */
export function cannotRecord(...options) {
	const { status } = run("perf", ["record", "--no-bpf-event", "-o", "probe.data", ...options, "true"]);

	return noElfutils || (status !== 0 && `this machine forbids perf record ${options.join(" ")}`);
}

export const CLOCK = ["-e", "cpu-clock", "-c", "250000"];

export function record(file, options, command) {
	output("perf", ["record", "--no-bpf-event", "-o", file, ...options, "--", ...command]);
	return file;
}

/** Fails if the recording was handed to perf, which would make any comparison an empty one. */
export function direct(file, options = []) {
	const { status, stdout, stderr } = run("collapse-perf", [...options, file]);

	assert.equal(status, 0, stderr);
	assert.doesNotMatch(stderr, /is reading it/);
	return stdout;
}

/** From version 7, perf adds inlined calls to any chain, and names DWARF frames by their symbols. */
export const isPerf7 = Number(/\d+/.exec(run("perf", ["version"]).stdout ?? "")) >= 7;

export const script = (file, options = ["-F", "+pid", "--no-inline"]) =>
	output("perf", ["script", "-i", file, ...options]);

export const foldText = (text, options = []) =>
	output("collapse-perf", options, { input: Buffer.from(text, "latin1") });

export function weights(folded) {
	const rows = folded.split("\n").filter(Boolean);

	return new Map(rows.map((row) => /^(.*) (\d+)$/.exec(row)).map((m) => [m[1], Number(m[2])]));
}

export const total = (folded) => [...weights(folded).values()].reduce((a, b) => a + b, 0);
