// Runs a command in a tmux of its own, presses keys and reads the screen.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { builtWithout } from "../support/shell.mjs";

const PATIENCE = 30_000;

export const skip = builtWithout("NCURSES");

/**
 * Starts a bash command on 80 by 24, in a folder that holds the files. When it has ended, the screen
 * says "status N", and whether the terminal's modes are as they were.
 */
export function inTmux(t, command, files = {}) {
	const folder = mkdtempSync(join(tmpdir(), "flamekit-"));
	const env = { ...process.env, LC_ALL: "C.UTF-8", TMUX: "", NO_COLOR: "" };
	const tmux = (...words) =>
		execFileSync("tmux", ["-u", "-S", join(folder, "socket"), "-f", "/dev/null", ...words], {
			encoding: "utf8",
			cwd: folder,
			env,
		});
	const script = `trap : INT QUIT; ulimit -c 0; export TERM=screen-256color; modes=$(stty -g)
		${command}
		echo "status $?, modes $([ "$modes" = "$(stty -g)" ] && echo kept || echo changed)"; read -r`;

	for (const [name, content] of Object.entries({ ...files, script })) writeFileSync(join(folder, name), content);
	tmux("new-session", "-d", "-x", "80", "-y", "24", "bash", "script");
	t.after(() => {
		tmux("kill-server");
		rmSync(folder, { recursive: true, force: true });
	});

	/** Waits for the screen to match, and gives it. With "-e" it has the escapes for colours. */
	async function shows(pattern, ...options) {
		for (const deadline = Date.now() + PATIENCE; ; ) {
			const screen = tmux("capture-pane", "-p", ...options);

			if (pattern.test(screen)) return screen;
			assert.ok(Date.now() < deadline, `no ${pattern} in:\n${screen}`);
			await sleep(20);
		}
	}

	return {
		folder,
		tmux,
		shows,
		/** Presses keys, by tmux's names for them, and waits for their effect. */
		press(keys, pattern) {
			tmux("send-keys", ...keys.split(" "));
			return shows(pattern);
		},
	};
}
