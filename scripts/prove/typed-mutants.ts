import { type Range, textOf } from "../../src/files/source.js";
import type { Block, Expression } from "../../src/hcl/ast.js";
import { attributeOf, literalString } from "../../src/hcl/walk.js";
import { MUTATIONS } from "./mutants.js";

/** A typed resource with one argument or block changed. */
export interface TypedMutant {
  readonly change: string;
  /** Its text, as the resource and the object of this name. */
  readonly textAs: (name: string) => string;
  /** The same without the change. */
  readonly originalAs: (name: string) => string;
}

type Edit = readonly [range: Range, text: string];
type Change = readonly [words: string, ...Edit];

/** They say where the request goes and how long the provider waits, and so are not the server's to judge. */
const NOT_JUDGED = /^(metadata|metadata\.(name|namespace)|wait_\w+|timeouts.*|depends_on)$/;

function* valueChanges(expression: Expression, path: string): Generator<Change> {
  if (expression.kind === "literal") {
    for (const [name, mutate] of Object.entries(MUTATIONS[typeof expression.value] ?? {})) {
      const replacement = mutate(expression.value as never);
      // Terraform converts between a number and its text.
      if (replacement === undefined || name === "as text" || replacement === expression.value) continue;
      yield [`${path} ${name}`, expression, JSON.stringify(replacement).replaceAll("${", "$$${")];
    }
  } else if (expression.kind === "tuple") {
    yield [`${path} emptied`, expression, "[]"];
    for (const [index, item] of expression.items.entries()) yield* valueChanges(item, `${path}.${index}`);
  } else if (expression.kind === "object") {
    yield [`${path} emptied`, expression, "{}"];
    for (const { key, value } of expression.items) {
      const name = literalString(key) ?? "";
      yield [`${path}.${name} misspelt key`, key, `"${name}s"`];
      yield [`${path}.${name} key with a space`, key, `"${name} x"`];
      yield* valueChanges(value, `${path}.${name}`);
    }
  }
}

function* changesIn({ attributes, blocks }: Block, prefix = ""): Generator<Change> {
  for (const attribute of attributes) {
    const path = prefix + attribute.name;
    if (NOT_JUDGED.test(path)) continue;
    yield [`${path} removed`, attribute, ""];
    yield* valueChanges(attribute.expression, path);
  }
  for (const [index, block] of blocks.entries()) {
    const path = prefix + block.type;
    if (!NOT_JUDGED.test(path)) {
      yield [`${path}[${index}] removed`, block, ""];
      yield [`${path}[${index}] emptied`, block, `${block.type} {}`];
      yield [`${path}[${index}] twice`, block, `${textOf(block)}\n${textOf(block)}`];
    }
    yield* changesIn(block, path === "metadata" ? "metadata." : `${path}[${index}].`);
  }
}

function edited(block: Block, edits: readonly Edit[]): string {
  return edits
    .toSorted(([a], [b]) => b.start - a.start)
    .reduce(
      (text, [{ start, end }, next]) => text.slice(0, start - block.start) + next + text.slice(end - block.start),
      textOf(block),
    );
}

/** Every change of one argument or block of a resource. Each mutant is an object of its own, so one apply takes them all. */
export function* typedMutantsOf(resource: Block): Generator<TypedMutant> {
  const [type, label] = resource.labels;
  const metadata = resource.blocks.find((block) => block.type === "metadata");
  const objectName = metadata && attributeOf(metadata, "name");
  if (!type || !label || !objectName) return;
  for (const [words, ...edit] of changesIn(resource)) {
    yield {
      change: `${type.text}.${label.text}: ${words}`,
      textAs: (name) => `${edited(resource, [edit, [label, `"${name}"`], [objectName, `"${name}"`]])}\n`,
      originalAs: (name) =>
        `${edited(resource, [
          [label, `"${name}"`],
          [objectName, `"${name}"`],
        ])}\n`,
    };
  }
}
