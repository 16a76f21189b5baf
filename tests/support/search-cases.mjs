// What a search must find, in the SVG, the page and the terminal alike.

const NAMES = {
	read: "read",
	kernelRead: "read_[k]",
	readAll: "read_all",
	unknown: "[unknown]",
	templatePush: "void db::Operator<int, db::Row<char> >::push(db::Batch<int>&)",
	plainPush: "Operator::push_all",
	index: "db::Column<long>::operator[](unsigned long)",
	lambda: "run::{lambda(int)#1}::call",
	plus: "a+=(x)",
	dotted: "a.b",
	undotted: "axb",
};

/** No two sets of names weigh the same, so a share tells which were found. */
const weightOf = (key) => 2 ** Object.keys(NAMES).indexOf(key) + 2048;
const WHOLE = Object.keys(NAMES).reduce((sum, key) => sum + weightOf(key), 0);

export const SEARCHED = Object.entries(NAMES)
	.map(([key, name]) => `${name} ${weightOf(key)}\n`)
	.join("");

/** Each has the text, the names that it finds without their marks, and their share in percent. */
export const SEARCH_CASES = [
	// A whole name means that function alone.
	["read", "read kernelRead"],
	["read_[k]", "kernelRead"],
	["a.b", "dotted"],
	[" [unknown] ", "unknown"],
	["a+=(x)", "plus"],
	[NAMES.templatePush, "templatePush"],
	// Any other text is a pattern.
	["rea", "read kernelRead readAll"],
	["^a.b$", "dotted undotted"],
	["_all$|unkn", "readAll unknown plainPush"],
	// A mark counts only where it is spelled.
	["_\\[k\\]", "kernelRead"],
	["d_[k", "kernelRead"],
	["k", "unknown"],
	// What is drawn is found, though the name's ends are still those of the whole.
	["Operator::push", "templatePush plainPush"],
	["Operator::pu(sh|ll)", "templatePush plainPush"],
	["Column::operator[]", "index"],
	["…Column::oper…", "index"],
	["^Operator", "plainPush"],
	// What finds nothing as a pattern, or is none, is tried as it is.
	["lambda(int)", "lambda"],
	["=(", "plus"],
	// The root is no function.
	["^all$", ""],
	["nothing", ""],
].map(([text, keys]) => {
	const found = keys.split(" ").filter(Boolean);
	return {
		text,
		names: found.map((key) => NAMES[key].replace("_[k]", "")).sort(),
		percent: (100 * found.reduce((sum, key) => sum + weightOf(key), 0)) / WHOLE,
	};
});
