import { positionOf, type Range } from "../../files/source.js";
import { LimitError } from "../../support/limits.js";
import { toPrimitive, unlessItFails } from "../convert.js";
import { copyWith } from "../copy.js";
import { marked } from "../marks.js";
import { partsOf, type Text, wholeTextMarksOf } from "../spans.js";
import { derived, mapChoice } from "../symbols.js";
import { EvaluationError, list, type ListValue, type Marks, unknown, type Value } from "../value.js";
import { NEEDS_QUOTES } from "./diagnose.js";
import { YamlFault } from "./errors.js";
import { InterpolatedYaml } from "./interpolated.js";
import { parseYaml } from "./parse.js";
import { YamlReader } from "./reader.js";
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

/** A fault on a blank line is shown on the next line that has text, and one at the very end on the last. */
function placeOfFault(text: string, offset: number): number {
  const lineStart = text.lastIndexOf("\n", offset - 1) + 1;
  const blank = /^[ \t]*\r?\n\s*/.exec(text.slice(lineStart))?.[0];
  return Math.min(blank ? lineStart + blank.length : offset, text.trimEnd().length - 1);
}

/** Helm and kubectl stop reading where a document seems to end, as after a first line that is indented too far. */
function mayEndEarly(document: string): boolean {
  return !/^([\w<$.][^\n]*|["'][^\n]*["']):(\s|$)/.test(document.replace(/^(\s*(#.*|---.*)?\n)*/, ""));
}

function messageOf(source: InterpolatedYaml, { start, message }: YamlFault): string {
  const at = source.rangeOf(start, start + 1);
  return `the YAML is not valid at line ${positionOf(at.file, at.start).line}: ${message}`;
}

/** Throws if the text is certain to be refused, and otherwise gives an unknown. */
function refuse(
  text: Text,
  source: InterpolatedYaml,
  fault: YamlFault,
  context: DecodeContext,
  dialect: Dialect,
): Value {
  const message = messageOf(source, fault);
  if (text.kind === "unknown") return context.skip(message);
  const documentStart = source.text.lastIndexOf("\n---", fault.start - 2) + 1;
  if (!fault.isCertain || (dialect !== "terraform" && mayEndEarly(source.text.slice(documentStart))))
    return context.skip(`${message}, though a less strict parser may read it`);
  const isInFirstDocument = !/^[ \t]*[^\s#%]/m.test(source.text.slice(0, documentStart));
  if (isInFirstDocument || !context.readsFirstOnly) {
    const start = placeOfFault(source.text, fault.start);
    const [at, inserted] = [source.rangeOf(start, start + 1), source.writtenIntoLine(start)];
    context.noteFault?.({ kind: "invalid YAML", at, problem: fault.message, marks: text.marks, inserted });
  }
  throw new EvaluationError(message);
}

function parse(text: Text, context: DecodeContext, dialect: Dialect): Value {
  const source = new InterpolatedYaml(text, context.at, dialect);
  const hasHoles = text.kind === "unknown";
  if (hasHoles && partsOf(text).some((part) => part.kind === "string" && part.value.includes("\ue000")))
    return unknown();
  if (!hasHoles && /^(.\0){2}|^(\0.){2}/s.test(source.text))
    return refuse(text, source, new YamlFault("its encoding is UTF-16, and not UTF-8", 0, true), context, "terraform");
  let reader: YamlReader | undefined;
  const items: Value[] = [];
  try {
    const events = parseYaml(source.text, (characters) => context.spend(characters / CHARACTERS_PER_STEP));
    reader = new YamlReader(source, events, dialect);
    while (reader.hasDocument) items.push(marked(reader.document(), wholeTextMarksOf(text)));
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    // No program takes a value such as `*.example.com` for an alias.
    if (reader && /^\*[^\w-]/.test(source.text.slice(error.offset, error.offset + 2)))
      return refuse(text, source, new YamlFault(NEEDS_QUOTES, error.offset, true), context, dialect);
    // The text parses, and the programs differ in what else they refuse.
    if (reader) throw new EvaluationError(messageOf(source, error));
    return refuse(text, source, error, context, dialect);
  }
  return items.length === 0 ? list([], "tuple", hasHoles) : copyWith(list(items), { shape: source.structure });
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
