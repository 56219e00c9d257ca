import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { files: ["scenarios/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "tools/**", "**/bundle.js"], languageOptions: { globals: globals.node } },
];
