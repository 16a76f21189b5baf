// Programs without a symbol table get their names from what is left, or from a debuginfod server.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { builtWithout } from "../support/shell.mjs";
import { CLOCK, WORKLOADS, cannotRecord, compile, direct, folder, lacks, output, record, run, shell } from "./support.mjs";

const CHAINS = [...CLOCK, "-g", "-N"];
const DWARF = [...CLOCK, "--call-graph", "dwarf,1024", "-N"];
const skip = cannotRecord(...CHAINS);

function buildGo(target, ...flags) {
	output("go", ["build", "-o", target, ...flags, join(WORKLOADS, "cart.go")], {
		env: { GOCACHE: process.env.GOCACHE ?? join(folder, "go-cache"), GOTOOLCHAIN: "local", GOPROXY: "off" },
	});
}

test("stripped Go has its names, inlined calls and lines", { skip: skip || lacks("go") }, () => {
	buildGo("cart", "-ldflags=-s -w");

	const file = record("cart.data", CHAINS, ["./cart"]);
	const folded = direct(file);

	assert.match(folded, /;runtime\.main;main\.main;main\.checkout;main\.weigh;main\.\(\*Cart\)\.add;main\.mix /);
	assert.doesNotMatch(folded, /\[cart\]|main\.main;main\.weigh/);
	assert.match(direct(file, ["--inline", "--context"]), /;main\.checkout:cart\.go:26;main\.weigh:cart\.go:21;main\.\(\*Cart\)\.add:cart\.go:8;main\.mix:cart\.go:6 /);
});

test("DWARF finds the caller of a stripped Go function that makes no frame", { skip: skip || lacks("go") || cannotRecord(...DWARF) }, () => {
	buildGo("leafy", "-ldflags=-s -w");
	assert.match(direct(record("leafy.data", DWARF, ["./leafy"])), /^leafy;runtime\.goexit;runtime\.main;main\.main;main\.\(\*Cart\)\.Total/m);
});

test("Go's table is found after the system's linker too", { skip: skip || lacks("go") }, () => {
	buildGo("linked", "-ldflags=-s -w -linkmode=external");
	assert.match(direct(record("linked.data", CHAINS, ["./linked"])), /;main\.checkout;main\.weigh;main\.\(\*Cart\)\.add/);
});

/** Leaves NAME stripped, with NAME.debug in served/, and returns a recording of it. */
function recordStripped(name) {
	compile("busy.c", name, "-Wl,--build-id=uuid");
	shell(`mkdir -p served; objcopy --only-keep-debug ${name} served/${name}.debug; strip ${name}`);
	return record(`${name}.data`, CHAINS, [`./${name}`, "deep"]);
}

const NAMED = /;main;deep;(descend;){19}/;

test("the symbols in .gnu_debugdata are read", { skip: skip || builtWithout("LZMA") || lacks("xz") }, () => {
	const file = recordStripped("mini");
	const embed = (filter) => shell(`xz < mini.symbols | ${filter} > mini.xz; objcopy -R .gnu_debugdata --add-section .gnu_debugdata=mini.xz mini`);

	assert.match(run("collapse-perf", [file]).stderr, /mini' is stripped, which leaves \d+% of the frames.*use a build/);
	shell("objcopy --strip-debug served/mini.debug mini.symbols");
	embed("cat");
	assert.match(direct(file), NAMED);
	embed("head -c -40");
	assert.match(direct(file), /;\[mini\] /);
});

test("a packaged program's debug package is named", { skip: skip || lacks("dpkg-query") }, (t) => {
	if (run("sh", ["-c", "dpkg-query -W dash && ! dpkg-query -W dash-dbgsym"]).status !== 0) return t.skip("no stripped dash");

	const file = record("dash.data", CHAINS, ["/bin/dash", "-c", "i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done"]);

	assert.match(run("collapse-perf", [file]).stderr, /dash' is stripped.*install the debug package dash-dbgsym, or set DEBUGINFOD_URLS/);
});

const noClient = skip || builtWithout("DEBUGINFOD");

// The server cannot be told where to listen, so it gets a network that has only loopback.
const ISOLATED = ["--net", "--map-root-user", "bash", "-ec"];
const noServer = noClient || lacks("debuginfod") || (run("unshare", [...ISOLATED, "ip link set lo up"]).status !== 0 && "no network namespaces here");

test("a debuginfod server gives the names, and the program if it is gone", { skip: noServer }, () => {
	const file = recordStripped("fetched");

	assert.doesNotMatch(direct(file), NAMED);
	output("unshare", [
		...ISOLATED,
		`ip link set lo up
		mv fetched served/
		debuginfod -d :memory: -c 1 -F served &>/dev/null &
		trap "kill -KILL $!" EXIT
		fold() { DEBUGINFOD_URLS=http://127.0.0.1:8002 no_proxy='*' DEBUGINFOD_CACHE_PATH=$(mktemp -dp .) collapse-perf ${file} 2>&1; }
		# It answers before it has read its folder.
		until fold > gone.folded; grep -q descend gone.folded || ((SECONDS > 90)); do sleep 0.2; done
		cp served/fetched .
		fold > here.folded`,
	]);
	for (const folded of [shell("cat gone.folded"), shell("cat here.folded")]) {
		assert.match(folded, NAMED);
		assert.doesNotMatch(folded, /stripped|DEBUGINFOD/);
	}
});

/** Gives the URL of a server on loopback that lasts as long as the test. */
async function serve(t, answer) {
	const server = createServer(answer).listen(0, "127.0.0.1");

	await once(server, "listening");
	t.after(() => server.close().closeAllConnections());
	return `http://127.0.0.1:${server.address().port}`;
}

/** Never through a proxy. The library's own limits take minutes, and so end in a failure here. */
function foldFrom(url, file, env) {
	const settings = { ...process.env, ...env, DEBUGINFOD_URLS: url, no_proxy: "*" };

	return promisify(execFile)("collapse-perf", [file], { cwd: folder, env: settings, timeout: 80_000 });
}

test("a broken or silent server is given up and asked again next time, and a slow one awaited", { skip: noClient }, async (t) => {
	const file = recordStripped("unserved");
	const debugFile = readFileSync(join(folder, "served", "unserved.debug"));
	const settings = () => ({ DEBUGINFOD_CACHE_PATH: mkdtempSync(join(folder, "cache-")) });
	const prompt = await serve(t, (request, response) => response.end(debugFile));

	async function givesUp(url, cause) {
		const env = settings();
		const { stdout, stderr } = await foldFrom(url, file, env);

		assert.doesNotMatch(stdout, NAMED);
		assert.match(stderr, new RegExp(`no debug information could be fetched.*${cause}`));
		assert.match((await foldFrom(prompt, file, env)).stdout, NAMED, "the failure was remembered");
	}

	// In pieces of no stated size, which at the first request never end.
	let requests = 0;
	const slow = await serve(t, (request, response) => {
		const pieces = requests++ ? 2 : Infinity;
		let sent = 0;
		const timer = setInterval(() => {
			if (sent < pieces) response.write(debugFile.subarray(sent, ++sent));
			else response.end(debugFile.subarray(sent));
		}, 250);

		response.on("close", () => clearInterval(timer));
	});

	await Promise.all([
		givesUp(await serve(t, (request) => request.socket.resetAndDestroy()), "Connection reset"),
		givesUp(await serve(t, () => {}), "no answer in time"),
		givesUp(await serve(t, (request, response) => response.write("x")), "no answer in time"),
		foldFrom(slow, file, settings()).then(({ stdout }) => assert.match(stdout, NAMED)),
	]);
});
