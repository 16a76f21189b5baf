// The tooltip, and the lists of figures that it shares with the status bar.

import { find, make } from "../base/dom.js";
import { clamp } from "../base/numbers.js";

/** @typedef {{label: string, amount: string, share: string, tone?: string}} Fact */

const POINTER_GAP = 14;

/** @param {Fact[]} facts */
export function factList(facts) {
	const elements = facts.map(({ label, amount, share, tone = "" }) =>
		make(
			"div",
			`fact ${tone}`,
			make("span", "what", label),
			make("span", "amount", amount),
			make("span", "share", share),
		),
	);
	return make("div", "facts", ...elements);
}

/**
 * @param {MouseEvent} pointer
 * @param {HTMLElement[]} content
 */
export function showTooltip({ clientX, clientY }, ...content) {
	const tooltip = find("#tooltip");
	tooltip.replaceChildren(...content);
	tooltip.hidden = false;

	const { offsetWidth, offsetHeight } = tooltip;
	const below = clientY + POINTER_GAP + offsetHeight < innerHeight;
	const x = clamp(clientX + POINTER_GAP, 0, innerWidth - offsetWidth - POINTER_GAP);
	const y = below ? clientY + POINTER_GAP : Math.max(0, clientY - POINTER_GAP - offsetHeight);
	tooltip.style.translate = `${x}px ${y}px`;
}

export function hideTooltip() {
	find("#tooltip").hidden = true;
}
