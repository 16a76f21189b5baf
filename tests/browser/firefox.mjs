// Drives the system's Firefox, which Playwright cannot, through Marionette: WebDriver's commands
// as `LENGTH:JSON` over a socket on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findBrowser } from "./harness.mjs";

/** Polls until the check gives something. The test's own timeout ends a wait in vain. */
export async function until(check) {
	for (let result; ; await sleep(50)) if ((result = await check())) return result;
}

async function* messagesOf(socket) {
	let held = Buffer.alloc(0);

	for await (const chunk of socket) {
		held = Buffer.concat([held, chunk]);
		for (let colon; (colon = held.indexOf(":")) > 0;) {
			const end = colon + 1 + Number(held.subarray(0, colon));
			if (held.length < end) break;
			yield JSON.parse(held.subarray(colon + 1, end));
			held = held.subarray(end);
		}
	}
}

/** Starts one with its profile in that folder. Returns {send(command, parameters), quit()}. */
export async function launchFirefox(folder) {
	const portFile = join(folder, "MarionetteActivePort");
	const flags = ["--headless", "--offline", "--marionette", "--no-remote", "--profile", folder];

	writeFileSync(join(folder, "user.js"), 'user_pref("marionette.port", 0);\n');
	const firefox = spawn(findBrowser("FIREFOX", "firefox-esr", "firefox"), flags, {
		stdio: "ignore",
		env: { ...process.env, HOME: folder },
	});
	const ended = once(firefox, "exit");
	const port = await until(() => {
		if (firefox.exitCode !== null) throw new Error("Firefox ended as it started");
		return existsSync(portFile) && Number(readFileSync(portFile, "utf8"));
	});
	const socket = connect(port, "127.0.0.1");
	const messages = messagesOf(socket);

	async function send(command, parameters = {}) {
		const text = JSON.stringify([0, 1, `WebDriver:${command}`, parameters]);
		socket.write(`${Buffer.byteLength(text)}:${text}`);
		const [, , error, result] = (await messages.next()).value;
		if (error) throw new Error(`${command}: ${error.message}`);
		return result?.value;
	}

	await messages.next(); // Its greeting.
	await send("NewSession");
	return {
		send,
		quit() {
			socket.destroy();
			firefox.kill();
			return ended;
		},
	};
}
