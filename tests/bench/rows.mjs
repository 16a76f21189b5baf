// The benchmark's rows: for each piece of work, the command of ours and of each peer.
// Commands see their input as "$IN", and the peers' folders as $INFERNO_DIR and $FLAMEGRAPH_DIR.
// A former release runs `ours`.

import { basename, dirname, join } from "node:path";
import { derive, filesEnding, generatedCaptures, recordings } from "./inputs.mjs";

const inferno = (tool) => `"$INFERNO_DIR/inferno-${tool}"`;
const perl = (script) => `perl "$FLAMEGRAPH_DIR/${script}.pl"`;

/** By the suffix of the input. */
const TOOLS = {
	perf: {
		ours: "collapse-perf",
		inferno: inferno("collapse-perf"),
		perl: perl("stackcollapse-perf"),
	},
	dtrace: {
		ours: "collapse-generic",
		inferno: inferno("collapse-dtrace"),
		perl: perl("stackcollapse"),
	},
	stap: { ours: "collapse-stap", perl: perl("stackcollapse-stap") },
	bpftrace: { ours: "collapse-bpftrace", perl: perl("stackcollapse-bpftrace") },
	folded: { ours: "flamegraph", inferno: inferno("flamegraph"), perl: perl("flamegraph") },
};
const DIFF = { ours: "difffolded", inferno: inferno("diff-folded"), perl: perl("difffolded") };

const withoutPerl = (tools) => ({ ...tools, perl: undefined });

function row(tools, input, { options = "", operands = '"$IN"', label = basename(input) } = {}) {
	const line = (tool) => tool && `${tool} ${options} ${operands}`;

	return {
		name: [tools.ours, options, label].filter(Boolean).join(" "),
		input,
		ours: line(tools.ours),
		inferno: line(tools.inferno),
		perl: line(tools.perl),
		floor: `wc -l ${operands}`,
	};
}

const withSingle = (each) => ({ ...each, single: `${each.ours} --threads 1` });

const oneThread = (input) => ({
	...row(withoutPerl(TOOLS.perf), input, { options: "--threads 1" }),
	inferno: `${TOOLS.perf.inferno} --nthreads 1 "$IN"`,
});

const diff = (before, after) =>
	row(DIFF, before, {
		operands: `"$IN" "\${IN%/*}/${basename(after)}"`,
		label: `${basename(before)} ${basename(after)}`,
	});

const drawn = (source, who) => `${source} | ${TOOLS.perf[who]} | ${TOOLS.folded[who]}`;

function pipelines(text, work) {
	const packed = derive(join(work, `${basename(text)}.gz`), 'gzip -c "$IN"', text);

	return [
		{
			name: `flamegraph ${basename(text)}`,
			input: text,
			ours: 'flamegraph "$IN"',
			inferno: `${TOOLS.perf.inferno} "$IN" | ${TOOLS.folded.inferno}`,
			floor: 'wc -l "$IN"',
		},
		pageRow(text),
		{
			name: `cat ${basename(text)} into flamegraph`,
			input: text,
			ours: 'cat "$IN" | flamegraph',
			inferno: drawn('cat "$IN"', "inferno"),
			floor: 'cat "$IN" | wc -l',
		},
		{
			name: `flamegraph ${basename(packed)} (the floor is gzip -dc)`,
			input: packed,
			ours: 'flamegraph "$IN"',
			inferno: drawn('gzip -dc "$IN"', "inferno"),
			floor: 'gzip -dc "$IN"',
		},
	];
}

/** Whole records from the start of a file, up to the first that ends past 5 KB. */
const FIRST_5_KB = `LC_ALL=C awk '{ print; size += length + 1 }
	size > 5000 && (FILENAME ~ /perf$/ ? !NF : $NF ~ /^[0-9]+$/) { exit }' "$IN"`;

function smallRows(first, work) {
	const small = (kind) => derive(join(work, `5KB.${kind}`), FIRST_5_KB, first(kind));
	const rows = ["perf", "dtrace", "folded"].filter(first).map((kind) => row(TOOLS[kind], small(kind)));

	if (first("folded")) rows.push(diff(small("folded"), small("folded")));
	return rows.map((each) => ({ ...each, repeats: 100 }));
}

export async function textRows(folder, work) {
	const isSide = (path) => /^(before|after)\./.test(basename(path));
	// Of several, the last by name is the one that the single rows use.
	const all = (kind) => filesEnding(folder, `.${kind}`).filter((path) => !isSide(path)).reverse();
	const first = (kind) => all(kind)[0];
	const shuffled = (path) =>
		derive(join(work, `shuffled-${basename(path)}`), 'shuf --random-source="$IN" "$IN"', path);
	const draw = withoutPerl(TOOLS.folded);

	return [
		...Object.keys(TOOLS).flatMap((kind) => all(kind).map((path) => withSingle(row(TOOLS[kind], path)))),
		...all("perf").map(oneThread),
		...(await generatedCaptures(work)).map((path) => row(withoutPerl(TOOLS.perf), path)),
		...all("folded").map((path) => row(draw, shuffled(path))),
		...all("folded").map((path) => row(draw, path, { options: "--reverse" })),
		...filesEnding(folder, "before.folded").map((path) =>
			diff(path, join(dirname(path), "after.folded")),
		),
		...(first("perf") ? pipelines(first("perf"), work) : []),
		...smallRows(first, work),
	];
}

export const recordingRow = (recording) => ({
	name: `flamegraph ${basename(recording)}`,
	input: recording,
	ours: 'flamegraph "$IN"',
	single: 'flamegraph --threads 1 "$IN"',
	// By a name without .gz it is spared compressing.
	samply: 'samply import --save-only --output /dev/null "$IN"',
	inferno: drawn('perf script --no-inline -i "$IN"', "inferno"),
	floor: 'wc -l "$IN"',
});

export const pageRow = (input) => ({
	name: `flamegraph --html ${basename(input)}`,
	input,
	ours: 'flamegraph --html "$IN"',
	single: 'flamegraph --html --threads 1 "$IN"',
	floor: 'wc -l "$IN"',
});

/** In a build, the allocator is the heaviest function that has debug information (libc6-dbg). */
export const ANNOTATE_ROW = {
	name: "flamegraph --annotate _int_malloc --asm build.data",
	prepare: (work) => recordings(work).find((path) => basename(path) === "build.data"),
	ours: `flamegraph --annotate '^_int_malloc$' --asm "$IN"`,
	peers: { "perf annotate --stdio": 'perf annotate --stdio --symbol _int_malloc -i "$IN"' },
};
