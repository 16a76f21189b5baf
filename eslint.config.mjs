import js from "@eslint/js";
import globals from "globals";

export default [
	{ ignores: ["build/"] },
	js.configs.recommended,
	{
		rules: {
			eqeqeq: "error",
			"no-var": "error",
			"prefer-const": "error",
		},
	},
	{
		// Embedded in graphs, where names from the input must never be parsed as markup or code.
		files: ["flamegraph/**/*.js"],
		languageOptions: { globals: globals.browser },
		rules: {
			"no-eval": "error",
			"no-new-func": "error",
			"no-restricted-properties": [
				"error",
				{ property: "innerHTML" },
				{ property: "outerHTML" },
				{ property: "insertAdjacentHTML" },
			],
		},
	},
	{ files: ["flamegraph/search.js"], languageOptions: { sourceType: "script" } },
	{
		// Run by node, but some functions are handed to the browser.
		files: ["**/*.mjs"],
		languageOptions: { globals: { ...globals.node, ...globals.browser } },
	},
];
