import * as yaml from "yaml";
import type { Range } from "../../files/source.js";
import { LimitError } from "../../support/limits.js";
import { toPrimitive, unlessItFails } from "../convert.js";
import { copyWith } from "../copy.js";
import { marked } from "../marks.js";
import { partsOf, type Text, wholeTextMarksOf } from "../spans.js";
import { derived, mapChoice } from "../symbols.js";
import { EvaluationError, list, type ListValue, type Marks, unknown, type Value } from "../value.js";
import { isRefused, mayEndEarly, problemOf } from "./errors.js";
import { invalidYaml, NodeReader } from "./nodes.js";
import { TextOrigins } from "./origins.js";
import { withQuotedLinesJoined } from "./quoted-lines.js";
import { encodedValue } from "./round-trip.js";
import type { Dialect } from "./scalars.js";

/** What decoding needs from whoever evaluates the text. */
export interface DecodeContext {
  /** Where the text is decoded: the place of whatever has no better one. */
  readonly at: Range;
  /** Gives the unknown for something that could not be read, and a line in `--verbose`. */
  skip(reason: string): Value;
  /** Counts work against the limit on evaluation steps. */
  spend(steps: number): void;
  /** Tells of a text that is certain to be refused. */
  noteFault?(fault: {
    kind: "invalid YAML";
    at: Range;
    problem: string;
    marks?: Marks;
    inserted?: readonly Range[];
  }): void;
  /** Whoever reads the text stops after its first document, and so meets no fault in a later one. */
  readonly readsFirstOnly?: boolean;
}

const CHARACTERS_PER_STEP = 8;
/** Each takes another parse of the whole text. */
const MOST_JOINED_TEXTS = 50;

