import { removedArguments } from "../../kubernetes/typed/removed-arguments.js";
import { type Fields, type TypedSchema, typedSchema } from "../../kubernetes/typed/schema.js";
import { META_BLOCKS, nestedType } from "../../terraform/blocks.js";
import type { Resource } from "../../terraform/load/module.js";
import {
  addressOf,
  type Body,
  defineTerraformRule,
  expressionsIn,
  type ModuleNode,
  type Range,
  type Reference,
  type Report,
  slipOf,
} from "../api.js";
import { unguardedReferences } from "../shared/attribute-reads.js";
import { blockToAttribute } from "./block-syntax.js";

/** Its nested values are attributes, and our data does not tell those from blocks. */
const HAS_NO_BLOCKS = /^kubernetes_validating_admission_policy/;

function schemaOfBlock({ mode, type, block }: Resource): TypedSchema | undefined {
  return mode === "ephemeral" || HAS_NO_BLOCKS.test(type) || block.file.path.endsWith(".json")
    ? undefined
    : typedSchema(mode, type);
}

/** Another provider release may have this name, so only a near miss of a known one is reported. */
function meantBy(name: string, fields: Fields): string | undefined {
  return [...fields].find(([, { api }]) => api === name)?.[0] ?? slipOf(name, fields.keys());
}

function* bodyFaults(
  body: Body,
  fields: Fields,
  path: string,
  isRemoved: (path: string) => boolean,
): Generator<Omit<Report, "at"> & { range: Range }> {
  const members = [
    ...body.attributes.map(({ name, nameRange }) => ({ name, range: nameRange, block: undefined })),
    ...body.blocks.map((block) => ({ name: nestedType(block), range: block.header, block })),
  ];
  for (const { name, range, block } of members) {
    const field = fields.get(name);
    if (isRemoved(path + name) || (block && path === "" && META_BLOCKS.has(name))) continue;
    if (!field) {
      const meant = meantBy(name, fields);
      if (meant) yield { range, message: `the provider has no ${name} here`, help: `did you mean ${meant}?` };
    } else if (field.fields && !block) {
      yield {
        range,
        message: `${name} is a block here, not an argument`,
        help: `write ${name} { … }, or a dynamic block for a list`,
      };
    } else if (block && !field.fields) {
      const fix = field.collection === "map" ? blockToAttribute(block, body) : undefined;
      yield { range, message: `${name} is an argument here, not a block`, help: `write ${name} = …`, fix };
    } else if (block && field.fields) {
      const content = block.type === "dynamic" ? block.blocks.find(({ type }) => type === "content") : block;
      if (content) yield* bodyFaults(content, field.fields, `${path}${name}.`, isRemoved);
    }
  }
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
  check({ cluster, report }) {
    for (const node of new Set(cluster.instances.map(({ module }) => module.node))) {
      for (const resource of node.module.resources) {
        const schema = schemaOfBlock(resource);
        if (!schema) continue;
        const removed = removedArguments(schema.mode, schema.type);
        const isRemoved = (path: string): boolean => removed.some((one) => one.path === path);
        for (const { range, ...found } of bodyFaults(resource.block, schema.fields, "", isRemoved))
          report({ ...found, at: { range, node } });
      }
      [...readFaults(node)].forEach(report);
    }
  },
});
