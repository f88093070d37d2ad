import path from "node:path";
import type { RangeEdit } from "../engine/rule.js";
import { positionOf, textOf } from "../files/source.js";
import type { Block, Expression, Literal, Reference } from "../hcl/ast.js";
import { attributeOf, expressionsIn, literalString } from "../hcl/walk.js";
import { removedArguments, usesOf } from "../kubernetes/typed/removed-arguments.js";
import type { TypedSchema } from "../kubernetes/typed/schema.js";
import { groupBy } from "../support/group-by.js";
import { addressOf } from "../terraform/instances/names.js";
import type { Module, Resource } from "../terraform/load/module.js";
import { freeReferences } from "./free-references.js";
import { strayBackendRead } from "./ingress-reads.js";
import { attributePathEdits, ingressEdits } from "./ingress.js";
import type { PortKinds } from "./ports.js";
import { Obstacle, targetOf } from "./target.js";

/** One resource's change of type, with every edit that it takes. */
export interface Move {
  readonly resource: Resource;
  readonly to: TypedSchema;
  readonly edits: readonly RangeEdit[];
  /** The module has an `import` block for it already. */
  readonly isImported: boolean;
}

export interface Left {
  readonly resource: Resource;
  readonly reason: string;
}

type Mention = Reference | Literal;

function addressIn(mention: Mention): string | undefined {
  return mention.kind === "reference"
    ? addressOf(mention).address
    : /^(data\.)?\w+\.[\w-]+/.exec(String(mention.value))?.[0];
}

/** The references in a module, by address. `moved` and `removed` blocks refer to the old state, and stay as they are. */
function mentionsIn(blocks: readonly Block[]): Map<string, Mention[]> {
  const found: Mention[] = [];
  for (const block of blocks.filter(({ type }) => type !== "moved" && type !== "removed")) {
    for (const expression of expressionsIn(block)) for (const free of freeReferences(expression)) found.push(free);
    const dependsOn = attributeOf(block, "depends_on");
    for (const item of dependsOn?.kind === "tuple" ? dependsOn.items : [])
      if (item.kind === "literal" && literalString(item)) found.push(item);
  }
  return groupBy(found, addressIn);
}

function renaming(range: Expression | Block["header"], from: string, to: string): RangeEdit {
  const start = range.start + textOf(range).indexOf(from);
  return { range: { file: range.file, start, end: start + from.length }, text: to };
}

/** The moves in a module, and the resources that cannot move. `veto` gives a reason against a move that only the caller knows. */
export function movesIn(
  module: Module,
  ports: PortKinds,
  veto: (move: Move) => string | undefined,
): { moves: Move[]; left: Left[] } {
  const blocks = module.files
    .flatMap((file) => file.blocks)
    .flatMap((block) => (block.type === "check" ? [block, ...block.blocks] : [block]));
  const declarations = groupBy(blocks, ({ type, labels }) => [type, ...labels.map(({ text }) => text)].join("."));
  const mentions = mentionsIn(module.files.flatMap((file) => file.blocks));
  const imported = new Set(
    blocks.flatMap((block) => (block.type === "import" ? (attributeOf(block, "to") ?? []) : [])),
  );

  function moveOf(resource: Resource): Move | undefined {
    const { mode, type, name, address } = resource;
    const own = declarations.get(`${mode}.${type}.${name}`) ?? [];
    const to = targetOf(resource, own);
    if (!to) return undefined;
    const references = mentions.get(address) ?? [];
    const renamed = address.replace(type, to.type);
    if (!module.isWhole) throw new Obstacle("a file of its module does not parse, and may refer to it");
    if (module.repeated.has(address)) throw new Obstacle("it is declared twice");
    if (module.resource(renamed)) throw new Obstacle(`${renamed} exists already: give one of the two another name`);
    if ([...own, ...references].some(({ file }) => file.path.endsWith(".json"))) {
      throw new Obstacle("it is declared or used in a JSON file, which is usually generated: change the generator");
    }
    const outdated = (mode === "ephemeral" ? [] : removedArguments(mode, type)).find((removed) =>
      own.some((block) => !usesOf(block, removed).next().done),
    );
    if (outdated)
      throw new Obstacle(
        `it has ${outdated.path} in a form that provider ${outdated.removedIn} dropped: correct that first`,
      );
    const isIngress = to.kind === "Ingress";
    const stray = isIngress && strayBackendRead(module, address);
    if (stray) {
      const place = `${path.basename(stray.file.path)}:${positionOf(stray.file, stray.start).line}`;
      throw new Obstacle(
        `${place} reads its backend, which has other fields in v1: there, use the value that you pass to the backend instead`,
      );
    }
    const edits = [
      ...[...own.map(({ header }) => header), ...references].map((range) => renaming(range, type, to.type)),
      ...(isIngress ? ingressEdits(own, ports) : []),
      ...references.flatMap((reference) =>
        isIngress && reference.kind === "reference" ? attributePathEdits(reference) : [],
      ),
    ];
    const move = { resource, to, edits, isImported: references.some((reference) => imported.has(reference)) };
    const objection = veto(move);
    if (objection) throw new Obstacle(objection);
    return move;
  }

  const result = { moves: [] as Move[], left: [] as Left[] };
  for (const resource of module.resources) {
    try {
      const move = moveOf(resource);
      if (move) result.moves.push(move);
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      result.left.push({ resource, reason: error.message });
    }
  }
  return result;
}
