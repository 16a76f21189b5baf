// Programs without a symbol table get their names from what is left, or from a debuginfod server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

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

/** A server on loopback that takes connections and says nothing. */
async function listen() {
	const server = createServer((socket) => socket.on("error", () => {}).resume()).listen(0, "127.0.0.1");

	await once(server, "listening");
	return server;
}

async function freePort() {
	const server = await listen();
	const { port } = server.address();

	await once(server.close(), "close");
	return port;
}

let caches = 0;

/** With an empty cache, and never through a proxy. */
const foldFrom = (port, file) =>
	run("collapse-perf", [file], {
		env: { DEBUGINFOD_URLS: `http://127.0.0.1:${port}`, DEBUGINFOD_CACHE_PATH: join(folder, `cache${caches++}`), no_proxy: "*" },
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

test("a server that is missing or silent gets a message, and the graph is still made", { skip: noClient }, async (t) => {
	const file = recordStripped("unserved");
	const silent = await listen();

	t.after(() => silent.close());
	for (const [port, cause] of [[await freePort(), /Connection refused/], [silent.address().port, /no answer in time/]]) {
		const { status, stdout, stderr } = foldFrom(port, file);

		assert.deepEqual([status, stdout], [0, direct(file)]);
		assert.match(stderr, /no debug information could be fetched/);
		assert.match(stderr, cause);
	}
});
