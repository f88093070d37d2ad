import { contains, type Range } from "../../files/source.js";
import type { Expression, TemplatePart } from "../../hcl/ast.js";
import { expressionsIn, walk } from "../../hcl/walk.js";
import { LimitError } from "../../support/limits.js";
import { withCredentialsMarked } from "../../values/credentials.js";
import { describe, MASK } from "../../values/describe.js";
import { assumedNames, deepMarks } from "../../values/marks.js";
import type { Value } from "../../values/value.js";
import { locationOf } from "../findings/locations.js";
import type { Location } from "../result.js";
import type { Root } from "../roots/root.js";
import { Secrecy } from "./secrecy.js";
import { valuesAt } from "./values-at.js";
import type { Workspace } from "./workspace.js";

const MOST_VALUES = 5;
const MOST_MEMBERS = 20;
const DEEPEST = 4;

/** One thing that an expression evaluates to. */
export interface Evaluation {
  /** In HCL's notation, with secrets masked. */
  readonly text: string;
  /** The places that it came through, ending where it was written. */
  readonly trail: readonly Location[];
  readonly assumptions: readonly string[];
}

export interface Inspection {
  readonly location: Location;
  readonly values: readonly Evaluation[];
  /** Other instances or callers give further values. */
  readonly hasMore: boolean;
}

function notation(value: Value, secrecy: Secrecy, depth: number): string {
  if (secrecy.isSecret(value)) return MASK;
  if (value.kind === "unknown" && value.choice && depth < DEEPEST) {
    return [value.choice.whenTrue, value.choice.whenFalse]
      .map((side) => notation(side, secrecy, depth + 1))
      .join(" or ");
  }
  if (value.kind === "unknown" && value.symbol && !value.parts) return `(not known: ${describe(value)})`;
  if ((value.kind !== "list" && value.kind !== "object") || depth >= DEEPEST) return describe(value);
  const members: [string, Value][] =
    value.kind === "list"
      ? value.items.map((item) => ["", item])
      : [...value.entries].map(([name, member]) => [
          `${/^[\w-]+$/.test(name) ? name : JSON.stringify(name)} = `,
          member,
        ]);
  const lines = members.slice(0, MOST_MEMBERS).map(([name, member]) => name + notation(member, secrecy, depth + 1));
  if (members.length > MOST_MEMBERS || value.extent === "open") lines.push("…");
  const [open, close, comma] = value.kind === "list" ? ["[", "]", ","] : ["{", "}", ""];
  const body = lines.map((line) => `\n  ${line.replaceAll("\n", "\n  ")}${comma}`).join("");
  return `${open}${body}${body && "\n"}${close}`;
}

function evaluationOf(value: Value, secrecy: Secrecy, cwd: string): Evaluation {
  const trail: Location[] = [];
  for (let hop = value.from; hop; hop = hop.from) if (hop.at) trail.push(locationOf(hop.at, cwd));
  const assumptions = assumedNames(deepMarks(value)?.assumed);
  return { text: notation(value, secrecy, 0), trail, assumptions };
}

/** Literals and collections that are written out say what they are. */
function isWorthShowing(node: TemplatePart): node is Expression {
  return !["literal", "text", "if", "loop", "tuple", "object"].includes(node.kind);
}

/** The innermost expression at an offset. Types, providers and the paths in `ignore_changes` are no values. */
function expressionUnder({ cluster }: Root, file: string, offset: number): Expression | undefined {
  const parsed = cluster.configuration.tree.nodes
    .flatMap(({ module }) => module.files)
    .find((each) => each.file.path === file);
  if (!parsed) return undefined;
  const covers = (range: Range): boolean => contains(range, { file: parsed.file, start: offset, end: offset + 1 });
  const block = parsed.blocks.find(covers);
  const name = block?.attributes.find(covers)?.name ?? block?.blocks.find(covers)?.type ?? "";
  if (!block || ["provider", "providers", "lifecycle"].includes(name) || (block.type === "variable" && name === "type"))
    return undefined;
  let innermost: Expression | undefined;
  for (const expression of expressionsIn(block).filter(covers)) {
    walk(expression, (node) => void (covers(node) && isWorthShowing(node) && (innermost = node)));
  }
  return innermost;
}

/** What the expression at an offset evaluates to, under each root that holds its file. Locations start from `cwd`. */
export function inspect(workspace: Workspace, file: string, offset: number, cwd: string): Inspection | undefined {
  const found = new Map<string, Evaluation>();
  let location: Location | undefined;
  for (const root of workspace.rootsWith(file)) {
    const expression = expressionUnder(root, file, offset);
    if (!expression) return undefined;
    location = locationOf(expression, cwd);
    try {
      // First, because this may read files whose secrets must be known.
      const values = valuesAt(root.cluster.configuration, expression);
      const secrecy = new Secrecy(root.cluster);
      for (const value of values) {
        const evaluation = evaluationOf(withCredentialsMarked(value), secrecy, cwd);
        if (found.has(evaluation.text)) continue;
        if (found.size === MOST_VALUES) return { location, values: [...found.values()], hasMore: true };
        found.set(evaluation.text, evaluation);
      }
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
    }
  }
  return location && found.size > 0 ? { location, values: [...found.values()], hasMore: false } : undefined;
}
