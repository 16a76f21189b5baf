// Writes a few small files for a fuzz target to start from: binary-seeds.mjs pprof|jfr FOLDER

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Chunk } from "./jfr-file.mjs";
import { pprofFile } from "./pprof-file.mjs";

function pprofSeeds() {
	const samples = [
		{ stack: ["main", { lines: ["a", { symbol: "_Z1bv", file: "b.c", line: 3 }], module: "/m" }], values: [1, 20] },
		{ stack: ["main", { address: 64 }, "new"], values: [-2, 0], labels: { thread: "t", tid: 7, timestamp_ns: 9 } },
	];
	const types = ["objects/count/1000", "cpu/seconds"];

	return [
		pprofFile(samples, { types, preferred: "objects", drop: "new|a", keep: "a" }),
		pprofFile(samples, { types, packed: false, id: (index) => 1000 - index }),
		pprofFile([{ stack: ["a"], values: [-1], labels: { "pprof::base": "true" } }, { stack: ["a", ""] }]),
	];
}

function jfrSeeds() {
	const chunk = new Chunk();
	const stack = chunk.stack(["a/B$$Lambda$1+0x12/3 run", "libc read ()L; Kernel"], true);
	const thread = chunk.constant("java.lang.Thread", Buffer.from([4, 2, 65, 66]), 7, Buffer.from([5, 1, 233]));

	chunk.constant("java.lang.String", "pooled");
	chunk.add("jdk.ActiveSetting", "event", Buffer.from([2, 1]));
	chunk.sample(stack, { time: 5, thread, state: chunk.constant("jdk.types.ThreadState", "STATE_DEFAULT") }).sample(stack);
	chunk.add("jdk.ThreadPark", 9, stack, chunk.class("Lock")).add("jdk.ObjectAllocationInNewTLAB", stack, 1, 2);
	return [chunk.bytes(), Buffer.concat([chunk.bytes(), chunk.bytes()])];
}

const [format, folder] = process.argv.slice(2);

for (const [i, bytes] of { pprof: pprofSeeds, jfr: jfrSeeds }[format]().entries())
	writeFileSync(join(folder, `seed-${i}`), bytes);
