// The benchmark's rows for a day of `record --every 1m` on one busy core. Some seconds of a compiler,
// sampled at 60 times the rate, are stretched to minutes and repeated.

import fs from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { field, varint } from "../formats/pprof-file.mjs";
import { stdoutOf } from "../support/shell.mjs";

const [SAMPLE, START, DURATION] = [2, 9, 10];
const MINUTE = 60_000_000_000n;
const TIME_BYTES = 9;

function takeVarint(bytes, at) {
	for (let value = 0n, shift = 0n; ; shift += 7n) {
		value |= BigInt(bytes[at] & 0x7f) << shift;
		if (bytes[at++] < 0x80) return [value, at];
	}
}

/** Gives a function that writes the second as a minute from any start. A sample ends in its time. */
function stretchable(path) {
	const bytes = gunzipSync(fs.readFileSync(path));
	const [kept, times] = [[], []];
	let [first, size] = [0n, 0];

	for (let at = 0; at < bytes.length; ) {
		const [value, after] = takeVarint(bytes, at + 1);
		const [number, end] = [bytes[at] >> 3, bytes[at] & 2 ? after + Number(value) : after];

		if (number === START) first = value;
		if (number !== START && number !== DURATION) size += kept[kept.push(bytes.subarray(at, end)) - 1].length;
		if (number === SAMPLE) times.push([size - TIME_BYTES, takeVarint(bytes, end - TIME_BYTES)[0] - first]);
		at = end;
	}

	const body = Buffer.concat(kept);

	return (start) => {
		for (const [at, time] of times) varint(start + 60n * time).copy(body, at);
		return gzipSync(Buffer.concat([body, field(START, start), field(DURATION, MINUTE)]), { level: 1 });
	};
}

function day(work) {
	const [folder, seconds] = [join(work, "day"), join(work, "day.seconds")];

	if (fs.existsSync(folder)) return folder;
	stdoutOf(`record --every 1s -F ${19 * 60} -d 9 -o "$OUT" \\
		sh -c 'while :; do CCACHE_DISABLE=1 g++ -O2 -g -S -o /dev/null tests/bench/algebra.cpp; done'`, { env: { OUT: seconds } });

	const names = fs.readdirSync(seconds).filter((name) => name.endsWith("-1000ms.pb.gz"));
	const minutes = names.map((name) => stretchable(join(seconds, name)));

	for (let i = 0; i < 1440; i++) {
		const start = new Date(Date.UTC(2026, 0, 1, 0, i));
		const name = `${start.toISOString().replace(/[-:]/g, "")}-60000ms.pb.gz`;

		fs.writeFileSync(join(seconds, name), minutes[i % minutes.length](BigInt(+start) * 1_000_000n));
	}
	for (const name of fs.readdirSync(seconds)) if (!name.startsWith("20260101")) fs.rmSync(join(seconds, name));
	fs.renameSync(seconds, folder);
	return folder;
}

export const DAY_ROWS = [
	{
		name: "flamegraph, a folder of 1,440 pprof files",
		prepare: day,
		runsOnce: true, // The peer takes minutes.
		ours: 'flamegraph "$IN"',
		peers: { "pprof -proto": 'go tool pprof -symbolize=none -proto "$IN"/*' },
	},
];
