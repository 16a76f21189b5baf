// Runs the workloads whose threads halt in known places, for the tests of thread dumps.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { bash, stdoutOf } from "../support/shell.mjs";

export const workload = (name) => fileURLToPath(new URL(`workloads/${name}`, import.meta.url));

/** A reason to skip a test that runs these programs, or false. */
export function lacking(...programs) {
	const missing = programs.find((program) => bash(`type -P ${program}`).status !== 0);

	return missing !== undefined && `${missing} is not installed`;
}

/** A reason to skip a test that attaches to a process, or false. */
export const mayNotAttach =
	process.getuid() !== 0 &&
	Number(bash("cat /proc/sys/kernel/yama/ptrace_scope").stdout) > 0 &&
	"Yama forbids attaching to a process";

/** Starts a workload that lasts as long as the test, and gives its pid once it is ready. */
export async function started(t, program, ...args) {
	const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });

	t.after(() => child.kill("SIGKILL"));
	await once(child.stdout, "readable");
	assert.match(String(child.stdout.read()), /^ready/);
	return child.pid;
}

export async function untilAsleep(pid) {
	const isAsleep = (tid) => readFileSync(`/proc/${pid}/task/${tid}/stat`, "utf8").includes(") S ");

	while (!readdirSync(`/proc/${pid}/task`).every(isAsleep)) await sleep(5);
}

export const folded = (dump, options = "") => stdoutOf(`collapse-generic ${options}`, { input: dump });

/** The weight of the folded stacks that match. */
export function weightOf(stacks, pattern = /./) {
	const lines = stacks.split("\n").filter((line) => pattern.test(line.replace(/ \d+$/, "")));

	return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}
