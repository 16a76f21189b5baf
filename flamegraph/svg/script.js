// Hover, zoom and search for the SVG. Zoom and shares are computed from the exact counts that each
// box carries, never from its rounded pixels. The URL holds the state: ?x= and ?y= name the zoomed
// box by its first position, ?s= is the search, and ?ic=1 ignores case.

/* global findNames */

"use strict";

/** Called by onload, and by pages that embed the graph. Calling it again does nothing. */
function init() {
	/**
	 * @typedef {object} Box
	 * @property {Element} group
	 * @property {Element} rect
	 * @property {Element} label
	 * @property {string} title
	 * @property {string} name
	 * @property {string} marks Such as _[k], which follow the name but are not shown.
	 * @property {string[]} forms The name, and under --truncate smart its shorter forms.
	 * @property {Box | undefined} parent
	 * @property {number} level Distance from the root's row, in pixels.
	 * @property {number} offset Left edge, from the parent's, in counts.
	 * @property {number} size Width in counts.
	 * @property {number} weight The count; less than size only where frames vanished.
	 * @property {number} omitted The count of the children that were too narrow to be in the file.
	 * @property {string} x
	 * @property {string} y
	 * @property {string} fill
	 */

	const MARGIN = 10;
	const LABEL_INSET = 3;
	const BAR_PADDING = 5;
	const SHORTEST_HALF = 8;
	const CONTEXT_ROWS = 5;
	const ELLIPSIS = "..";

	/** @param {string} id */
	const byId = (id) => /** @type {Element} */ (document.getElementById(id));
	/** @type {(element: Element, name: string) => string} */
	const attribute = (element, name) => element.getAttribute(name) ?? "";
	/** @type {(element: Element, selector: string) => Element} */
	const find = (element, selector) => /** @type {Element} */ (element.querySelector(selector));

	const frames = byId("frames");
	const svg = /** @type {SVGSVGElement} */ (frames.closest("svg"));
	if (svg.dataset.started) return;
	svg.dataset.started = "yes";

	const boxes = readBoxes();
	const root = boxes[0];
	const boxOfGroup = new Map(boxes.map((box) => [box.group, box]));
	const charWidth = Number(svg.dataset.charWidth);
	const header = newBar(["unzoom", "search", "ignorecase"]);
	const footer = newBar(["details", "matched"]);

	let width = svg.viewBox.baseVal.width;
	let zoomed = root;
	let pattern = "";
	let ignoreCase = false;
	/** @type {Box | undefined} */
	let pointed;
	/** What the search has to say, from the longest wording to the shortest. */
	let report = [" "];
	/** The part of the picture that is in the window. */
	let sight = { left: 0, right: width };

	// Reading the graph

	/** Boxes are in depth-first order, so a parent is the latest box nearer to the root's row. */
	function readBoxes() {
		/** @type {Box[]} */
		const all = [];

		for (const group of frames.children) {
			const box = readBox(group);
			let parent = all.at(-1);

			box.level = Math.abs(Number(box.y) - Number((all[0] ?? box).y));
			while (parent && parent.level >= box.level) parent = parent.parent;
			box.parent = parent;
			all.push(box);
		}
		return all;
	}

	/** @param {Element} group @returns {Box} */
	function readBox(group) {
		const rect = find(group, "rect");
		const title = find(group, "title").textContent ?? "";
		const weight = Number(attribute(rect, "data-count"));
		const name = rect.getAttribute("data-name") ?? title.slice(0, title.lastIndexOf(" ("));
		const shorter = [attribute(rect, "data-scoped"), attribute(rect, "data-bare")];

		return {
			group,
			rect,
			label: find(group, "text"),
			title,
			name,
			marks: attribute(rect, "data-marks"),
			forms: [name, ...shorter.filter(Boolean)],
			parent: undefined,
			level: 0,
			offset: Number(attribute(rect, "data-at")),
			size: Number(rect.getAttribute("data-size") ?? weight),
			weight,
			omitted: Number(attribute(rect, "data-omits")),
			x: attribute(rect, "x"),
			y: attribute(rect, "y"),
			fill: attribute(rect, "fill"),
		};
	}

	/** @param {Event} event */
	function boxUnder({ target }) {
		const group = target instanceof Element && target.closest("#frames > *");

		return group ? boxOfGroup.get(group) : undefined;
	}

	/** The box and its ancestors. @param {Box | undefined} box */
	function lineage(box) {
		const line = new Set();

		for (; box; box = box.parent) line.add(box);
		return line;
	}

	/** Where top and each box above it start, in counts from top's edge. @param {Box} top */
	function subtree(top) {
		const starts = new Map([[top, 0]]);

		for (const box of boxes) {
			const start = box.parent && starts.get(box.parent);

			if (start !== undefined) starts.set(box, start + box.offset);
		}
		return starts;
	}

	// Zoom

	/** @param {string[]} forms @param {number} pixels */
	function fitLabel(forms, pixels) {
		const room = Math.floor(pixels / charWidth);
		const keep = room - ELLIPSIS.length;
		if (keep < 1) return "";

		const name =
			forms.find((form) => Array.from(form).length <= room) ?? forms[forms.length - 1];
		const characters = Array.from(name);
		if (characters.length <= room) return name;
		return svg.dataset.truncate === "left"
			? ELLIPSIS + characters.slice(-keep).join("")
			: characters.slice(0, keep).join("") + ELLIPSIS;
	}

	/** @param {Box} box @param {number} x @param {number} pixels */
	function place(box, x, pixels) {
		const left = x.toFixed(1);
		const right = (x + pixels).toFixed(1);

		box.rect.setAttribute("x", left);
		box.rect.setAttribute("width", (Number(right) - Number(left)).toFixed(1));
		box.label.setAttribute("x", (x + LABEL_INSET).toFixed(2));
		box.label.textContent = fitLabel(box.forms, pixels);
	}

	function layOut() {
		const room = Math.max(width - 2 * MARGIN, 0);
		const scale = room / zoomed.size;
		const ancestors = lineage(zoomed.parent);
		const starts = subtree(zoomed);

		for (const box of boxes) {
			const start = starts.get(box);

			box.group.classList.toggle("parent", ancestors.has(box));
			box.group.classList.toggle("hide", start === undefined && !ancestors.has(box));
			if (start !== undefined) place(box, MARGIN + start * scale, box.size * scale);
			else if (ancestors.has(box)) place(box, MARGIN, room);
		}
		byId("unzoom").classList.toggle("hide", zoomed === root);
	}

	/** @param {Box | undefined} box */
	function zoom(box) {
		if (!box?.size) return;
		zoomed = box;
		layOut();
		showMatches();
	}

	function fitWindow() {
		const fitted = svg.getBoundingClientRect().width;
		if (fitted === 0) return;

		/** @type {(id: string, pixels: number) => void} */
		const shift = (id, pixels) => {
			const text = document.getElementById(id);

			text?.setAttribute("x", String(Number(attribute(text, "x")) + pixels));
		};
		for (const id of ["title", "subtitle"]) shift(id, (fitted - width) / 2);
		for (const id of ["search", "ignorecase", "matched"]) shift(id, fitted - width);
		width = svg.viewBox.baseVal.width = fitted;
		find(svg, ":scope > rect").setAttribute("width", String(width));
		layOut();
	}

	// The controls, which stay in sight when the picture is larger than the window

	/** Lifts these texts above the boxes, onto a backing. @param {string[]} ids */
	function newBar(ids) {
		const backing = document.createElementNS(svg.namespaceURI, "path");
		const texts = ids.map(byId);

		backing.classList.add("backing", "hide");
		svg.append(backing, ...texts);
		return { backing, texts, y: Number(attribute(texts[0], "y")) };
	}

	/** @param {typeof header} bar @param {number} y Where the window would have its baseline. */
	function moveBar({ backing, texts, y: home }, y) {
		const size = parseFloat(getComputedStyle(texts[0]).fontSize);

		backing.classList.toggle("hide", y === home);
		backing.setAttribute(
			"d",
			`M0 ${y - size - BAR_PADDING} h${width} v${1.3 * size + 2 * BAR_PADDING} H0z`,
		);
		for (const text of texts) {
			const atRight = getComputedStyle(text).textAnchor === "end";
			const across = atRight ? sight.right - width : sight.left;

			text.setAttribute("transform", `translate(${across} ${y - home})`);
		}
	}

	function keepInSight() {
		const toPicture = svg.getScreenCTM()?.inverse();
		const {
			offsetLeft = 0,
			offsetTop = 0,
			width: across = innerWidth,
			height: down = innerHeight,
		} = visualViewport ?? {};
		const start = new DOMPoint(offsetLeft, offsetTop).matrixTransform(toPicture);
		const end = new DOMPoint(offsetLeft + across, offsetTop + down).matrixTransform(toPicture);
		const size = parseFloat(getComputedStyle(header.texts[0]).fontSize);
		// In a page that embeds the picture, the bars meet as it scrolls away, and go with it.
		const top = Math.min(start.y + size + BAR_PADDING, footer.y - 2 * size);
		const bottom = Math.max(end.y - 0.3 * size - BAR_PADDING, header.y + 2 * size);

		sight = { left: Math.max(0, start.x), right: Math.min(width, end.x) };
		moveBar(header, Math.max(header.y, top));
		moveBar(footer, Math.min(footer.y, bottom));
		showReport();
		showDetails(pointed);
	}

	/**
	 * Scrolls a picture taller than the window to the zoomed box, with most of the room on the
	 * side of what it calls. A page that has the picture pasted in scrolls as it likes.
	 */
	function scrollToZoom() {
		const { top, bottom, height } = zoomed.rect.getBoundingClientRect();
		const growsUp = boxes.some(({ y }) => Number(y) < Number(root.y));
		const margin = Math.min(CONTEXT_ROWS * height, innerHeight / 3);

		if (svg.parentNode !== document || (top >= 0 && bottom + margin <= innerHeight)) return;
		scrollBy(0, growsUp ? bottom + margin - innerHeight : top - margin);
	}

	// Search

	function findMatches() {
		const frames = pattern ? boxes.slice(1) : [];
		const names = {
			full: frames.map(({ name, marks }) => name + marks),
			bare: frames.map(({ name }) => name),
			short: frames.map(({ rect }) => attribute(rect, "data-scoped")),
		};
		const found = findNames(names, { text: pattern, ignoreCase, literal: false });

		return new Set(frames.filter((_, i) => found[i]));
	}

	/**
	 * The share of top's samples that match in it or past it, and the share of the others that went
	 * on into frames which the file omits.
	 * @param {Box} top @param {Set<Box>} matches
	 */
	function sharesOf(top, matches) {
		const counted = new Set();
		let matched = 0;
		let unseen = 0;

		for (const box of subtree(top).keys()) {
			if (counted.has(box.parent)) {
				counted.add(box);
			} else if (matches.has(box)) {
				counted.add(box);
				matched += box.weight;
			} else {
				unseen += box.omitted;
			}
		}
		return [matched, unseen].map((weight) => (top.weight ? (100 * weight) / top.weight : 0));
	}

	/** @param {number} percent */
	function formatPercent(percent) {
		if (percent === 0 || percent === 100) return `${percent}%`;
		return `${percent < 0.05 ? percent.toPrecision(1) : percent.toFixed(1)}%`;
	}

	/** @param {Set<Box>} matches */
	function describeMatches(matches) {
		const [matched, unseen] = sharesOf(root, matches).map(formatPercent);
		const ofZoom = formatPercent(sharesOf(zoomed, matches)[0]);
		const shares = zoomed === root ? matched : `${matched} of all, ${ofZoom} of the zoom`;

		if (unseen === "0%") return [`Matched: ${shares}`];
		return [
			`Matched: ${shares} (at least: ${unseen} is in frames too narrow to search)`,
			`Matched: at least ${shares}`,
		];
	}

	/** Takes the longest wording that the window has room for, or else shrinks the shortest. */
	function showReport() {
		const status = /** @type {SVGTextElement} */ (footer.texts[1]);
		const room = Math.max(sight.right - sight.left - 2 * MARGIN, 1);

		status.style.fontSize = "";
		for (const wording of report) {
			status.textContent = wording;
			if (status.getComputedTextLength() <= room) return;
		}
		const size = parseFloat(getComputedStyle(status).fontSize);
		status.style.fontSize = `${(size * room) / status.getComputedTextLength()}px`;
	}

	function showMatches() {
		let matches = new Set();

		try {
			matches = findMatches();
			report = pattern ? describeMatches(matches) : [" "];
		} catch (error) {
			if (!(error instanceof SyntaxError)) throw error;
			report = [error.message];
		}
		for (const box of boxes) {
			const fill = matches.has(box) ? attribute(svg, "data-search-color") : box.fill;

			if (attribute(box.rect, "fill") !== fill) box.rect.setAttribute("fill", fill);
		}
		byId("search").textContent = pattern ? "Reset Search" : "Search";
		byId("search").classList.toggle("show", pattern !== "");
		byId("ignorecase").classList.toggle("show", ignoreCase);
		showReport();
		showDetails(pointed);
	}

	/** @param {string} text */
	function search(text) {
		pattern = text;
		showMatches();
	}

	function askForPattern() {
		const hint = ignoreCase ? "ignoring case" : "Ctrl-I ignores case";

		search(prompt(`Search for a name or a regular expression (${hint}):`, pattern) ?? pattern);
	}

	function toggleCase() {
		ignoreCase = !ignoreCase;
		showMatches();
	}

	// The URL

	/**
	 * Very narrow boxes can share a position; ?n= tells them apart.
	 * @param {{x: ?string, y: ?string}} position
	 */
	function boxesAt({ x, y }) {
		return boxes.filter((box) => Number(box.x) === Number(x) && Number(box.y) === Number(y));
	}

	function loadState() {
		// A "+" in a pattern is a plus, not a blank.
		const query = new URLSearchParams(location.search.replaceAll("+", "%2B"));

		ignoreCase = query.get("ic") === "1";
		if (query.has("x") && query.has("y"))
			zoom(boxesAt({ x: query.get("x"), y: query.get("y") })[Number(query.get("n"))]);
		search(query.get("s") ?? "");
	}

	function saveState() {
		const state = {
			x: zoomed !== root && zoomed.x,
			y: zoomed !== root && zoomed.y,
			n: zoomed !== root && boxesAt(zoomed).indexOf(zoomed),
			s: pattern,
			ic: Number(ignoreCase),
		};
		const url = new URL(location.href);
		const foreign = url.search
			.slice(1)
			.split("&")
			.filter((pair) => pair && !Object.hasOwn(state, pair.split("=")[0]));
		const ours = Object.entries(state)
			.filter(([, value]) => value)
			.map(([key, value]) => `${key}=${encodeURIComponent(value)}`);

		url.search = [...foreign, ...ours].join("&");
		try {
			history.replaceState(null, "", url);
		} catch {
			// A data: or blob: document cannot change its URL. The graph works without.
		}
	}

	// Events

	/**
	 * It shares a line with the matched share. A long name loses its middle, never its numbers.
	 * @param {Box | undefined} box
	 */
	function showDetails(box) {
		const [details, matched] = /** @type {SVGTextElement[]} */ (footer.texts);

		pointed = box;
		details.textContent = " ";
		matched.classList.remove("covered");
		if (!box) return;

		const note = box.rect.matches(".vanished") ? ", vanished: drawn at its former width" : "";
		const name = box.title.startsWith(box.name) ? box.name : box.title;
		const letters = Array.from(name);
		const room = sight.right - sight.left - 3 * MARGIN - matched.getComputedTextLength();
		const overflow = () => details.getComputedTextLength() - room;
		/** @param {string} shown */
		const write = (shown) =>
			(details.textContent = `${svg.dataset.nameType} ${shown}${box.title.slice(name.length)}${note}`);

		write(name);
		for (let half = letters.length >> 1; overflow() > 0 && half > SHORTEST_HALF;) {
			half = Math.max(SHORTEST_HALF, half - Math.ceil(overflow() / charWidth / 4));
			write(letters.slice(0, half).join("") + ELLIPSIS + letters.slice(-half).join(""));
		}
		matched.classList.toggle("covered", overflow() > 0);
	}

	/** @param {MouseEvent} event */
	function onClick(event) {
		const box = boxUnder(event);
		const { id } = /** @type {Element} */ (event.target);

		if (box) {
			// A box with a link is followed by a plain click, and zoomed with Ctrl.
			if (box.group.localName === "a" && !event.ctrlKey && !event.metaKey) return;
			event.preventDefault();
			zoom(box);
		} else if (id === "unzoom") zoom(root);
		else if (id === "search" && pattern) search("");
		else if (id === "search") askForPattern();
		else if (id === "ignorecase") toggleCase();
		else return;
		saveState();
	}

	/** @param {KeyboardEvent} event */
	function onKey(event) {
		const command = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";

		if (command === "f" || event.key === "F3") askForPattern();
		else if (command === "i" && !event.shiftKey && !event.altKey) toggleCase();
		else if (event.key === "Escape" && zoomed !== root) zoom(root);
		else if (event.key === "Escape" && pattern) search("");
		else return;
		event.preventDefault();
		saveState();
	}

	if (!root) return;
	svg.addEventListener("click", onClick);
	svg.addEventListener("mouseover", (event) => showDetails(boxUnder(event)));
	svg.addEventListener("mouseleave", () => showDetails(undefined));
	window.addEventListener("keydown", onKey);
	if (attribute(svg, "width") === "100%") {
		fitWindow();
		window.addEventListener("resize", fitWindow);
	}
	loadState();
	scrollToZoom();
	keepInSight();
	for (const type of ["scroll", "resize"]) window.addEventListener(type, keepInSight, true);
}

Object.assign(window, { init });
