import type { Literal } from "../../hcl/ast.js";
import { membersOf } from "../../values/value.js";
import {
  attributeOf,
  type Block,
  type Body,
  contains,
  defineTerraformRule,
  expressionAt,
  type Range,
  type ResourceInstance,
  textOf,
  type Value,
  walk,
} from "../api.js";

// Also with the remains of an interpolation around it: "$var.x", "{var.x}".
const REFERENCE = /^\$?\{?((\w+)\.([\w-]+)(?:\.([\w-]+))?(?:\.[\w-]+|\[\d+\]|\["[\w./-]+"\])*)\}?$/;
// "local.conf" and "local.dev" name a file or a host as often as not.
const FILE_OR_HOST =
  /^local\.(conf|cfg|cf|ini|json|ya?ml|toml|env|xml|properties|sh|js|lua|php|py|txt|com|dev|io|lan|test)$/;
// Their second argument is a text to look for.
const SEARCHES = /^(replace|strcontains|startswith|endswith|trimprefix|trimsuffix|contains|index|lookup)$/;
// Every resource type has an underscore.
const MAY_HOLD_ONE = /"[${]{0,2}(var|local|module|each|count|data|[a-z0-9]+_\w+)\./;
// In these, Terraform 0.11 wrote references in quotes, and later releases still read them.
const TAKES_QUOTES = new Set(["depends_on", "provider", "lifecycle"]);

interface Written {
  readonly range: Range;
  readonly text: string;
  readonly isYaml: boolean;
}

function exists(
  { module: { declarations }, resource }: ResourceInstance,
  [, whole, first, second = "", third]: RegExpExecArray,
): boolean {
  switch (first) {
    case "var":
      return declarations.variables.has(second);
    case "local":
      return declarations.locals.has(second);
    case "module":
      return third !== undefined && declarations.calls.has(second);
    case "each":
      return (second === "key" || second === "value") && attributeOf(resource.block, "for_each") !== undefined;
    case "count":
      return second === "index" && attributeOf(resource.block, "count") !== undefined;
    case "data":
      return declarations.resource(`data.${second}.${third}`) !== undefined && whole !== `data.${second}.${third}`;
    default:
      // Without an attribute it is an address, which people put in annotations on purpose. No block can read itself.
      return third !== undefined && ![undefined, resource].includes(declarations.resource(`${first}.${second}`));
  }
}

/** The string literals that are values: the keys of objects and the names of Helm settings are paths by nature. */
function valuesIn(body: Body, isSetting: boolean, found: Literal[]): Literal[] {
  for (const { name, expression } of body.attributes) {
    if (TAKES_QUOTES.has(name) || (isSetting && name === "name")) continue;
    const names = new Set<unknown>();
    walk(expression, (node) => {
      if (node.kind === "literal" && typeof node.value === "string" && !names.has(node)) found.push(node);
      if (node.kind === "reference" || node.kind === "access")
        for (const step of node.steps) if (step.kind === "index") names.add(step.key);
      if (node.kind === "call" && SEARCHES.test(node.name)) names.add(node.args[1]);
      if (node.kind !== "object") return;
      for (const { key, value } of node.items)
        names.add(key).add(name.startsWith("set") && key.kind === "literal" && key.value === "name" && value);
    });
  }
  for (const block of body.blocks)
    if (!TAKES_QUOTES.has(block.type)) valuesIn(block, block.type.startsWith("set"), found);
  return found;
}

const lookalikes = new WeakMap<Block, Written[]>();

/** Kept, since a shared module is asked once for every call. */
function lookalikesIn(block: Block): Written[] {
  const found =
    lookalikes.get(block) ??
    (MAY_HOLD_ONE.test(textOf(block)) ? valuesIn(block, false, []) : []).map((range) => ({
      range,
      text: String(range.value),
      isYaml: false,
    }));
  lookalikes.set(block, found);
  return found;
}

/** The scalars of a manifest that are written in a heredoc of its own block. */
function heredocValues(value: Value, block: Block): Written[] {
  if (value.kind !== "string") return [...membersOf(value)].flatMap((member) => heredocValues(member, block));
  const { at } = value;
  return at && !expressionAt(at) && !value.from && contains(block, at)
    ? [{ range: at, text: value.value, isYaml: true }]
    : [];
}

export default defineTerraformRule({
  id: "quoted-reference",
  summary: "A reference in quotes is plain text, not the value that it names",
  level: "warning",
  fixable: true,
  check({ cluster, report }) {
    const oneOfEach = new Map(
      cluster.instances.map((instance) => [
        `${instance.module.node.key} ${instance.resource.block.start} ${instance.resource.address}`,
        instance,
      ]),
    );
    for (const instance of oneOfEach.values()) {
      const { block } = instance.resource;
      const manifests = cluster
        .objectsOf(instance)
        .filter(({ origin }) => origin.isManifest && textOf(block).includes("<<"));
      const candidates = [...lookalikesIn(block), ...manifests.flatMap(({ root }) => heredocValues(root.value, block))];
      for (const { range, text: written, isYaml } of candidates) {
        const match = REFERENCE.exec(written);
        if (!match || FILE_OR_HOST.test(written) || !exists(instance, match)) continue;
        const [, reference = ""] = match;
        const template = `"\${${reference}}"`;
        const inJson = JSON.stringify(template.slice(1, -1));
        const text = isYaml ? template : range.file.path.endsWith(".json") ? inJson : reference;
        report({
          at: { range, instance },
          message: `${instance.resource.address} gets the text "${reference}", not the value of ${reference}`,
          help: `write ${text}${text === reference ? " without quotes" : ""}`,
          fix: { title: "Make it a reference", safe: false, edits: [{ range, text }] },
        });
      }
    }
  },
});
