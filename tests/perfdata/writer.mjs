// Writes perf.data by hand, for what no recording on this machine would hold.

export const KERNEL = 1;
export const USER = 2;
export const IN_KERNEL = -128n;
export const IN_USER = -512n;

/** The bits of sample_type. */
export const FIELD = {
	ip: 1 << 0,
	tid: 1 << 1,
	time: 1 << 2,
	read: 1 << 4,
	chain: 1 << 5,
	period: 1 << 8,
	raw: 1 << 10,
	branches: 1 << 11,
	registers: 1 << 12,
	stack: 1 << 13,
	id: 1 << 16,
};
export const USUAL = FIELD.id | FIELD.ip | FIELD.tid | FIELD.time | FIELD.period | FIELD.chain;

export const FEATURE = {
	tracing: 1,
	buildIds: 2,
	host: 3,
	release: 4,
	version: 5,
	arch: 6,
	auxtrace: 18,
};

export const join = (...parts) => Buffer.concat(parts.flat());
export const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
export const u64 = (...values) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
export const padded = (text) => join(Buffer.from(text), Buffer.alloc(8 - (text.length % 8)));
export const string = (text) => join(u32(padded(text).length), padded(text));

export function record(type, misc, ...parts) {
	const body = join(...parts);

	return join(u32(type, misc | ((body.length + 8) << 16)), body);
}

/** A record that ends by saying who and when, for the event with id 1. */
export const note = (type, misc, { pid = 7, tid = pid, time = 0 }, ...parts) =>
	record(type, misc, ...parts, u32(pid, tid), u64(time, 1));

export const round = record(68, 0);

export const comm = (name, { pid = 7, tid = pid, time } = {}) =>
	note(3, 0, { time }, u32(pid, tid), padded(name));

export const fork = (parent, pid, time, tid = pid) => note(7, 0, { time }, u32(pid, parent, tid, parent), u64(0));
export const exit = (pid, time, tid = pid) => note(4, 0, { time }, u32(pid, 1, tid, 1), u64(0));

export const mmap = (path, start, size, { pid = 7, time, offset = 0, mode = USER } = {}) =>
	note(1, mode, { time }, u32(pid, pid), u64(start, size, offset), padded(path));

/** `read` are the counters' values before the call chain, and `more` the fields that follow it. */
export function sample(chain, { pid = 7, tid = pid, time = 1, id = 1, mode = USER, read = [], more = [] } = {}) {
	return record(9, mode, u64(id, 0), u32(pid, tid), u64(time, 1, ...read, chain.length, ...chain), ...more);
}

export function buildId(path, hex, mode = USER) {
	return record(67, mode, u32(-1), Buffer.from(hex.padEnd(48, "0"), "hex"), padded(path));
}

function attr({ type = 1, config = 0, fields = USUAL, flags = 0n, format = 0, branches = 0 }) {
	const registers = fields & FIELD.registers ? 0xff0fff : 0;
	const sampleIdAll = 1n << 18n;

	return join(
		u32(type, 128),
		u64(config, 1, fields, format, flags | sampleIdAll, 0, 0, 0, branches, registers),
		Buffer.alloc(40),
	);
}

/** Each event's id is its place, counting from 1. */
function allFeatures(events, features) {
	const names = events.map((event, i) =>
		join(attr(event), u32(1), string(event.name ?? "cpu-clock"), u64(i + 1)),
	);

	return Object.entries({ ...features, 12: join(u32(events.length, 128), names) });
}

export function pipeLayout(records, { events = [{}], features = {} } = {}) {
	const feature = ([bit, bytes]) =>
		Number(bit) === FEATURE.tracing
			? join(record(66, 0, u32(bytes.length, 0)), bytes)
			: record(80, 0, u64(bit), bytes);

	return join(
		Buffer.from("PERFILE2"),
		u64(16),
		events.map((event, i) => record(64, 0, attr(event), u64(i + 1))),
		allFeatures(events, features).map(feature),
		records,
	);
}

export function fileLayout(records, { events = [{}], features = {} } = {}) {
	const entries = allFeatures(events, features);
	const data = join(records);
	const attrsAt = 104 + 8 * events.length;
	const dataAt = attrsAt + 144 * events.length;
	const bits = entries.reduce((mask, [bit]) => mask | (1n << BigInt(bit)), 0n);
	let end = dataAt + data.length + 16 * entries.length;

	return join(
		Buffer.from("PERFILE2"),
		u64(104, 144, attrsAt, 144 * events.length, dataAt, data.length, 0, 0, bits, 0, 0, 0),
		events.map((_, i) => u64(i + 1)),
		events.map((event, i) => join(attr(event), u64(104 + 8 * i, 8))),
		data,
		entries.map(([, bytes]) => u64((end += bytes.length) - bytes.length, bytes.length)),
		entries.map(([, bytes]) => bytes),
	);
}

/** One zstd stream of stored blocks, cut into compressed records of `size` bytes. */
export function compressed(records, size, type = 81) {
	const block = (bytes) => join(u32(bytes.length << 3).subarray(0, 3), bytes);
	const stream = join(u32(0xfd2fb528), Buffer.from([0, 0x38]), records.map(block));
	const pieces = [];

	for (let at = 0; at < stream.length; at += size) pieces.push(stream.subarray(at, at + size));
	return pieces.map((piece) =>
		type === 81 ? record(81, 0, piece) : record(83, 0, u64(piece.length), piece, u32(0)),
	);
}
