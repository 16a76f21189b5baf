// The benchmark's rows for V8's profiles, and their inputs of a little over 100 MB each.

import { join } from "node:path";
import { seeded } from "../support/random.mjs";
import { generate } from "./inputs.mjs";

const FUNCTIONS = 5000;
const BATCH = 10_000;

function* listed(count, textOf) {
	for (let start = 0; start < count; start += BATCH)
		yield (start ? "," : "") + Array.from({ length: Math.min(BATCH, count - start) }, (_, i) => textOf(start + i));
}

/** Each node's children, in a tree whose depth wanders about 65, as a compiler's does. */
function randomTree(nodes, random) {
	const children = Array.from({ length: nodes }, () => []);
	const path = [0];

	for (let node = 1; node < nodes; node++) {
		while (path.length > 1 && random(130) < path.length) path.pop();
		children[path.at(-1)].push(node + 1);
		path.push(node);
	}
	return children;
}

/** Every third node has samples. */
function* cpuprofile(nodes, samples) {
	const random = seeded(3);
	const children = randomTree(nodes, random);

	function nodeText(node) {
		const lineNumber = random(FUNCTIONS);
		const script = lineNumber % 97;
		const isSampled = node % 3 === 1;

		return JSON.stringify({
			id: node + 1,
			callFrame: {
				functionName: node ? `checkExpression${lineNumber}` : "(root)",
				scriptId: `${script}`,
				url: `file:///srv/app/node_modules/compiler/lib/module${script}.js`,
				lineNumber,
				columnNumber: 24,
			},
			hitCount: Number(isSampled),
			children: children[node].length ? children[node] : undefined,
			positionTicks: isSampled ? [{ line: lineNumber + 3, ticks: 1 }] : undefined,
		});
	}

	yield '{"nodes":[';
	yield* listed(nodes, nodeText);
	yield `],"startTime":0,"endTime":${samples * 1100},"samples":[`;
	yield* listed(samples, () => 2 + 3 * random(nodes / 3 - 1));
	yield '],"timeDeltas":[';
	yield* listed(samples, () => 1000 + random(200));
	yield "]}";
}

const row = (name, nodes, samples) => ({
	name: `flamegraph ${name}`,
	prepare: (work) => generate(join(work, name), cpuprofile(nodes, samples)),
	ours: 'flamegraph "$IN"',
	peers: { "node's JSON.parse": `node -e 'JSON.parse(fs.readFileSync(process.env.IN, "utf8"))'` },
});

export const CPUPROFILE_ROWS = [
	row("many-nodes.cpuprofile", 450_000, 300_000),
	row("many-samples.cpuprofile", 21_000, 9_500_000),
];
