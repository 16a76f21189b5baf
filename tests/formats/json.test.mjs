// The JSON formats on generated input: random profiles against what they were made from, and limits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { seeded } from "../support/random.mjs";
import { bash, memoryIsNotOurs, stdoutOf } from "../support/shell.mjs";

const FOLD = "flamegraph --format folded";
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function shuffled(items, random) {
	const keyed = items.map((item) => [random(2 ** 30), item]);

	return keyed.sort(([a], [b]) => a - b).map(([, item]) => item);
}

/** JSON with the members of every object in a random order. */
const scrambled = (value, random, indent) =>
	JSON.stringify(
		value,
		(_, part) => (part?.constructor === Object ? Object.fromEntries(shuffled(Object.entries(part), random)) : part),
		indent,
	);

/** A tree of calls, each of which runs for `self` and then makes its calls. */
function randomCalls(random) {
	const calls = [];
	let now = 1000;

	function call(path) {
		const made = { id: calls.length + 2, path, start: now, self: 1 + random(50) };

		calls.push(made);
		now += made.self;
		made.children = times(path.length < 7 ? 2 + random(2) : 0, () => call([...path, random(4)]));
		made.end = now;
		return made;
	}
	call([0]);
	return calls;
}

const nameOf = (call) => `f${call.path.at(-1)}`;
const callFrame = (call) => ({ functionName: nameOf(call), url: "a.js", lineNumber: call.id });
const ROOT = { functionName: "(root)" };
const frames = times(4, (i) => ({ name: `f${i}` }));
const nested = (call) => ({ callFrame: callFrame(call), selfSize: call.self, children: call.children.map(nested) });
const speedscope = (profile) => ({ shared: { frames }, profiles: [{ name: "", unit: "none", ...profile }] });

const opensAndCloses = (call) => [
	{ type: "O", frame: call.path.at(-1), at: call.start },
	...call.children.flatMap(opensAndCloses),
	{ type: "C", frame: call.path.at(-1), at: call.end },
];

const SHAPES = {
	cpuprofile: (calls, random) => ({
		nodes: shuffled(
			[
				{ id: 1, callFrame: ROOT, children: [2] },
				...calls.map((call) => ({ id: call.id, callFrame: callFrame(call), children: call.children.map(({ id }) => id) })),
			],
			random,
		),
		startTime: 0,
		endTime: calls[0].end,
		samples: calls.map(({ id }) => id),
		timeDeltas: calls.map(({ start }, i) => start - (calls[i - 1]?.start ?? 0)),
	}),
	heapprofile: (calls) => ({ head: { callFrame: ROOT, selfSize: 0, children: [nested(calls[0])] } }),
	"X events": (calls, random) => ({
		traceEvents: shuffled(calls, random).map((call) => ({ ph: "X", name: nameOf(call), ts: call.start, dur: call.end - call.start })),
	}),
	"B and E events": (calls) =>
		opensAndCloses(calls[0]).map(({ type, frame, at }) => ({ ph: type === "O" ? "B" : "E", name: `f${frame}`, ts: at })),
	"sampled speedscope": (calls) =>
		speedscope({ type: "sampled", samples: calls.map(({ path }) => path), weights: calls.map(({ self }) => self) }),
	"evented speedscope": (calls) => speedscope({ type: "evented", events: opensAndCloses(calls[0]) }),
};

for (const [shape, describe] of Object.entries(SHAPES))
	test(`${shape}: any order of members, any layout and any cut into blocks give the same stacks`, () => {
		for (let seed = 1; seed <= 4; seed++) {
			const random = seeded(seed);
			const calls = randomCalls(random);
			const folded = calls.map(({ path, self }) => `f${path.join(";f")} ${self}\n`).join("");
			const text = scrambled(describe(calls, random), random, seed % 2 ? "\t" : "");
			const input = seed > 2 ? gzipSync(text.replaceAll("\n", "\r\n")) : text;

			assert.equal(
				stdoutOf(FOLD, { input, env: { FLAMEKIT_CHUNK_SIZE: `${1 + random(300)}` } }),
				stdoutOf(FOLD, { input: folded }),
			);
		}
	});

test("any bytes are written as valid JSON, and come back", () => {
	const random = seeded(1);
	const name = () => String.fromCharCode(...times(random(6), () => random(256))).replace(/[\0\n\r;\x1b]/g, "_"); // eslint-disable-line no-control-regex
	const input = Buffer.from(times(2000, (i) => `main;${name()};f${i} ${random(9)}\n`).join(""), "latin1");
	const written = stdoutOf("flamegraph --format speedscope", { input, encoding: "buffer" });
	const { profiles, shared } = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(written));

	assert.equal(profiles[0].samples.length, 2000);
	assert.ok(profiles[0].samples.flat().every((frame) => typeof shared.frames[frame].name === "string"));
	assert.equal(stdoutOf(FOLD, { input: written, encoding: "latin1" }), stdoutOf(FOLD, { input, encoding: "latin1" }));
});

function assertRefused(input, message, command = FOLD) {
	const { status, stdout, stderr } = bash(command, { input });

	assert.match(stderr, message);
	assert.deepEqual([status, stdout], [1, ""]);
}

const deepHeap = (depth) =>
	`{"head":${'{"functionName":"f","children":['.repeat(depth - 1)}{"functionName":"f","selfSize":8}${"]}".repeat(depth - 1)}}`;

// The parser grows its stack in small steps, and a sanitizer copies all of it for each.
test("nodes may be nested as deep as a stack, and no deeper", { skip: memoryIsNotOurs }, () => {
	assert.equal(stdoutOf(FOLD, { input: deepHeap(1e6) }), `${"f;".repeat(1e6 - 1)}f 8\n`);
	assertRefused(deepHeap(1e6 + 1), /deeper than the limit of 1,000,000 frames/);
});

test("a small tree that stands for too many frames is refused", () => {
	const nodes = times(20_000, (id) => ({ id, parent: id ? id - 1 : undefined, functionName: "f", hitCount: 1 }));
	const staggered = times(20_000, (ts) => ({ ph: "X", name: "f", ts, dur: 20_000 }));

	assertRefused(JSON.stringify({ nodes }), /more frames than the limit/);
	assertRefused(JSON.stringify(staggered), /more frames than the limit/);
});

test("gzip bombs are refused", () => {
	const bomb = (opening, filler) => Buffer.concat([gzipSync(opening), ...Array(2000).fill(gzipSync(filler.repeat(5e6 / filler.length)))]);

	assertRefused(bomb('{"traceEvents":[],"a":[', `"${"x".repeat(997)}",`), /gzip data grows past the limit/);
	assertRefused(bomb('{"traceEvents":"', "x"), /past the limit of 128 MiB/);
});
