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
 * Says something for a moment, in a corner of the page.
 * @param {string} text
 */
export function notify(text) {
	const notice = find("#notice");
	notice.textContent = text;
	notice.animate({ opacity: [1, 1, 0], offset: [0, 0.85] }, 1200 + 40 * text.length);
}

/**
 * @param {string} selector  of a chip, which shows one choice and takes it back
 * @param {string | null} text  null hides it
 */
export function setChip(selector, text) {
	find(selector).hidden = text === null;
	find(`${selector} bdi`).textContent = text;
}

/**
 * A chip that is made as needed.
 * @param {string} text
 * @param {string} title
 * @param {() => void} takeBack
 */
export function makeChip(text, title, takeBack) {
	const chip = make("button", "chip", make("bdi", "", text));
	chip.title = title;
	chip.onclick = takeBack;
	return chip;
}
