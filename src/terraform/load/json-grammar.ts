import type { JsonGrammar } from "../../hcl/json.js";

const TOP_LEVEL_LABELS = new Map([
  ["resource", 2],
  ["data", 2],
  ["ephemeral", 2],
  ["variable", 1],
  ["output", 1],
  ["module", 1],
  ["provider", 1],
  ["check", 1],
  ["locals", 0],
  ["terraform", 0],
  ["import", 0],
  ["moved", 0],
  ["removed", 0],
]);
const STATE_BLOCKS = new Set(["import", "moved", "removed"]);
const REFERENCE_ARGUMENTS = new Set(["depends_on", "provider", "providers"]);

/**
 * Only a provider's schema says what in a resource is a nested block. Blocks are read as objects here, which the
 * object model takes alike, except on the way to a `dynamic`, which has to be expanded.
 */
export const CONFIGURATION_GRAMMAR: JsonGrammar = {
  labelCount(path, name, text) {
    const [top] = path;
    if (top === undefined) return TOP_LEVEL_LABELS.get(name);
    if (top === "terraform") return path.length === 1 && name === "required_providers" ? 0 : undefined;
    if (top === "removed") return path.length === 1 && name === "lifecycle" ? 0 : undefined;
    if ((top !== "resource" && top !== "data") || !/^[[{]/.test(text)) return undefined;
    if (path.at(-1) === "dynamic") return name === "content" ? 0 : undefined;
    if (name === "dynamic") return 1;
    if (path.length === 1 && name === "lifecycle") return 0;
    return /"dynamic"\s*:/.test(text) && /"for_each"\s*:/.test(text) ? 0 : undefined;
  },
  strings(path, name) {
    if (path[0] === "variable") return name === "type" ? "expression" : "literal";
    if (path[0] === "terraform") return "literal";
    if (STATE_BLOCKS.has(path[0] ?? "") && (name === "from" || name === "to")) return "expression";
    const isReference =
      path.length === 1
        ? path[0] !== "locals" && REFERENCE_ARGUMENTS.has(name)
        : path.at(-1) === (name === "iterator" ? "dynamic" : name === "ignore_changes" ? "lifecycle" : undefined);
    return isReference ? "expression" : "template";
  },
};

export const VARIABLES_GRAMMAR: JsonGrammar = { labelCount: () => undefined, strings: () => "literal" };

const TERRAGRUNT_LABELS = new Map([
  ["locals", 0],
  ["terraform", 0],
  ["include", 1],
  ["dependency", 1],
  ["generate", 1],
]);

export const TERRAGRUNT_GRAMMAR: JsonGrammar = {
  labelCount([top], name, text) {
    if (top !== undefined) return top === "terraform" && /^extra_arguments$|_hook$/.test(name) ? 1 : undefined;
    return name === "include" && /^\{\s*"(path|expose|merge_strategy)"/.test(text) ? 0 : TERRAGRUNT_LABELS.get(name);
  },
  strings: () => "template",
};
