import { removedArguments } from "../../kubernetes/typed/removed-arguments.js";
import { type Fields, type TypedSchema, typedSchema } from "../../kubernetes/typed/schema.js";
import { META_ARGUMENTS, META_BLOCKS, nestedType } from "../../terraform/blocks.js";
import type { Resource } from "../../terraform/load/module.js";
import {
  addressOf,
  type Body,
  defineTerraformRule,
  expressionsIn,
  type ModuleNode,
  type Range,
  type Reference,
  type ReleaseSpan,
  type Report,
  slipOf,
  textOf,
} from "../api.js";
import { unguardedReferences } from "../shared/attribute-reads.js";
import { blockToAttribute } from "./block-syntax.js";

/** Its nested values are attributes, and our data does not tell those from blocks. */
const HAS_NO_BLOCKS = /^kubernetes_validating_admission_policy/;

/** Our data has every argument that a resource has in one of these, but for `id`. */
const KNOWN_RELEASES: ReleaseSpan = { first: "1.13.3", next: "3.1.1" };

function schemaOfBlock({ mode, type, block }: Resource): TypedSchema | undefined {
  return mode === "ephemeral" || HAS_NO_BLOCKS.test(type) || block.file.path.endsWith(".json")
    ? undefined
    : typedSchema(mode, type);
}

/** Another provider release may have this name, so only a near miss of a known one is reported. */
function meantBy(name: string, fields: Fields): string | undefined {
  return [...fields].find(([, { api }]) => api === name)?.[0] ?? slipOf(name, fields.keys());
}

type Fault = Omit<Report, "at"> & { readonly range: Range };

function bodyFaults(top: Body, schema: TypedSchema, knowsAllReleases: () => boolean): Fault[] {
  const removed = removedArguments(schema.mode, schema.type);
  const faults: Fault[] = [];
  function visit(body: Body, fields: Fields, path: string): void {
    const add = (name: string, fault: Fault): void => {
      if (!removed.some((one) => one.path === path + name)) faults.push(fault);
    };
    const addUnknown = (name: string, range: Range): void => {
      const meant = meantBy(name, fields);
      if (!meant && (schema.mode === "data" || name === "id" || !knowsAllReleases())) return;
      const help = meant ? `did you mean ${meant}?` : "remove it, or look up its name in the provider's manual";
      add(name, { range, message: `the provider has no ${name} here`, help });
    };
    for (const { name, nameRange: range } of body.attributes) {
      const field = fields.get(name);
      if (path === "" && META_ARGUMENTS.has(name)) continue;
      if (!field) addUnknown(name, range);
      else if (field.fields)
        add(name, {
          range,
          message: `${name} is a block here, not an argument`,
          help: `write ${name} { … }, or a dynamic block for a list`,
        });
    }
    for (const block of body.blocks) {
      const name = nestedType(block);
      const field = fields.get(name);
      if (path === "" && META_BLOCKS.has(name)) continue;
      if (!field) addUnknown(name, block.header);
      else if (!field.fields) {
        const fix = field.collection === "map" ? blockToAttribute(block, body) : undefined;
        add(name, {
          range: block.header,
          message: `${name} is an argument here, not a block`,
          help: `write ${name} = …`,
          fix,
        });
      } else if (!removed.some((one) => one.path === path + name)) {
        const content = block.type === "dynamic" ? block.blocks.find(({ type }) => type === "content") : block;
        if (content) visit(content, field.fields, `${path}${name}.`);
      }
    }
  }
  visit(top, schema.fields, "");
  return faults;
}

function withSplats(steps: Reference["steps"]): Reference["steps"] {
  return steps.flatMap((step) => (step.kind === "splat" ? [step, ...withSplats(step.each)] : [step]));
}

/** The step that names a block, if the next one takes an attribute of it without an index. */
function unindexedBlock(reference: Reference, schema: TypedSchema): (Range & { name: string }) | undefined {
  const steps = withSplats(reference.steps).slice(schema.mode === "data" ? 2 : 1);
  // Our data has only the arguments of a data source, which gives back the blocks of its resource.
  let fields: Fields | undefined = (typedSchema("resource", schema.type) ?? schema).fields;
  for (const [index, step] of steps.entries()) {
    if (step.kind !== "attribute") continue;
    fields = fields.get(step.name)?.fields;
    if (!fields || step.name === "timeouts") return undefined;
    const next = steps[index + 1];
    if (next?.kind === "attribute") return fields.has(next.name) ? step : undefined;
  }
  return undefined;
}

/** Most files name no typed resource outside its own header, and need not be walked. */
const MAY_REFER = /kubernetes_\w+(\s*[./#[]|"\s*\])/;

function* readFaults(node: ModuleNode): Generator<Report> {
  const { module } = node;
  const references = module.files
    .filter(({ file }) => MAY_REFER.test(file.text))
    .flatMap(expressionsIn)
    .filter((expression) => expression.kind !== "literal" && textOf(expression).includes("kubernetes_"))
    .flatMap((expression) => unguardedReferences(expression));
  for (const { reference } of references) {
    const resource = module.resource(addressOf(reference).address);
    const schema = resource && schemaOfBlock(resource);
    const step = schema && unindexedBlock(reference, schema);
    if (!step) continue;
    yield {
      at: { range: reference, node },
      message: `${step.name} of ${resource.address} is a list of blocks, so it needs an index`,
      help: `write ${step.name}[0]`,
      fix: {
        title: "Take the first block",
        safe: false,
        edits: [{ range: { file: step.file, start: step.end, end: step.end }, text: "[0]" }],
      },
    };
  }
}

export default defineTerraformRule({
  id: "typed-schema",
  summary: "A typed resource must be written and read with the provider's names and blocks",
  level: "error",
  fixable: true,
  check({ cluster, versions, report }) {
    const knowsAllReleases = (): boolean => versions.provider.share(KNOWN_RELEASES) === "all";
    for (const node of new Set(cluster.instances.map(({ module }) => module.node))) {
      for (const resource of node.module.resources) {
        const schema = schemaOfBlock(resource);
        for (const { range, ...found } of schema ? bodyFaults(resource.block, schema, knowsAllReleases) : [])
          report({ ...found, at: { range, node } });
      }
      [...readFaults(node)].forEach(report);
    }
  },
});
