import type { Range } from "../../files/source.js";
import { LimitError } from "../../support/limits.js";
import { copyWith } from "../../values/copy.js";
import { deferredObject } from "../../values/deferred.js";
import { marked } from "../../values/marks.js";
import { unknown, type Value } from "../../values/value.js";
import { type Guard, HOLE, type Piece, Text } from "../data/data.js";
import { piece, piecesOf, sliceText } from "../data/text.js";
import { hasForbiddenCharacter } from "../yaml/characters.js";
import { YamlError } from "../yaml/errors.js";
import { readYaml } from "../yaml/read.js";

const SEPARATOR = /(?:^|\n)---/g;
const KIND = /^["']?kind["']?:/m;
const DEFINITION = /^kind: ["']?CustomResourceDefinition\b/m;
const SCHEMA = /\n( +)openAPIV3Schema:(?=\r?\n)/g;
const PROPERTIES = /\n( +)properties:(?=\r?\n\1 +[\w"'-]+:\r?\n)/g;
const ALIAS = /[-:,[{]\s*\*[\w-]+[ \t]*[\r\n#,\]}]/;
/** A schema that is shorter than this is decoded with the rest. */
const DEFERRED_LENGTH = 2000;

/** Helm cuts at every line that starts with `---`, and trims each part. */
export function splitDocuments(whole: Text): Text[] {
  const { text } = whole;
  const documents: Text[] = [];
  let start = 0;
  for (const { index, 0: separator } of [...text.matchAll(SEPARATOR), { index: text.length, 0: "" }]) {
    const part = text.slice(start, index);
    const from = start + part.length - part.trimStart().length;
    const to = start + part.trimEnd().length;
    // A slice costs nothing, and joining the pieces again would copy megabytes of definitions.
    const joined = to > from && text[to] === "\n" ? text.slice(from, to + 1) : undefined;
    if (/^[ \t]*[^\s#]/m.test(part) || hasForbiddenCharacter(part))
      documents.push(new Text([...piecesOf(sliceText(whole, from, to)), piece("\n")], joined));
    start = index + separator.length;
  }
  return documents;
}

function deferred(block: Text, fallback: Range | undefined, guard: Guard | undefined): Piece {
  const decode = (): Value => {
    try {
      const whole = new Text([...block.pieces, piece("\n")]);
      // An object uses little of its schema. The user's own definitions are checked whole, and an alias needs its anchor.
      const isPlain = !block.pieces.some(({ at, source }) => at ?? source) && !ALIAS.test(whole.text);
      return readYaml(isPlain ? deferring(PROPERTIES, whole, fallback, guard) : whole, fallback, guard?.when);
    } catch (error) {
      if (error instanceof YamlError || error instanceof LimitError) return unknown();
      throw error;
    }
  };
  return { text: HOLE, at: undefined, source: deferredObject(decode), guard };
}

function isDefinition({ text }: Text): boolean {
  return DEFINITION.test(text);
}

/** Puts off the long blocks under the keys that a pattern finds. */
function deferring(keys: RegExp, document: Text, fallback: Range | undefined, guard: Guard | undefined): Text {
  const { text } = document;
  const pieces: Piece[] = [];
  let kept = 0;
  keys.lastIndex = 0;
  for (let match = keys.exec(text); match; match = keys.exec(text)) {
    const start = keys.lastIndex;
    const next = new RegExp(`\\n {0,${match[1]?.length}}[^\\s#]`, "g");
    next.lastIndex = start;
    const end = (keys.lastIndex = next.exec(text)?.index ?? text.length - 1);
    const block = new Text(piecesOf(sliceText(document, start, end)));
    const isSimple = block.pieces.every((one) => one.text !== HOLE && one.guard?.when.length === guard?.when.length);
    if (end - start < DEFERRED_LENGTH || !isSimple) continue;
    pieces.push(
      ...piecesOf(sliceText(document, kept, start)),
      { ...piece(" "), guard },
      deferred(block, fallback, guard),
    );
    kept = end;
  }
  return new Text([...pieces, ...piecesOf(sliceText(document, kept))]);
}

/** A document is there whenever its `kind` is. */
export function guardOfDocument(document: Text): Guard | undefined {
  if (!document.pieces.some(({ guard }) => guard)) return undefined;
  const start = Math.max(document.text.search(KIND), 0);
  return piecesOf(sliceText(document, start, start + 1)).find(({ text }) => text !== "")?.guard;
}

/** Throws a `YamlError` if it does not parse. */
export function decodeDocument(document: Text, fallback: Range | undefined): Value {
  const guard = guardOfDocument(document);
  // Definitions can be megabytes of schema, which few runs look at.
  const isLarge = document.text.length >= DEFERRED_LENGTH && isDefinition(document);
  const value = readYaml(isLarge ? deferring(SCHEMA, document, fallback, guard) : document, fallback, guard?.when);
  return copyWith(marked(value, guard?.marks), { when: guard?.when.length ? guard.when : undefined });
}
