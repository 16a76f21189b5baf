// V8 takes no stack while its collector or some of its own code runs, so such a sample is a lone
// frame. In a chart it belongs on the calls that it interrupts. formats/json/v8-add.c has the same
// rule, for the charts that are no page.

import { pathTo } from "./functions.js";
/** @import { Copies } from "./copies.js" */
/** @import { Shape } from "./decode.js" */
/** @import { Names } from "./names.js" */

const COLLECTOR = "(garbage collector)";
const PROGRAM = "(program)";

/**
 * Gives 1 for each sample of a chart that interrupts the one before it.
 * @param {Shape} shape
 * @param {Names} names
 * @param {Copies} copies
 */
export function findInterruptions(shape, { bare }, { stack, apart }) {
	const found = new Uint8Array(stack.length);
	const leafOf = (/** @type {number} */ sample) => shape.leaf[stack[sample]];
	const outermost = (/** @type {number} */ sample) =>
		bare[shape.name[pathTo(shape, leafOf(sample))[0]]];
	/** @param {number} sample */
	const lacksStack = (sample) => {
		const name = shape.parent[leafOf(sample)] === 0 ? bare[shape.name[leafOf(sample)]] : "";
		return name === COLLECTOR || name === PROGRAM || name.startsWith("RegExp: ");
	};
	const follows = (/** @type {number} */ sample) => sample < stack.length && !apart?.[sample];

	for (let first = 1, end = 1; first < stack.length; first = ++end) {
		let waits = false;
		for (; follows(end) && lacksStack(end); end++)
			waits ||= outermost(end) === PROGRAM && outermost(end - 1) === PROGRAM;
		if (end === first || lacksStack(first - 1) || outermost(first - 1) === "(idle)") continue;

		// Only the collector is known to interrupt calls that are not seen to go on.
		const resumes = !waits && follows(end) && outermost(end) === outermost(first - 1);
		for (let i = first; i < end && (resumes || outermost(i) === COLLECTOR); i++) found[i] = 1;
	}
	return found;
}
