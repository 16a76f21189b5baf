// Native scrolling over content that is drawn only where it shows. The element holds a sticky
// .window, as large as itself, and a .spacer that gives the scroll bar its length.

import { find } from "./dom.js";
import { clamp } from "./numbers.js";

/** Browsers refuse much taller elements, so longer content scrolls faster than the bar. */
const TALLEST_SPACER = 8e6;

export class Scroller {
	#overflow = 0;
	#placedAt = 0;

	/** How far the content is scrolled from its start, in CSS pixels. */
	offset = 0;
	/** Whether the content starts at the bottom and grows upward. */
	upward = false;

	/**
	 * @param {HTMLElement} element
	 * @param {() => void} onScroll
	 */
	constructor(element, onScroll) {
		this.element = element;
		this.spacer = find(".spacer", element);
		element.addEventListener("scroll", () => {
			if (element.scrollTop === this.#placedAt || element.clientHeight === 0) return;
			this.#placedAt = element.scrollTop;
			const fraction = clamp(element.scrollTop / (this.#travel || 1), 0, 1);
			this.offset = Math.round((this.upward ? 1 - fraction : fraction) * this.#overflow);
			onScroll();
		});
	}

	get height() {
		return this.element.clientHeight;
	}

	get #travel() {
		return Math.min(this.#overflow, TALLEST_SPACER);
	}

	/** @param {number} length  of the content */
	setLength(length) {
		this.#overflow = Math.max(0, length - this.height);
		this.spacer.style.height = `${this.#travel}px`;
		this.scrollTo(this.offset);
	}

	/** @param {number} offset */
	scrollTo(offset) {
		this.offset = clamp(offset, 0, this.#overflow);
		const fraction = this.offset / (this.#overflow || 1);
		this.element.scrollTop = (this.upward ? 1 - fraction : fraction) * this.#travel;
		this.#placedAt = this.element.scrollTop;
	}

	/**
	 * Scrolls no further than it takes to show that part of the content.
	 * @param {number} from
	 * @param {number} to
	 */
	reveal(from, to) {
		this.scrollTo(Math.min(from, Math.max(this.offset, to - this.height)));
	}
}
