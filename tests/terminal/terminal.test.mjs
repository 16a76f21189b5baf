// flamegraph --terminal, as a user at tmux sees it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SEARCH_CASES, SEARCHED } from "../support/search-cases.mjs";
import { bash } from "../support/shell.mjs";
import { inTmux, skip } from "./tmux.mjs";

const PROFILE = `main;parse;copy 200
main;parse;lex 200
main;serve;copy 100
main;serve;write 296
main;tiny;needle 4
`;
const COLOR = /\[(\d+;)*[34]8;5;/;

async function explore(t, { input = PROFILE, options = "", before = "" } = {}) {
	const command = `cat in | ${before} sh -c 'echo $$ >pid; exec flamegraph --terminal ${options}'`;
	const terminal = inTmux(t, command, { in: input });

	await terminal.shows(/q quit/);
	return terminal;
}

/** The screen once the selection has that name, with figures that start so. */
const selected = (name, figures = "") => new RegExp(`^${name}\\ntotal ${figures}`, "m");

test("draws stdin to scale, root at the bottom, and moves and zooms", { skip }, async (t) => {
	const { shows, press } = await explore(t);
	const lines = (await shows(selected("all", "100.00% \\(800 samples"))).split("\n");

	assert.deepEqual(lines.slice(17, 21), [
		`${"|copy".padEnd(20)}${"|lex".padEnd(20)}${"|copy".padEnd(10)}|write`,
		`${"|parse".padEnd(40)}|serve`,
		"|main",
		">all",
	]);
	await press("Up Up", selected("parse", "50.00%"));
	await press("Right k", selected("write", "37.00%"));
	await press("h Left", selected("lex"));
	await press("Down Enter", /zoomed[^]*^\|copy {35}\|lex$/m);
	await press("BSpace", /\|serve/);
	await press("i", /^\|all\n\|main\n>parse/m);
	await press("Home End", selected("copy", "25.00%"));
	await press("?", /zoom out a step/);
	await press("x", /\|serve/);
	await press("q", /^status 0, modes kept/);
});

test("searches by text or pattern, and reaches a frame too narrow to draw", { skip }, async (t) => {
	const { press } = await explore(t);

	await press("/ COPX BSpace BSpace BSpace BSpace cop Enter", /37.50% match cop[^]*\*copy.*\*copy/);
	await press("n", selected("copy", "25.00%"));
	await press("n", selected("copy", "12.50%"));
	await press("/ ^ne+d Enter n", /zoomed[^]*>needle/);
	await press("/ Copy Enter", /no name matches 'Copy'/);
	await press("/ ( Enter", /bad pattern/);
});

test("a search finds what it does in the page and the SVG", { skip }, async (t) => {
	const { press, tmux } = await explore(t, { input: SEARCHED });

	for (const { text, percent } of SEARCH_CASES) {
		await press("/ Enter", /Esc unzoom/);
		tmux("send-keys", "-l", `/${text}`);
		await press("Enter", percent ? new RegExp(` ${percent.toFixed(2)}% match`) : /no name matches/);
	}
});

test("reverses, and has a table that leads back to the graph", { skip }, async (t) => {
	const { press } = await explore(t);

	await press("r", /callers[^]*^\|parse {14}\|serve {4}\|parse.*\n\|copy {25}\|lex/m);
	await press("Up Up", selected("parse", "25.00%"));
	await press("t", /by self\n.*function\n +300 +37.50% +300 +37.50% +copy\n.*write/);
	await press("s", /by total\n.*\n.*main\n.*parse/);
	await press("Down Enter", selected("parse", "50.00%"));
	await press("t / cop Enter", /1 functions/);
	await press("r", /callers[^]*^copy\ntotal 37.50%/m);
});

test("a diff is red and blue, and marked as well", { skip }, async (t) => {
	const { shows, press } = await explore(t, { input: "main;up 100 300\nmain;down 500 300\nmain;gone 200 0\n" });

	await shows(/48;5;21m-down.*48;5;196m\+up/, "-e");
	await press("d", /-down +-gone +\+up/);
	await press("Up Up", selected("down", "50.00% \\(300 samples\\) -33.33%"));
	await press("t s s", /by change[^]*gone +gone/);
});

test("follows a resize, down to a few cells", { skip }, async (t) => {
	const { tmux, shows, press } = await explore(t, { before: "COLUMNS=80 LINES=24" });

	tmux("resize-window", "-x", "120", "-y", "10");
	assert.equal((await shows(/^\|parse {54}\|serve[^]*q quit/m)).split("\n").length, 11);
	tmux("resize-window", "-x", "3", "-y", "2");
	await press("t Down t r Up ? x r / a Enter", /^Fla\nn/);
	tmux("resize-window", "-x", "80", "-y", "24");
	await shows(/q quit/);
});

test("scrolls up a stack deeper than the screen", { skip }, async (t) => {
	const frames = Array.from({ length: 500 }, (_, i) => `f${i}`);
	const { press } = await explore(t, { input: `${frames.join(";")} 100\n` });

	await press("PPage", /^>f19\n/m);
	await press("End", /depth 500 of 500\n>f499\n/);
});

test("NO_COLOR leaves only the marks", { skip }, async (t) => {
	assert.match(await (await explore(t)).shows(/>all/, "-e"), COLOR);
	assert.doesNotMatch(await (await explore(t, { before: "NO_COLOR=1" })).shows(/>all/, "-e"), /\[(\d+;)*[34][0-8]\b/);
});

test("no control character of a name reaches the terminal, and wide ones keep in line", { skip }, async (t) => {
	const input = "a\x1b[2Jwiped\x07\x9b\u202eb 100\n日本語 100\n\u{10ffff}z 200\n";
	const { shows, press } = await explore(t, { input, options: "--title '\"$(printf 'x\\033c')\"'" });

	await shows(/^x�c: [^]*^\|a�\[2Jwiped���b {5}\|日本語 {13}\|�z$/m);
	await press("t", /% {2}a�\[2Jwiped���b$/m);
	await (await explore(t, { input, before: "LC_ALL=C" })).shows(/\|a\?\[2Jwiped\?\?\?b {5}\|\?\?\? /);
});

for (const [how, status] of [
	["C-c", 130],
	["C-\\", 131],
	["SIGTERM", 143],
	["SIGHUP", 129],
	["SIGSEGV", 139],
]) {
	test(`restores the terminal after ${how}`, { skip }, async (t) => {
		const { folder, tmux, shows } = await explore(t);
		const state = () => tmux("display-message", "-p", "#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}");

		assert.equal(state(), "1 0 1\n");
		if (how.startsWith("SIG")) process.kill(Number(readFileSync(join(folder, "pid"), "utf8")), how);
		else tmux("send-keys", how);
		await shows(new RegExp(`status ${status}, modes kept`));
		assert.equal(state(), "0 1 0\n");
	});
}

test("says so where there is no terminal to draw on", { skip }, async (t) => {
	const { status, stderr } = bash("echo 'a 1' | setsid -w flamegraph --terminal");

	assert.deepEqual([status, stderr], [1, "flamegraph: --terminal needs a terminal; use ssh -t, or try --tree\n"]);
	for (const kind of ["dumb", "unheard-of"])
		await inTmux(t, `TERM=${kind} flamegraph --terminal in`, { in: PROFILE }).shows(
			/cannot draw on a terminal[^]*status 1, modes kept/,
		);
});

test("a opens the selected function's source, at its heaviest line", { skip }, async (t) => {
	const frames = [{ name: "main" }, ...[2, 80].map((line) => ({ name: "work", file: "a.c", line }))];
	const samples = Array.from({ length: 12 }, (_, i) => [0, frames.push({ ...frames[1], line: 5 * i + 5 }) - 1]);
	const profile = {
		shared: { frames },
		profiles: [{ type: "sampled", samples: [[0, 1], [0, 2], ...samples], weights: [18, 70, ...samples.map(() => 1)] }],
	};
	const source = Array.from({ length: 90 }, (_, i) => `step_${i + 1}();\n`).join("");
	const { shows, press } = inTmux(t, "flamegraph --terminal in", { "a.c": source, in: JSON.stringify(profile) });

	await shows(/q quit/);
	await press("Up a", /no lines for this function/);
	await press("Up a", /70 +70.00% +80 {2}step_80\(\);/);
	await press("Home", /18 +18.00% +2 {2}step_2\(\);/);
	await press("Right", /18.00% +tep_2/);
	await press("Escape", selected("work"));
	await press("t a", /step_80/);
	await press("q", /^status 0, modes kept/);
});
