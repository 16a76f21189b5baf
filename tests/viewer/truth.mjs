// What the viewer should show, worked out from folded text in the plainest way there is.

/** Folded text of random stacks over a few names, so that calls recur and paths share callees. */
export function randomProfile({ seed = 1, lines = 60, differential = false } = {}) {
	const names = ["parse", "eval", "alloc", "hash_map::find", "read", "write", "gc"];
	const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
	const count = () => (differential && below(4) === 0 ? 0 : 200 + below(900));

	return Array.from({ length: lines }, () => {
		const frames = Array.from(
			{ length: 1 + below(6) },
			(_, depth) => names[below(3 + depth) % 7],
		);
		return `${frames.join(";")} ${differential ? `${count()} ` : ""}${count()}\n`;
	}).join("");
}

export function parseFolded(text) {
	return text
		.trim()
		.split("\n")
		.map((line) => {
			const [, stack, before = 0, after] = /^(.*?)(?: (\d+))? (\d+)$/.exec(line);
			return { frames: stack.split(";"), before: Number(before), after: Number(after) };
		});
}

export function sum(stacks, side = "after") {
	if (side === "diff") return sum(stacks, "before") + sum(stacks, "after");
	return stacks.reduce((total, stack) => total + stack[side], 0);
}

export const through = (stacks, name) => stacks.filter(({ frames }) => frames.includes(name));
export const endingIn = (stacks, name) => stacks.filter(({ frames }) => frames.at(-1) === name);
export const namesOf = (stacks) => [...new Set(stacks.flatMap(({ frames }) => frames))].sort();

const reshape = (stacks, change) =>
	stacks.map((stack) => ({ ...stack, frames: change(stack.frames) }));

export const reversed = (stacks) => reshape(stacks, (frames) => [...frames].reverse());
export const calleesOf = (stacks, name) =>
	reshape(through(stacks, name), (frames) => frames.slice(frames.indexOf(name) + 1));
export const callersOf = (stacks, name) =>
	reshape(through(stacks, name), (frames) => frames.slice(0, frames.indexOf(name)).reverse());

/** The stacks that start with these frames. */
export function under(stacks, path) {
	return stacks.filter(({ frames }) => path.every((name, depth) => frames[depth] === name));
}

/**
 * Every frame at or past `path`, with its edges as fractions of that frame's width, the stacks
 * that pass through it and those that end there.
 */
export function framesOf(stacks, { path = [], side = "after", byWidth = false } = {}) {
	const whole = sum(under(stacks, path), side);
	const frames = [];

	function visit(path, left) {
		const own = under(stacks, path);
		const self = own.filter((stack) => stack.frames.length === path.length);
		const weightOf = (name) => sum(under(own, [...path, name]), side);
		const children = namesOf(own).filter((name) => weightOf(name) > 0);

		frames.push({ path, left, right: left + sum(own, side) / whole, own, self });
		if (byWidth) children.sort((a, b) => weightOf(b) - weightOf(a));
		for (const name of children) {
			visit([...path, name], left);
			left += weightOf(name) / whole;
		}
	}
	visit(path, 0);
	return frames;
}

export const digits = (value) => String(value).replace(/\B(?=(\d{3})+$)/g, ",");
export const share = (part, whole) => `${((100 * part) / whole).toFixed(2)}%`;
export const signed = (value) => ["−", "", "+"][Math.sign(value) + 1] + digits(Math.abs(value));

/** Only a function as a whole, whose stacks are the second, can be new or vanish. */
export function growthOf(stacks, ofFunction) {
	const [before, after] = [sum(stacks, "before"), sum(stacks, "after")];
	if (before === 0) return after === 0 ? "" : sum(ofFunction, "before") > 0 ? "from 0" : "new";
	if (after === 0) return sum(ofFunction, "after") > 0 ? "to 0" : "vanished";
	if (after >= 10 * before) return `×${Math.round(after / before)}`;
	return ["−", "", "+"][Math.sign(after - before) + 1] + share(Math.abs(after - before), before);
}

/** What `perf script` prints of samples: {time in ms, comm, tid, frames from the root, period}. */
export function perfText(samples) {
	const frame = (name) => `\t1000 ${name}+0x1 (/opt/app/bin/server)\n`;

	return samples
		.map(({ time, comm, tid, frames, period = 1, event = "cycles" }) => {
			const header = `${comm} ${tid} ${(5000 + time / 1000).toFixed(6)}: ${period} ${event}:\n`;
			return `${header}${frames.map(frame).reverse().join("")}\n`;
		})
		.join("");
}

/** Ten seconds of a server: two workers, and a thread that stalls from 0.4 to 0.6 of odd seconds. */
export function stallingServer() {
	const samples = [];

	for (let time = 0; time < 10000; time += 5) {
		const add = (comm, tid, ...frames) =>
			samples.push({
				time,
				comm,
				tid,
				frames: ["main", ...frames],
				period: 100 + (time % 7),
			});
		if (time % 20 === 0) add("worker", 11, "serve", time % 60 ? "parse" : "reply");
		if (time % 50 === 45) add("worker", 12, "serve", "reply");
		if (time % 2000 >= 1400 && time % 2000 < 1600) add("keeper", 13, "cron", "sweep");
	}
	return samples;
}

/** The same samples as folded text, with a line for each stack. */
export function foldedOf(samples) {
	const sums = new Map();
	for (const { comm, frames, period = 1 } of samples) {
		const stack = [comm, ...frames].join(";");
		sums.set(stack, (sums.get(stack) ?? 0) + period);
	}
	return [...sums].map(([stack, weight]) => `${stack} ${weight}\n`).join("");
}

/** A Chrome trace of calls: [name, from, to, thread], in seconds. */
export function traceOf(...calls) {
	return JSON.stringify(
		calls.map(([name, from, to, tid = 1]) => ({
			name,
			ph: "X",
			pid: 1,
			tid,
			ts: from * 1e6,
			dur: (to - from) * 1e6,
		})),
	);
}
