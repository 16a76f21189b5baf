// Prepares the benchmark's inputs. What is derived or generated is kept in the work folder.

import { closeSync, createReadStream, existsSync, openSync, readdirSync } from "node:fs";
import { renameSync, writeSync } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { FORMATS, perfFrame, perfHeader } from "../support/captures.mjs";
import { seeded } from "../support/random.mjs";
import { stdoutOf } from "../support/shell.mjs";

export const filesEnding = (folder, suffix) =>
	readdirSync(folder)
		.filter((name) => name.endsWith(suffix))
		.map((name) => join(folder, name));

/** Makes a file once, from what a command prints for the input "$IN". */
export function derive(path, command, input = "") {
	if (!existsSync(path))
		stdoutOf(`{ ${command}; } >"$OUT.part" && mv "$OUT.part" "$OUT"`, {
			env: { IN: input, OUT: path },
		});
	return path;
}

/** Makes a file once, from pieces of text. */
export async function generate(path, pieces) {
	if (existsSync(path)) return path;

	const file = openSync(`${path}.part`, "w");

	for await (const piece of pieces) writeSync(file, piece);
	closeSync(file);
	renameSync(`${path}.part`, path);
	return path;
}

/** JIT code that keeps moving: no frame line comes twice, though the symbols do. */
function* movingCode() {
	const random = seeded(1);
	let address = 0x7f0000000000;

	for (let index = 0; index < 100_000; index++) {
		let text = perfHeader("node", 1000, index);
		const path = [random(4)];

		while (path.length < 30) path.push((path.at(-1) * 31 + random(path.length < 24 ? 1 : 4)) % 5000);
		for (const method of path.reverse()) {
			const name = `JS:*method${method} /srv/app/lib/module${method % 97}.js:${method}:7`;

			address += 1 + random(4096);
			text += perfFrame(name, address.toString(16), random(1 << 20).toString(16), "/tmp/perf-1.map");
		}
		yield `${text}\n`;
	}
}

/** Two million samples of one to three frames, where the header lines are most of the work. */
function* shallowStacks() {
	const random = seeded(2);

	for (let batch = 0; batch < 2000; batch++) {
		let text = "";

		for (let i = 0; i < 1000; i++) {
			text += perfHeader(`worker-${random(8)}`, 900_000 + random(200_000), batch * 1000 + i);
			for (let depth = random(3), callee = random(300); depth >= 0; depth--, callee >>= 3)
				text += perfFrame(`step_${depth}_${callee}`, (0x401000 + callee * 64).toString(16));
			text += "\n";
		}
		yield text;
	}
}

export const generatedCaptures = async (work) => [
	await generate(join(work, "moving-code.perf"), movingCode()),
	await generate(join(work, "shallow.perf"), shallowStacks()),
];

async function* restated(folded, format) {
	yield FORMATS[format].banner;
	for await (const line of createInterface({ input: createReadStream(folded) })) {
		const blank = line.lastIndexOf(" ");

		yield FORMATS[format].sample({
			frames: line.slice(0, blank).split(";"),
			weight: line.slice(blank + 1),
		});
	}
}

/** Records perf.data files of our own workloads, once. */
export function recordings(work) {
	stdoutOf('tests/bench/record-inputs "$WORK"', { env: { WORK: work } });
	return filesEnding(work, ".data");
}

/** Fills `folder` with every kind of input, from a recording with frame pointers. */
export async function restateRecording(recording, folder) {
	const stem = join(folder, basename(recording, ".data"));
	const text = derive(`${stem}.perf`, 'perf script -i "$IN"', recording);
	const folded = derive(`${stem}.folded`, 'collapse-perf --samples "$IN"', text);

	for (const format of ["bpftrace", "stap", "dtrace"])
		await generate(`${stem}.${format}`, restated(folded, format));
	for (const [side, parity] of Object.entries({ before: 1, after: 0 }))
		derive(
			join(folder, `${side}.folded`),
			`awk -v RS= -v ORS='\\n\\n' 'NR % 2 == ${parity}' "$IN" | collapse-perf --samples`,
			text,
		);
}
