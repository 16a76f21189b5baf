// States the same samples in each tracer's format. A sample is { frames, weight }, root first.

const leafFirst = (frames, line) => frames.map(line).reverse().join("");
const address = (depth) => (0x401000 + depth * 64).toString(16);

export function perfHeader(comm, weight, index) {
	const time = (100 + index / 1000).toFixed(6).padStart(12);

	return `${comm}  4021 ${time}: ${String(weight).padStart(10)} cpu-clock: \n`;
}

export function perfFrame(name, hex, offset = "c", module = "/opt/app") {
	return `\t${hex.padStart(16)} ${name}+0x${offset} (${module})\n`;
}

/** Each gives the command that folds the format, its banner, and the text of one sample. */
export const FORMATS = {
	perf: {
		command: "collapse-perf",
		banner: "# ========\n# captured on    : Thu Jan  1 00:00:00 2026\n# ========\n#\n",
		sample: ({ frames: [comm, ...frames], weight }, index) =>
			perfHeader(comm, weight, index) +
			leafFirst(frames, (name, depth) => perfFrame(name, address(depth))) +
			"\n",
	},
	bpftrace: {
		command: "collapse-bpftrace",
		banner: "Attaching 1 probe...\n\n\n",
		sample: ({ frames, weight }) =>
			`@[\n${leafFirst(frames, (name) => `    ${name}\n`)}]: ${weight}\n`,
	},
	stap: {
		command: "collapse-stap",
		banner: "",
		sample: ({ frames, weight }) =>
			leafFirst(frames, (name, depth) => ` 0x${address(depth)} : ${name}+0xc/0x40 [app]\n`) +
			`\t${weight}\n`,
	},
	dtrace: {
		command: "collapse-generic",
		banner: "CPU     ID                    FUNCTION:NAME\n  0  64091                        :tick-60s\n\n",
		sample: ({ frames, weight }) =>
			`\n${leafFirst(frames, (name) => `${" ".repeat(14)}${name}+0x1c\n`)}` +
			`${String(weight).padStart(17)}\n`,
	},
	folded: {
		command: "collapse-generic",
		banner: "",
		sample: ({ frames, weight }) => `${frames.join(";")} ${weight}\n`,
	},
};

const lines = (frames, before, after) => leafFirst(frames, (name) => `${before}${name}${after}\n`);

/** The other shapes that the same commands read, with the root as a key or a label. */
export const DIALECTS = {
	"bpftrace with two stacks": {
		command: "collapse-bpftrace --strip-offsets",
		banner: FORMATS.bpftrace.banner,
		sample: ({ frames: [comm, ...frames], weight }) =>
			`@cpu[, \n${lines(frames, "    ", "+12")}, ${comm}]: ${weight}\n`,
	},
	"bpftrace histograms in perf mode": {
		command: "collapse-bpftrace --strip-offsets",
		banner: "",
		sample: ({ frames: [comm, ...frames], weight }) =>
			`@[${comm}, \n${lines(frames, "\t55f8c16de1a5 ", "+12 (/opt/app)")}]: \n` +
			`[0]       ${BigInt(weight) - 1n} |@@@@|\n[4, 8)    1 |@   |\n\n`,
	},
	"bpftrace JSON": {
		command: "collapse-bpftrace --strip-offsets",
		banner: '{"type": "attached_probes", "data": {"probes": 1}}\n\n\n{"type": "map", "data": {"@": {',
		sample: ({ frames: [comm, ...frames], weight }, index) =>
			`${index ? ", " : ""}${JSON.stringify(`\n${lines(frames, "    ", "+12")},${comm}`)}: ${weight}`,
		ending: "}}}\n",
	},
	"bpftrace with a record": {
		command: "collapse-bpftrace --strip-offsets",
		banner: "",
		sample: ({ frames: [comm, ...frames], weight }) =>
			`@[{ .name = ${comm}, .stack = \n${lines(frames, "        ", "+12")} }]: ${weight}\n`,
	},
	"stap's own dump": {
		command: "collapse-stap",
		banner: "",
		sample: ({ frames: [comm, ...frames], weight }) =>
			`hits["${comm}","${lines(frames, "", "+0xc [app]").trimEnd()}"]=0x${weight.toString(16)}\n`,
	},
	"stap with labels": {
		command: "collapse-stap",
		banner: "",
		sample: ({ frames: [comm, ...frames], weight }) =>
			`${lines(frames, " 0x4011a5 : ", "+0xc/0x40 [/opt/app]")}${comm} (812)\n\t${weight}\n`,
	},
	"stap's short form": {
		command: "collapse-stap",
		banner: "",
		sample: ({ frames: [comm, ...frames], weight }) =>
			`${lines(frames, "", "+0xc [app]")}${comm}\n\n\t${weight}\n`,
	},
	"dtrace with keys": {
		command: "collapse-generic",
		banner: FORMATS.dtrace.banner,
		sample: ({ frames: [comm, ...frames], weight }) =>
			`\n${lines(frames, " ".repeat(14), "+0x1c")}  ${comm.padEnd(50)} ${String(weight).padStart(16)}\n`,
	},
	bcc: {
		command: "collapse-generic",
		banner: "Sampling at 49 Hertz of all threads for 1 secs.\n\n",
		sample: ({ frames: [comm, ...frames], weight }) =>
			`${lines(frames, "    ", "")}    -                ${comm} (812)\n        ${weight}\n\n`,
	},
	memleak: {
		command: "collapse-generic",
		banner: "[10:59:47] Top 10 stacks with outstanding allocations:\n",
		sample: ({ frames, weight }) =>
			`\t${weight} bytes in 3 allocations from stack\n` +
			lines(frames, "\t\t0x00000000004011a5\t", "+0xc [app]"),
	},
};

export const EVERY_SHAPE = { ...FORMATS, ...DIALECTS };

export function capture(shape, samples) {
	const { banner, sample, ending = "" } = EVERY_SHAPE[shape];

	return banner + samples.map(sample).join("") + ending;
}

const NAMES = ["main", "f", "f.cold", "f::g", "run<T>", "größe", "読む", "قراءة", "walk", "x_1"];

export function randomSamples(random, count, deepest = 8) {
	return Array.from({ length: count }, () => ({
		frames: [
			["app", "db"][random(2)],
			...Array.from({ length: 1 + random(deepest) }, () => NAMES[random(NAMES.length)]),
		],
		weight: 1 + random(1000),
	}));
}

/** As randomSamples(), with roots that are easily misread. collapse-perf would respell a blank. */
export function oddSamples(shape, random, count, deepest) {
	const roots = ["shop", "#io", "größe", shape === "perf" ? "7" : "worker 7"];

	return randomSamples(random, count, deepest).map(({ frames, weight }) => ({
		frames: [roots[random(roots.length)], ...frames.slice(1)],
		weight,
	}));
}

/** What any collapser must print for these samples. */
export function folded(samples) {
	const sums = new Map();

	for (const { frames, weight } of samples) {
		const stack = frames.join(";");

		sums.set(stack, (sums.get(stack) ?? 0n) + BigInt(weight));
	}
	return [...sums]
		.map(([stack, sum]) => ({ bytes: Buffer.from(stack), line: `${stack} ${sum}\n` }))
		.sort((a, b) => Buffer.compare(a.bytes, b.bytes))
		.map(({ line }) => line)
		.join("");
}
