// Writes JFR chunks, for shapes and faults that no producer at hand makes.

/** By name. A field is `name:type`, where `*type` is in a pool and `type[]` is an array. */
export const TYPES = {
	long: "",
	int: "",
	boolean: "",
	float: "",
	"java.lang.String": "",
	"jdk.types.Symbol": "string:java.lang.String",
	"java.lang.Class": "name:*jdk.types.Symbol",
	"java.lang.Thread": "osName:java.lang.String osThreadId:long javaName:java.lang.String",
	"jdk.types.FrameType": "description:java.lang.String",
	"jdk.types.ThreadState": "name:java.lang.String",
	"jdk.types.Method": "type:*java.lang.Class name:*jdk.types.Symbol descriptor:*jdk.types.Symbol",
	"jdk.types.StackFrame": "method:*jdk.types.Method lineNumber:int type:*jdk.types.FrameType",
	"jdk.types.StackTrace": "truncated:boolean frames:jdk.types.StackFrame[]",
	"jdk.ExecutionSample": "startTime:long sampledThread:*java.lang.Thread stackTrace:*jdk.types.StackTrace state:*jdk.types.ThreadState",
	"profiler.WallClockSample": "startTime:long stackTrace:*jdk.types.StackTrace samples:int",
	"jdk.ObjectAllocationInNewTLAB": "stackTrace:*jdk.types.StackTrace allocationSize:long tlabSize:long",
	"jdk.ObjectAllocationOutsideTLAB": "stackTrace:*jdk.types.StackTrace allocationSize:long",
	"jdk.ObjectAllocationSample": "stackTrace:*jdk.types.StackTrace weight:long",
	"jdk.JavaMonitorEnter": "duration:long stackTrace:*jdk.types.StackTrace",
	"jdk.ThreadPark": "duration:long stackTrace:*jdk.types.StackTrace parkedClass:*java.lang.Class",
	"jdk.ActiveSetting": "name:java.lang.String value:java.lang.String",
	"jdk.DataLoss": "amount:long",
};

export function number(value) {
	const bytes = [];
	let rest = BigInt.asUintN(64, BigInt(value));

	for (; rest >= 0x80n && bytes.length < 8; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
	return Buffer.from([...bytes, Number(rest)]);
}

/** Numbers and strings as JFR has them, a list as its items in turn, and bytes as they are. */
export function encode(value) {
	if (Buffer.isBuffer(value)) return value;
	if (Array.isArray(value)) return Buffer.concat(value.map(encode));
	return typeof value === "string" ? encode([3, Buffer.byteLength(value), Buffer.from(value)]) : number(value);
}

export const counted = (items) => [items.length, items];

/** Its size takes four bytes, as the JVM pads it. */
function event(fields) {
	const body = encode(fields);
	const size = [0, 7, 14, 21].map((shift) => (((body.length + 4) >> shift) & 0x7f) | (shift < 21 ? 0x80 : 0));

	return Buffer.concat([Buffer.from(size), body]);
}

function metadata(types, idOf) {
	const strings = [];
	const text = (string) => (strings.includes(string) ? strings.indexOf(string) : strings.push(string) - 1);
	const element = (tag, attributes, children = []) => [
		text(tag),
		counted(Object.entries(attributes).map((pair) => pair.map((part) => text(String(part))))),
		counted(children),
	];

	function fieldOf(description) {
		const [, name, pooled, type, array] = description.match(/^(\w+):(\*?)([\w.]+)(\[\])?$/);

		return element("field", { name, class: idOf(type), ...(pooled && { constantPool: true }), ...(array && { dimension: 1 }) });
	}

	const classes = Object.entries(types).map(([name, fields]) =>
		element("class", { id: idOf(name), name }, fields.split(" ").filter(Boolean).map(fieldOf)),
	);
	const root = element("root", {}, [element("metadata", {}, classes)]);

	return event([0, 0, 0, 0, counted(strings), root]);
}

/** Collects constants and events. Its clock ticks once in a microsecond. */
export class Chunk {
	constructor({ types = TYPES, key = (index) => index + 1 } = {}) {
		Object.assign(this, { types, key, pools: {}, events: [] });
	}

	idOf = (type) => Object.keys(this.types).indexOf(type) + 2;

	/** Gives the key of a new constant. */
	constant(type, ...fields) {
		const pool = (this.pools[type] ??= []);

		pool.push([this.key(pool.length), fields]);
		return pool.at(-1)[0];
	}

	symbol = (text) => this.constant("jdk.types.Symbol", text);
	class = (name) => this.constant("java.lang.Class", this.symbol(name));

	/** A frame is `class method [descriptor [kind]]`, and the root comes first. */
	stack(frames, truncated = false) {
		const frameOf = (frame) => {
			const [owner, name, descriptor = "()V", kind = "Interpreted"] = frame.split(" ");
			const method = this.constant("jdk.types.Method", this.class(owner), this.symbol(name), this.symbol(descriptor));

			return [method, 7, this.constant("jdk.types.FrameType", kind)];
		};

		return this.constant("jdk.types.StackTrace", Number(truncated), counted(frames.map(frameOf).reverse()));
	}

	add(type, ...fields) {
		this.events.push(event([this.idOf(type), fields]));
		return this;
	}

	sample(stack, { time = 0, thread = 0, state = 0 } = {}) {
		return this.add("jdk.ExecutionSample", time, thread, stack, state);
	}

	/** The events come first, and then a checkpoint for each pool. */
	bytes() {
		const checkpoint = ([type, pool]) => event([1, 0, 0, 0, 0, 1, this.idOf(type), counted(pool)]);
		const body = Buffer.concat([...this.events, ...Object.entries(this.pools).map(checkpoint)]);
		const types = metadata(this.types, this.idOf);
		const header = Buffer.alloc(68);

		header.write("FLR\0\0\x02\0\x01");
		for (const [i, value] of [68 + body.length + types.length, 0, 68 + body.length, 0, 0, 0, 1e6].entries())
			header.writeBigUInt64BE(BigInt(value), 8 + 8 * i);
		return Buffer.concat([header, body, types]);
	}
}