function documentsIn(written: string, context: DecodeContext, hasHoles: boolean): yaml.Document.Parsed[] {
  const parsed = (text: string): yaml.Document.Parsed[] =>
    yaml.parseAllDocuments(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  const asWritten = parsed(written);
  let [text, documents]: [string | undefined, yaml.Document.Parsed[]] = [written, asWritten];
  for (let round = 0; !hasHoles && round <= MOST_JOINED_TEXTS; round += 1) {
    const broken = documents.find(({ errors }) => errors.length > 0);
    if (!broken) return documents;
    text = withQuotedLinesJoined(text, broken);
    if (text === undefined) break;
    context.spend(text.length / CHARACTERS_PER_STEP);
    documents = parsed(text);
  }
  return asWritten;
}

/** A fault on a blank line is shown on the next line that has text, and one at the very end on the last. */
function placeOfFault(text: string, offset: number): number {
  const lineStart = text.lastIndexOf("\n", offset - 1) + 1;
  const blank = /^[ \t]*\r?\n\s*/.exec(text.slice(lineStart))?.[0];
  return Math.min(blank ? lineStart + blank.length : offset, text.trimEnd().length - 1);
}

function parse(text: Text, context: DecodeContext, dialect: Dialect): Value {
  const origins = new TextOrigins(text, context.at);
  const hasHoles = text.kind === "unknown";
  if (hasHoles && partsOf(text).some((part) => part.kind === "string" && part.value.includes("\ue000")))
    return unknown();
  context.spend(origins.text.length / CHARACTERS_PER_STEP);
  if (!hasHoles && /^(.\0){2}|^(\0.){2}/s.test(origins.text)) {
    const problem = "its encoding is UTF-16, and not UTF-8";
    context.noteFault?.({ kind: "invalid YAML", at: origins.rangeOf(0, 1), problem, marks: text.marks });
    throw new EvaluationError(invalidYaml(origins, 0, problem));
  }
  const documents = documentsIn(origins.text, context, hasHoles);
  const broken = documents.find(({ errors }) => errors.length > 0);
  const [error] = broken?.errors ?? [];
  if (broken && error) {
    const [offset, problem] = [error.pos[0], problemOf(error)];
    const message = invalidYaml(origins, offset, problem);
    if (hasHoles) return context.skip(message);
    const errors = documents.flatMap((document) => document.errors);
    if (
      !isRefused(errors, origins.text) ||
      (dialect === "kubernetes" && mayEndEarly(origins.text.slice(broken.range[0])))
    )
      return context.skip(`${message}, though a less strict parser may read it`);
    if (!context.readsFirstOnly || broken === documents[0]) {
      const start = placeOfFault(origins.text, offset);
      context.noteFault?.({
        kind: "invalid YAML",
        at: origins.rangeOf(start, start + 1),
        problem,
        marks: text.marks,
        inserted: origins.writtenIntoLine(start),
      });
    }
    throw new EvaluationError(message);
  }
  if (documents.length === 0) return list([], "tuple", hasHoles);
  const items = documents.map((document, index) => {
    const territory = {
      start: index === 0 ? 0 : document.range[0],
      end: documents[index + 1]?.range[0] ?? origins.text.length,
    };
    const value = new NodeReader(origins, dialect).read(document.contents, territory);
    return marked(value, wholeTextMarksOf(text));
  });
  return copyWith(list(items), { shape: origins.structure });
}

/** Trimming leaves no parts when a hole is at an end, and what it takes away means nothing to YAML. */
function untrimmed(text: Text): Text {
  const [inner] =
    text.kind === "unknown" && !text.parts && /^(trimspace|chomp)$/.test(text.call?.name ?? "")
      ? (text.call?.args ?? [])
      : [];
  return inner?.kind === "unknown" ? marked(untrimmed(inner), text.marks) : text;
}

/** Hands every document, empty ones too, to `select`. */
function decode(
  source: Value,
  context: DecodeContext,
  dialect: Dialect,
  select: (documents: ListValue) => Value,
): Value {
  const original = encodedValue(source);
  if (original) return select(list([original]));
  const converted = toPrimitive(source, "string");
  if (converted.kind !== "string" && converted.kind !== "unknown") throw new EvaluationError("the YAML text is null");
  const text = untrimmed(converted);
  if (text.kind === "unknown" && text.choice) {
    return mapChoice(text, (side) => unlessItFails(() => decode(side, context, dialect, select)));
  }
  if (text.kind === "unknown" && !text.parts)
    return select(list([derived([text], ([symbol]) => `yamldecode(${symbol})`)], "tuple", true));
  const documents = parse(text, context, dialect);
  return documents.kind === "list" ? select(documents) : marked(documents, text.marks);
}

/** The one document in a text, which may have holes. Each node leads back to where it is written. */
export function decodeYaml(text: Value, context: DecodeContext, dialect: Dialect = "terraform"): Value {
  return decode(text, { ...context, readsFirstOnly: dialect === "kubernetes" }, dialect, ({ items, extent }) => {
    const [first] = items;
    if (items.length > 1) throw new EvaluationError("the YAML holds more than one document", "several documents");
    if (!first && extent === "exact") throw new EvaluationError("the YAML holds no document");
    return first ?? marked(unknown("a template leaves the whole document open"), text.marks);
  });
}

/** The documents in a text, without the empty ones. */
export function decodeYamlDocuments(text: Value, context: DecodeContext, dialect: Dialect = "terraform"): Value {
  return decode(text, context, dialect, ({ items, extent, shape }) => {
    // A document that is nothing but a hole may be any number of documents.
    const open = extent === "open" || items.some((item) => item.kind === "unknown");
    return copyWith(
      list(
        items.filter((item) => item.kind !== "null" && item.kind !== "unknown"),
        "tuple",
        open,
      ),
      {
        shape,
      },
    );
  });
}

/** How many documents that are not empty a text holds; nothing if that is not known or the text is not valid. */
export function countYamlDocuments(text: Value): number | undefined {
  const at = text.at ?? { file: { path: "", text: "" }, start: 0, end: 0 };
  try {
    const documents = decodeYamlDocuments(text, { at, skip: unknown, spend: () => undefined });
    return documents.kind === "list" && documents.extent === "exact" ? documents.items.length : undefined;
  } catch (error) {
    if (error instanceof EvaluationError || error instanceof LimitError) return undefined;
    throw error;
  }
}
