// How soon flamegraph --terminal answers each kind of key: terminal.mjs FILE [COLUMNS ROWS]
// A key is timed from its write to a pseudo-terminal until the last byte of the answer. The CPU time
// beside that shows how much of it was waiting for a busy machine.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const [file, columns = "200", rows = "50"] = process.argv.slice(2);
const QUIET_MS = 300;
const [UP, RIGHT, PAGE_UP, HOME, END] = ["\x1bOA", "\x1bOC", "\x1b[5~", "\x1b[1~", "\x1b[4~"];

/** Each kind has the keys that are timed. They are pressed in this order. */
const KINDS = [
	["move", [UP, UP, RIGHT, UP, PAGE_UP, PAGE_UP, END, HOME, UP, UP]],
	["zoom", ["\r", PAGE_UP, "\r", PAGE_UP, "\r", "\x7f", "\x7f", HOME]],
	["search for a text", ["/", "v", "i", "s", "i", "t", "\r"]],
	["next match", ["n", "n", "n", "N"]],
	["search for a pattern", ["/", "^", "P", ".", "*", "e", "$", "\r"]],
	["reverse, and zoom there", ["r", UP, "\r", UP, "\r", PAGE_UP, "\r", "n", HOME, "r"]],
	["table", ["/", "\r", "t", "s", "s", "j", "\r", "t", "r"]],
];

const command = `stty cols ${columns} rows ${rows}; echo "pid $$."; exec flamegraph --terminal "$FILE"`;
const started = performance.now();
const terminal = spawn("script", ["-qefc", command, "/dev/null"], {
	env: { ...process.env, FILE: file, TERM: "screen-256color", SHELL: "/bin/sh" },
});
let output = "";
let lastByte = started;

terminal.stdout.on("data", (bytes) => {
	output += bytes;
	lastByte = performance.now();
});
while (!output.includes("q quit")) {
	if (terminal.exitCode !== null) throw new Error(output);
	await sleep(10);
}
console.log(`The first picture took ${(lastByte - started).toFixed(0)} ms, at ${columns} by ${rows}.\n`);

const pid = output.match(/pid (\d+)\./)[1];
const cpuMs = () => Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;

async function time(key) {
	const [cpu, pressed] = [cpuMs(), performance.now()];

	terminal.stdin.write(key);
	do await sleep(QUIET_MS);
	while (performance.now() - lastByte < QUIET_MS / 2);
	return { wall: Math.max(0, lastByte - pressed), cpu: cpuMs() - cpu };
}

console.log("| keys | slowest answer | most CPU time |\n|---|--:|--:|");
for (const [kind, keys] of KINDS) {
	const times = [];

	for (const key of keys) times.push(await time(key));
	const most = (clock) => `${Math.max(...times.map((each) => each[clock])).toFixed(1)} ms`;

	console.log(`| ${kind} | ${most("wall")} | ${most("cpu")} |`);
}
terminal.stdin.end("q");
