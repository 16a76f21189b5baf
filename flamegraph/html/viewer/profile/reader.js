// Reads the numbers and texts that column.h writes.

/** @param {string} base64 */
function decodeBase64(base64) {
	const text = atob(base64);
	const bytes = new Uint8Array(text.length);
	for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
	return bytes;
}

export class Reader {
	at = 0;

	/** @param {Uint8Array} data */
	constructor(data) {
		this.data = data;
	}

	/** @param {string} base64  of deflated bytes */
	static async inflate(base64) {
		const stream = new Blob([decodeBase64(base64)])
			.stream()
			.pipeThrough(new DecompressionStream("deflate"));
		return new Reader(new Uint8Array(await new Response(stream).arrayBuffer()));
	}

	/** @param {number} length */
	bytes(length) {
		return this.data.subarray(this.at, (this.at += length));
	}

	text() {
		return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytes(this.number()));
	}

	/** A text in which each line is ended by a newline. */
	lines() {
		return this.text().split("\n").slice(0, -1);
	}

	number() {
		if (this.data[this.at] < 128) return this.data[this.at++];
		let value = 0;
		for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
			byte = this.data[this.at++];
			value += (byte & 127) * scale;
		}
		return value;
	}

	signed() {
		const value = this.number();
		return value & 1 ? -(value + 1) / 2 : value / 2;
	}

	bigint() {
		let value = 0n;
		for (let shift = 0n, byte = 128; byte >= 128; shift += 7n) {
			byte = this.data[this.at++];
			value |= BigInt(byte & 127) << shift;
		}
		return value;
	}

	/**
	 * @template {{[index: number]: unknown, length: number}} T
	 * @param {T} column  a plain array takes bigints
	 */
	fill(column) {
		const wide = Array.isArray(column);
		for (let i = 0; i < column.length; i++) column[i] = wide ? this.bigint() : this.number();
		return column;
	}
}
