// Finds and makes elements. Text always goes in as text, never as markup.

/**
 * @param {string} selector  must match an element of page.html
 * @param {ParentNode} within
 */
export function find(selector, within = document) {
	return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {string} selector */
export function findAll(selector) {
	return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
	const element = document.createElement(tag);
	element.className = className;
	element.append(...children);
	return element;
}

/**
 * @param {number} value
 * @param {number} least  wins over most
 * @param {number} most
 */
export function clamp(value, least, most) {
	return Math.max(least, Math.min(value, most));
}
