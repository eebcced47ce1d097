import js from "@eslint/js";
import globals from "globals";

// Text from transcripts and models must stay text, so no script may hand a string to the HTML parser.
const STAYS_TEXT = "Build elements with h() of dom.js.";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: STAYS_TEXT },
        { property: "insertAdjacentHTML", message: STAYS_TEXT },
      ],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
];
