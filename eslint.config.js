import css from "@eslint/css";
import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

const CONSOLE = "server/rollbook_server/console/**/*.js";
const BUILT_IN_PACKS = "server/rollbook_server/console/packs/**/*.js";
const EXAMPLE_PACKS = "examples/*/*/console/**/*.js";
const CLIENT = "clients/js/src/**";
const STYLES = ["server/rollbook_server/console/**/*.css", "examples/*/*/console/**/*.css"];

const barImports = (regex, message) => ({
  "no-restricted-imports": ["error", { patterns: [{ regex, message }] }],
});

const TOO_NEW = "Safari on iOS 16.0 lacks this.";
const tooNew = (...selectors) => ["error", ...selectors.map((selector) => ({ selector, message: TOO_NEW }))];

// The plugins know most of what iOS 16.0 lacks, and the selectors name what they miss. The
// language's own library is held by `lib` in tsconfig.json.
const IOS_16 = [
  {
    files: [CONSOLE, EXAMPLE_PACKS, CLIENT],
    plugins: { compat },
    languageOptions: { ecmaVersion: 2023 },
    settings: { browsers: ["ios_saf 16.0"], lintAllEsApis: true },
    rules: {
      "compat/compat": "error",
      "no-restricted-syntax": tooNew(
        "StaticBlock",
        "MemberExpression[object.name=AbortSignal][property.name=any]",
        "MemberExpression[object.name=URL][property.name=/^(canParse|parse)$/]",
        "MemberExpression[property.name=/^(checkVisibility|showPopover|startViewTransition)$/]",
      ),
    },
  },
  {
    files: STYLES,
    plugins: { css },
    language: "css/css",
    rules: {
      "css/use-baseline": [
        "error",
        {
          available: 2022,
          // Safari had these by 16.0, or in the case of `user-select` has it with a prefix.
          allowAtRules: ["container"],
          allowProperties: [
            "accent-color",
            "container-type",
            "outline",
            "overscroll-behavior",
            "paint-order",
            "user-select",
          ],
          allowSelectors: ["has"],
        },
      ],
      "no-restricted-syntax": tooNew("FeatureRange", "Raw[value=/(light-dark|color-mix)\\(/]"),
    },
  },
];

export default [
  { ignores: ["**/.venv/", "**/dist/", "clients/js/types/"] },
  { ...js.configs.recommended, ignores: STYLES },
  ...IOS_16,
  {
    ignores: STYLES,
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: [CONSOLE, EXAMPLE_PACKS], languageOptions: { globals: globals.browser } },
  { files: [CONSOLE], rules: barImports("/packs/", "The console's core knows no pack.") },
  {
    files: [BUILT_IN_PACKS, EXAMPLE_PACKS],
    rules: barImports(
      "^(\\.\\./\\.\\./|/(?!console/pack\\.js$))",
      "A pack imports only /console/pack.js and the packs that it requires.",
    ),
  },
  { files: [CLIENT], languageOptions: { globals: globals["shared-node-browser"] } },
  { ignores: [CONSOLE, EXAMPLE_PACKS, CLIENT, ...STYLES], languageOptions: { globals: globals.node } },
];
