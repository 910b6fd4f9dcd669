"use strict";

module.exports = [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: {
      sourceType: "commonjs",
      globals: { __dirname: "readonly", console: "readonly", process: "readonly" },
    },
  },
];
