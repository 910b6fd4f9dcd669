"use strict";

module.exports = [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: {
      sourceType: "commonjs",
      globals: { __dirname: "readonly", Buffer: "readonly", console: "readonly", process: "readonly" },
    },
  },
  {
    files: ["**/*.mjs"],
    languageOptions: {
      sourceType: "module",
      globals: require("globals").browser,
    },
  },
];
