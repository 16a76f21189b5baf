// How each reader's time and memory change with ten times the input:
//
//	node tests/bench/scaling.mjs FOLDER
//
// The folder is that of the main benchmark.

import { basename } from "node:path";
import { filesEnding } from "./inputs.mjs";
import { inTurn } from "./measure.mjs";

const COMMANDS = {
	perf: "collapse-perf",
	dtrace: "collapse-generic",
	stap: "collapse-stap",
	bpftrace: "collapse-bpftrace",
	folded: "flamegraph",
};

const ratio = (a, b) => `${(a / b).toFixed(2)}×`;

function growth(feed, command, input) {
	const [once, tenTimes] = inTurn([`${feed(1)} ${command}`, `${feed(10)} ${command}`], { input });

	return ["seconds", "megabytes"].map((key) => ratio(tenTimes[key], once[key])).join(" | ");
}

const repeated = (times) => `for _ in $(seq ${times}); do cat "$IN"; done |`;
const distinct = (times) => `seq ${times * 200_000} | sed 's/.*/main;f& 1/' |`;

console.log("| work | time at 10× | memory at 10× |\n|---|---|---|");
for (const [suffix, command] of Object.entries(COMMANDS))
	for (const input of filesEnding(process.argv[2], `.${suffix}`)) {
		if (/^(before|after)\./.test(basename(input))) continue;
		console.log(`| ${command} ${basename(input)} | ${growth(repeated, command, input)} |`);
	}
console.log(`| collapse-generic, all names distinct | ${growth(distinct, COMMANDS.dtrace, "")} |`);
