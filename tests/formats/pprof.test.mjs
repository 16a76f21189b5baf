// The shapes that other producers give pprof files, and files that are wrong.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { bash, folderWith, stdoutOf } from "../support/shell.mjs";
import { field, pprofFields, pprofFile, varint } from "./pprof-file.mjs";

const read = (input, options = "") => bash(`flamegraph --format folded ${options}`, { input });
const stacksOf = (...stacks) => stacks.map((stack) => ({ stack }));

function assertRefused(input, cause, options) {
	const { status, stdout, stderr } = read(input, options);

	assert.match(stderr, cause);
	assert.deepEqual([status, stdout], [1, ""]);
}

test("fields come in any order, packed or not, and ids are not indexes", () => {
	const samples = stacksOf(["main", { lines: ["outer", "inlined"] }], ["main", "a;b"]);

	for (const options of [{}, { packed: false }, { id: (index) => 2n ** 64n - 1n - BigInt(index) }, { id: (index) => 5 - index }]) {
		const fields = pprofFields(samples, options);
		const isString = (bytes) => bytes[0] === 0x32;
		const others = fields.filter((bytes) => !isString(bytes));

		for (const order of [fields, [...fields.filter(isString), ...others.reverse(), field(99, "new")]])
			assert.equal(read(Buffer.concat(order)).stdout, "main;a:b 1\nmain;outer;inlined 1\n");
	}
});

test("every location gets a name", () => {
	const { stdout, stderr } = read(
		pprofFile(
			stacksOf(
				[{ module: "/lib/libc.so.6", address: 1 }, { module: "[vdso]", address: 2 }, { address: 0x4005d0 }, {}],
				[{ lines: [{ symbol: "_ZN1a1bEi" }, { name: "_Z1cv", symbol: "_Z1cv" }, { name: "d(int)", symbol: "_Z1di" }] }],
				[],
			),
		),
	);

	assert.equal(stdout, "[libc.so.6];[vdso];0x4005d0;[unknown] 1\n[no stack] 1\na::b;c;d(int) 1\n");
	assert.match(stderr, /57% of the frames have no symbol/);
});

test("the default is the type that the file names, and twins are not summed", () => {
	const file = pprofFile([{ stack: ["a"], values: [1, 2, 3] }], { types: ["x/count", "x/count", "y/bytes"], preferred: "x" });

	assert.equal(read(file).stdout, "a 1\n");
	assert.equal(read(file, "--metric 'x#1'").stdout, "a 2\n");
});

test("files are summed by the names of their types, and compared", (t) => {
	const cwd = folderWith(t, {
		a: pprofFile([{ stack: ["f"], values: [1, 10] }], { types: ["samples/count", "cpu/nanoseconds"] }),
		b: gzipSync(pprofFile([{ stack: ["f"], values: [30, 3] }], { types: ["cpu/nanoseconds", "samples/count"], preferred: "cpu" })),
	});

	assert.equal(stdoutOf("flamegraph --format folded a b; difffolded a b", { cwd }), "f 40\nf 10 30\n");
});

test("labels name threads", () => {
	const labels = [{ "thread name": "io", "thread id": "7" }, { tid: 8 }, { other: "x" }];

	assert.equal(read(pprofFile(labels.map((each) => ({ stack: ["f"], labels: each }))), "--by-thread").stdout, "f 1\nio;f 1\nthread 8;f 1\n");
});

test("a negative value is taken from its stack, and what stays negative is reported", () => {
	const { stdout, stderr } = read(pprofFile([["a", 10], ["a", -3], ["b", -1], ["c", 2], ["c", -2]].map(([name, value]) => ({ stack: [name], values: [value] }))));

	assert.equal(stdout, "a 7\n");
	assert.match(stderr, /left out 1 stack with a negative value/);
});

test("a file that is cut anywhere says so", () => {
	const whole = pprofFile(stacksOf(["main", "f"]));

	for (let length = 6; length < whole.length; length += 3) assertRefused(whole.subarray(0, length), /cut short/);
});

test("references and lengths are not trusted", () => {
	const sound = pprofFields(stacksOf(["main"]));

	for (const [extra, cause] of [
		[field(2, [field(1, 77), field(2, 1)]), /refers to a location/],
		[field(4, [field(1, 2), field(4, [field(1, 77)])]), /refers to a function/],
		[field(5, [field(1, 2), field(2, -1)]), /refers to a string/],
		[field(5, [field(1, 1)]), /share an id/],
		[field(2, [field(1, 1), field(2, 1), field(2, 1)]), /one value for each sample type/],
		[field(2, Buffer.from([0x0a, 0x7f])), /runs past the end/],
		[Buffer.concat([Buffer.from([0x12]), varint(2n ** 62n)]), /limit of 512 MiB/],
		[Buffer.concat(Array(256).fill(field(1, [field(1, 1)]))), /limit of 256 sample types/],
		[Buffer.concat([field(6, "("), field(7, 4)]), /drop_frames/],
		[field(2, [field(1, Buffer.alloc(1_000_001, 1)), field(2, 1)]), /deeper than the limit/],
		[Buffer.concat(Array(3).fill(field(2, [field(1, 1), field(2, 2n ** 63n - 1n)]))), /overflow/],
	])
		assertRefused(Buffer.concat([...sound, extra]), cause);
});

test("a small file cannot stand for endless work", () => {
	const sound = pprofFile(stacksOf(["main"]));
	const gzipped = (count, bytes) => Buffer.concat([gzipSync(sound), ...Array(count).fill(gzipSync(bytes))]);
	const longName = [field(6, "x".repeat(1 << 20)), ...Array.from({ length: 1000 }, (_, i) => field(5, [field(1, i + 2), field(2, 4)]))];

	assertRefused(gzipped(4000, Buffer.alloc(1 << 20)), /not protobuf/);
	assertRefused(gzipped(4000, field(99, Buffer.alloc(1 << 20))), /gzip data grows past the limit/);
	assertRefused(Buffer.concat([sound, ...longName]), /256 times its size/);
});

test("a metric that is only carried along is not said to be dropped", () => {
	const input = pprofFile([{ stack: ["f", "f"], values: [7, 70] }], { types: ["samples/count", "cpu/nanoseconds"] });

	assert.doesNotMatch(bash("flamegraph --collapse-recursion --html >/dev/null", { input }).stderr, /dropped/);
});
