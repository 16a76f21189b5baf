// Where a function is: its modules, files and lines.

import { visible } from "./names.js";
/** @import { Recording } from "./decode.js" */

/**
 * The numbers of a function's sites, which lie together.
 * @param {Recording} recording
 * @param {number} name
 */
export function sitesOf({ sites }, name) {
	const found = [];
	for (
		let site = sites.findIndex((each) => each.name === name);
		sites[site]?.name === name;
		site++
	)
		found.push(site);
	return found;
}

/**
 * The modules or the files that hold a function of this name: mostly one, or none.
 * @param {Recording} recording
 * @param {number} name
 * @param {"module" | "file"} kind
 */
export function pathsOf(recording, name, kind) {
	const paths = sitesOf(recording, name).map((site) => visible(recording.sites[site][kind]));
	return [...new Set(paths)].filter(Boolean);
}

/** @param {string} path */
export function baseName(path) {
	return path.replace(/^.*[/\\](?=.)/, "");
}

/**
 * A few words for the tooltip, or "".
 * @param {Recording} recording
 * @param {number} name
 */
export function originOf(recording, name) {
	return [pathsOf(recording, name, "file"), pathsOf(recording, name, "module")]
		.filter((paths) => paths.length > 0)
		.map(
			([first, ...others]) =>
				baseName(first) + (others.length > 0 ? ` and ${others.length} more` : ""),
		)
		.join(" · ");
}
