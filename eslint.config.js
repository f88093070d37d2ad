import { readFileSync } from "node:fs";
import { FlatCompat } from "@eslint/eslintrc";
import js from "@eslint/js";

// ESLint 10 no longer reads .eslintrc.json by itself.
const compat = new FlatCompat({ baseDirectory: import.meta.dirname, recommendedConfig: js.configs.recommended });
const { ignorePatterns, ...settings } = JSON.parse(readFileSync(new URL(".eslintrc.json", import.meta.url), "utf8"));

export default [{ ignores: ignorePatterns }, { files: ["**/*.ts"] }, ...compat.config(settings)];
