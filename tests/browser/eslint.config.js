import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["bindings/js/{dist,site,target}"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "benches/**", "bindings/js/*.js"], languageOptions: { globals: globals.node } },
];
