// What Go writes is read as pprof reads it, and what we write, pprof reads as we do.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { bash, folderWith, stdoutOf } from "../support/shell.mjs";
import { folded, summed, weightOf } from "./folded.mjs";
import { pprofFile } from "./pprof-file.mjs";

const skip = bash("go tool -n pprof").status !== 0 && "Go is not installed";
const pprof = (options, cwd) => stdoutOf(`go tool pprof ${options}`, { cwd });

function traces(options, cwd) {
	const blocks = pprof(`-symbolize=none -traces ${options}`, cwd).split(/^-+\+-+\n/m).slice(1, -1);

	return summed(
		blocks.map((block) => {
			const lines = block.trimEnd().split("\n").filter((line) => !/^ *\w+: {2}/.test(line));
			const frames = lines.map((line, i) => line.replace(i ? /^ +/ : /^ *\S+ +/, "").replace(/ \(inline\)$/, ""));

			return [frames.reverse().join(";"), parseInt(lines[0])];
		}),
	);
}

/** Each function's own and whole value, as text. */
function top(options, cwd) {
	const rows = pprof(`-top -nodefraction=0 ${options}`, cwd).matchAll(/^ *(\S+) +\S+% +\S+% +(\S+) +\S+% +(.*)$/gm);

	return Object.fromEntries([...rows].map(([, flat, cumulative, name]) => [name, `${flat} ${cumulative}`]));
}

/** What `pprof -raw` shows, with each sample's locations and their mappings in place of their ids. */
function raw(file, cwd) {
	const [, head, samples, locations, mappings] = pprof(`-symbolize=none -raw ${file}`, cwd).match(
		/^(.*?Samples:\n.*?\n)(.*)^Locations\n(.*)^Mappings\n(.*)/ms,
	);
	const byId = (text) => new Map([...text.matchAll(/^ *(\d+): (.*(?:\n {8,}.*)*)/gm)].map(([, id, entry]) => [id, entry]));
	const [locationOf, mappingOf] = [byId(locations), byId(mappings)];
	const spelled = (id) => locationOf.get(id).replace(/M=(\d+)/, (_, mapping) => mappingOf.get(mapping));
	const sums = new Map();

	for (const [, values, ids, labels] of samples.matchAll(/^([-\d ]+): ([\d ]*)\n((?: {16}\S.*\n)*)/gm)) {
		const key = `${ids.trim().split(" ").filter(Boolean).map(spelled).join("\n")}\n${labels}`;

		sums.set(key, values.trim().split(/ +/).map((value, i) => Number(value) + (sums.get(key)?.[i] ?? 0)));
	}
	return { head, sums };
}

test("Go's profiles", { skip }, async (t) => {
	const cwd = folderWith(t);

	stdoutOf('go run "$SOURCE"', { cwd, env: { SOURCE: resolve("tests/formats/workloads/profiled.go") } });

	await t.test("every sample type has the stacks of pprof -traces", () => {
		for (const [file, metric, unit] of [
			["cpu", "cpu", "ns"],
			["cpu", "samples", "minimum"],
			["heap", "inuse_space", "B"],
			["heap", "alloc_objects", "minimum"],
		])
			assert.deepEqual(
				folded(`--metric ${metric} ${file}.pb.gz`, cwd),
				traces(`-sample_index=${metric} -unit=${unit} ${file}.pb.gz`, cwd),
			);
	});
	await t.test("they show what the program did", () => {
		const cpu = folded("--by-thread cpu.pb.gz", cwd);
		const share = weightOf(cpu, /^first;.*main\.heavy;main\.spin/) / weightOf(cpu, /main\.spin/);

		assert.ok(share > 0.55 && share < 0.9, `heavy has ${share}`);
		assert.ok(weightOf(cpu, /main\.spin;main\.mix/) > 0);
		assert.equal(weightOf(folded("heap.pb.gz", cwd), /main\.(keep|waste)$/) >> 20, 64);
		assert.equal(weightOf(folded("--metric alloc_space heap.pb.gz", cwd), /main\.waste$/) >> 20, 32);
	});
	await t.test("written again, they lose nothing that pprof -raw shows, and pprof takes the difference", () => {
		for (const file of ["cpu.pb.gz", "heap.pb.gz"]) {
			stdoutOf(`flamegraph ${file} -o ours.pb.gz`, { cwd });
			assert.ok(raw(file, cwd).sums.size > 1);
			assert.deepEqual(raw("ours.pb.gz", cwd), raw(file, cwd));
			assert.deepEqual(top(`-symbolize=none -diff_base ours.pb.gz ${file}`, cwd), {});
		}
	});
});

test("a copy keeps negative values, bare addresses, nameless functions and labels", { skip }, (t) => {
	const samples = [
		{ stack: ["main", { lines: ["f", { name: "g;h", symbol: "_g", file: "g.c", line: 3 }], address: 7 }], values: [-2, 9] },
		{ stack: ["main", { module: "/lib/c.so", address: 0x40 }], values: [1, 0], labels: { size: 64, "thread name": "io" } },
		{ stack: ["main", { lines: [""], module: "/lib/c.so", address: 0x50 }], values: [0, 5] },
	];
	const cwd = folderWith(t, { "a.pb": pprofFile(samples, { types: ["z/count", "a/kilobytes"], preferred: "z" }) });

	stdoutOf("flamegraph a.pb -o ours.pb", { cwd });
	assert.equal(raw("a.pb", cwd).sums.size, 3);
	assert.deepEqual(raw("ours.pb", cwd), raw("a.pb", cwd));
});

test("pprof -top shows our numbers, and leaves our names alone", { skip }, (t) => {
	const cwd = folderWith(t, { "a.folded": "main;std::map<int>::at(int) 7\nmain;f;f;read_[k] 20\nmain 100\n" });

	stdoutOf("flamegraph a.folded -o a.pb.gz; flamegraph --countname us a.folded -o us.pb", { cwd });
	assert.deepEqual(top("a.pb.gz", cwd), { main: "100 127", f: "0 20", "read_[k]": "20 20", "std::map<int>::at(int)": "7 7" });
	assert.equal(top("us.pb", cwd).main, "100us 127us");
	assert.equal(bash("go tool pprof -top a.pb.gz", { cwd }).stderr, "");
});

test("a difference passes between us and pprof -diff_base", { skip }, (t) => {
	const cwd = folderWith(t, { before: "a;b 10\na;c 5\n", after: "a;b 4\na;d 9\n" });
	const difference = stdoutOf("difffolded before after | tee both", { cwd });

	stdoutOf("for name in before after both; do flamegraph $name -o $name.pb.gz; done", { cwd });
	pprof("-proto -output theirs.pb.gz -diff_base before.pb.gz after.pb.gz", cwd);
	assert.equal(stdoutOf("flamegraph --format folded theirs.pb.gz", { cwd }), difference);
	assert.deepEqual(top("both.pb.gz", cwd), top("theirs.pb.gz", cwd));
});

test("frames are dropped where pprof drops them", { skip }, (t) => {
	const stacks = [["main", "malloc", "sbrk"], ["malloc", "main", "tc_new(int)"], ["main", "tc_keep", "mallocs"], ["main", { lines: ["f", "malloc"] }]];
	const cwd = folderWith(t, { "a.pb": pprofFile(stacks.map((stack) => ({ stack })), { drop: "malloc|tc_.*", keep: "tc_keep" }) });

	assert.deepEqual(folded("a.pb", cwd), traces("a.pb", cwd));
	assert.equal(folded("a.pb", cwd).get("main"), 1);
});
