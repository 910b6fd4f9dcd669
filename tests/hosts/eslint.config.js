"use strict";

module.exports = [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: {
      sourceType: "commonjs",
      globals: { __dirname: "readonly", Buffer: "readonly", console: "readonly", process: "readonly" },
    },
  },
];
