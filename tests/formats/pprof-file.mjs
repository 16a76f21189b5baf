// Writes pprof files field by field, for shapes and faults that no producer at hand makes.

export function varint(number) {
	const bytes = [];
	let rest = BigInt.asUintN(64, BigInt(number));

	for (; rest >= 0x80n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
	return Buffer.from([...bytes, Number(rest)]);
}

/** A number becomes a varint; a text, bytes or a list of fields has its length first. */
export function field(number, value) {
	if (typeof value === "number" || typeof value === "bigint") return Buffer.concat([varint(number << 3), varint(value)]);

	const bytes = Array.isArray(value) ? Buffer.concat(value) : Buffer.from(value);

	return Buffer.concat([varint((number << 3) | 2), varint(bytes.length), bytes]);
}

/**
 * Gives the fields of a profile. A sample is { stack, values, labels }, with the root first. An entry
 * of a stack is a name, or { lines, module, address }, where a line is a name or
 * { name, symbol, file, line } and the caller comes first.
 */
export function pprofFields(samples, options = {}) {
	const { types = ["samples/count"], packed = true, id = (index) => index + 1 } = options;
	const strings = [""];
	const text = (string = "") => (strings.includes(string) ? strings.indexOf(string) : strings.push(string) - 1);
	const tables = { 3: new Map(), 4: new Map(), 5: new Map() };
	const list = (number, items) => (packed ? [field(number, items.map(varint))] : items.map((item) => field(number, item)));

	function entry(number, fields) {
		const key = Buffer.concat(fields).toString("latin1");

		if (!tables[number].has(key)) tables[number].set(key, { id: id(tables[number].size), fields });
		return tables[number].get(key).id;
	}

	function lineOf(given) {
		const { name, symbol, file, line = 0 } = typeof given === "string" ? { name: given } : given;

		return field(4, [field(1, entry(5, [field(2, text(name)), field(3, text(symbol)), field(4, text(file))])), field(2, line)]);
	}

	function locationOf(given) {
		const { lines = [], module, address = 0 } = typeof given === "string" ? { lines: [given] } : given;

		return entry(4, [field(2, module ? entry(3, [field(5, text(module))]) : 0), field(3, address), ...lines.map(lineOf).reverse()]);
	}

	const labelOf = ([key, value]) => field(3, [field(1, text(key)), typeof value === "string" ? field(2, text(value)) : field(3, value)]);
	const typeOf = (type, number = 1) => field(number, type.split(/\/(.*)/, 2).map((part, i) => field(i + 1, text(part))));
	const sampleOf = ({ stack, values = [1], labels = {} }) =>
		field(2, [...list(1, stack.map(locationOf).reverse()), ...list(2, values), ...Object.entries(labels).map(labelOf)]);

	return [
		...types.map((type) => typeOf(type)),
		...(options.period ? [typeOf(options.period[0], 11), field(12, options.period[1])] : []),
		...samples.map(sampleOf),
		...Object.entries(tables).flatMap(([number, table]) =>
			[...table.values()].map((item) => field(Number(number), [field(1, item.id), ...item.fields])),
		),
		...Object.entries({ 7: options.drop, 8: options.keep, 14: options.preferred })
			.filter(([, value]) => value)
			.map(([number, value]) => field(Number(number), text(value))),
		...strings.map((string) => field(6, string)),
	];
}

export const pprofFile = (samples, options) => Buffer.concat(pprofFields(samples, options));
