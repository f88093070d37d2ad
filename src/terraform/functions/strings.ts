import { concatenate } from "../../values/concatenate.js";
import { copyWith } from "../../values/copy.js";
import { knownEnds } from "../../values/equality.js";
import { deepMarks, marked } from "../../values/marks.js";
import { partsOf, sliceText, type Text, wholeTextMarksOf } from "../../values/spans.js";
import { called } from "../../values/symbols.js";
import { bool, checkLength, checkSize, list, string, type StringValue, type Value } from "../../values/value.js";
import { type Arguments, type Builtin, fail, type Family, NOT_KNOWN, textFunction } from "./builtin.js";
import type { CallContext } from "./context.js";
import { graphemes } from "./graphemes.js";
import { replaceMatches } from "./regular-expressions.js";

const SPACE =
  "\t\n\v\f\r \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000";

/** Applies an edit that treats each character alone, so that it can go part by part. */
function eachPart(name: string, args: Arguments, index: number, edit: (known: StringValue) => Value): Value {
  const text = args.partialText(index);
  if (text.kind === "string") return edit(text);
  if (!text.parts) throw NOT_KNOWN;
  const parts = text.parts.map((part) => {
    if (part.kind === "string") return edit(part);
    const call = { name, args: args.all.with(index, part) };
    return copyWith(called(name, call.args, "string"), {
      call,
      at: part.at,
      spansLines: part.spansLines,
    });
  });
  return concatenate(parts);
}

/** Go changes case one code point at a time, and never into several. */
function changeCase(text: string, method: "toLowerCase" | "toUpperCase"): string {
  return text.replace(/\p{ASCII}+|[^]/gu, (stretch) => {
    const changed = stretch[method]();
    if (changed.length === stretch.length) return changed;
    if (stretch === "ß") return stretch;
    throw NOT_KNOWN;
  });
}

function caseFunction(name: string, method: "toLowerCase" | "toUpperCase"): Builtin {
  return {
    arity: [1, 1],
    returns: "string",
    run: (args) =>
      eachPart(name, args, 0, (text) => copyWith(sliceText(text, 0), { value: changeCase(text.value, method) })),
  };
}

function splitText(text: StringValue, separator: string): StringValue[] {
  const pieces = separator === "" ? [...text.value] : text.value.split(separator);
  checkSize(pieces.length);
  let offset = 0;
  return pieces.map((piece) => {
    const start = offset;
    offset += piece.length + separator.length;
    return sliceText(text, start, start + piece.length);
  });
}

function replaceText(text: StringValue, search: string, replacement: string): Value {
  const pieces = search === "" ? [string(""), ...splitText(text, ""), string("")] : splitText(text, search);
  checkLength(pieces.length * replacement.length);
  const between = string(replacement);
  return concatenate(pieces.flatMap((piece, index) => (index === 0 ? [piece] : [between, piece])));
}

function replace(args: Arguments, context: CallContext): Value | undefined {
  const [search, replacement] = [args.text(1), args.text(2)];
  if (search.length > 1 && search.startsWith("/") && search.endsWith("/")) {
    const text = args.partialText(0);
    return text.kind === "string" ? replaceMatches(text, search.slice(1, -1), replacement, context) : undefined;
  }
  // A longer match could lie across the edge of a hole.
  if (search.length !== 1) args.text(0);
  return eachPart("replace", args, 0, (text) => replaceText(text, search, replacement));
}

function indent(args: Arguments): Value | undefined {
  const width = args.integer(0);
  if (width < 0) fail("the width is negative");
  checkLength(width);
  return eachPart("indent", args, 1, (text) => replaceText(text, "\n", `\n${" ".repeat(width)}`));
}

function split(args: Arguments): Value | undefined {
  const separator = args.text(0);
  const text = args.partialText(1);
  const shape = deepMarks(text);
  if (text.kind === "string") {
    return copyWith(
      list(
        splitText(text, separator).map((piece) => marked(piece, args.value(0).marks)),
        "list",
      ),
      {
        shape,
      },
    );
  }
  // Any other separator may well be inside a hole. A name or a number is taken not to hold YAML's.
  if (!text.parts || !separator.includes("---")) return undefined;
  const groups: Value[][] = [[]];
  for (const part of text.parts) {
    const [first, ...rest] = part.kind === "string" ? splitText(part, separator) : [part];
    if (first) groups.at(-1)?.push(first);
    for (const piece of rest) groups.push([piece]);
  }
  const documents = groups.map((group) => marked(concatenate(group), wholeTextMarksOf(text)));
  return copyWith(
    list(
      documents,
      "list",
      text.parts.some((part) => part.kind === "unknown" && part.spansLines),
    ),
    {
      shape,
    },
  );
}

/** How many units to cut from an end of a known string. */
type Cut = (text: string) => number;

function leading(characters: string): Cut {
  const set = new Set(characters);
  return (text) => {
    let count = 0;
    for (const character of text) {
      if (!set.has(character)) break;
      count += character.length;
    }
    return count;
  };
}

function trailing(characters: string): Cut {
  return (text) => leading(characters)([...text].reverse().join(""));
}

/** Cuts both ends. With holes it answers only if each cut stops within known text. */
function trimEnds(text: Text, fromStart: Cut | undefined, fromEnd: Cut | undefined): Value | undefined {
  const parts = [...partsOf(text)];
  for (const [index, cut] of [fromStart, fromEnd].entries()) {
    if (!cut) continue;
    const position = index === 0 ? 0 : parts.length - 1;
    const part = parts[position];
    if (part?.kind !== "string") return undefined;
    const count = cut(part.value);
    if (count === part.value.length && parts.length > 1) return undefined;
    parts[position] = index === 0 ? sliceText(part, count) : sliceText(part, 0, part.value.length - count);
  }
  return concatenate(parts);
}

function trimAffix(end: "prefix" | "suffix"): Builtin {
  return {
    arity: [2, 2],
    returns: "string",
    run(args) {
      const [text, affix] = [args.partialText(0), args.text(1)];
      const present = hasAffix(text, affix, end);
      if (present === undefined) return undefined;
      if (!present || affix === "") return text;
      const parts = [...partsOf(text)];
      const position = end === "prefix" ? 0 : parts.length - 1;
      const part = parts[position];
      if (part?.kind !== "string") return undefined;
      parts[position] =
        end === "prefix" ? sliceText(part, affix.length) : sliceText(part, 0, part.value.length - affix.length);
      return concatenate(parts);
    },
  };
}

function hasAffix(text: Text, affix: string, end: "prefix" | "suffix"): boolean | undefined {
  const known = knownEnds(text)[end];
  const method = end === "prefix" ? "startsWith" : "endsWith";
  if (known[method](affix)) return true;
  return text.kind === "unknown" && affix[method](known) ? undefined : false;
}

function textTest(test: (text: Text, other: string) => boolean | undefined): Builtin {
  return {
    arity: [2, 2],
    returns: "bool",
    run(args) {
      const answer = test(args.partialText(0), args.text(1));
      return answer === undefined ? undefined : bool(answer);
    },
  };
}

function substr(args: Arguments): Value | undefined {
  const [text, offset, count] = [args.partialText(0), args.integer(1), args.integer(2)];
  const characters = graphemes(knownEnds(text).prefix);
  // The last known character could still combine with the first of the hole.
  if (text.kind === "unknown" && (offset < 0 || count < 0 || offset + count >= characters.length)) return undefined;
  const start = offset < 0 ? Math.max(characters.length + offset, 0) : offset;
  if (offset < 0 && count === 0) return undefined;
  return string(characters.slice(start, count < 0 ? undefined : start + count).join(""));
}

function join(args: Arguments): Value {
  const separator = args.partialText(0);
  const items = args.all.slice(1).flatMap((_, index) => args.elements(index + 1, { kind: "string" }));
  if (items.some((item) => item.kind === "null")) fail("a member is null");
  return concatenate(items.flatMap((item, index) => (index === 0 ? [item] : [separator, item])));
}

function title(text: string): string {
  return text.replace(/(?<=^|[^\w\x80-\u{10ffff}]|\p{White_Space})\p{L}/gu, (letter) =>
    changeCase(letter, "toUpperCase"),
  );
}

export const STRINGS: Family = {
  chomp: {
    arity: [1, 1],
    returns: "string",
    run: (args) => trimEnds(args.partialText(0), undefined, trailing("\r\n")),
  },
  endswith: textTest((text, suffix) => hasAffix(text, suffix, "suffix")),
  indent: { arity: [2, 2], returns: "string", run: indent },
  join: { arity: [2, Infinity], returns: "string", run: join },
  lower: caseFunction("lower", "toLowerCase"),
  replace: { arity: [3, 3], returns: "string", run: replace },
  split: { arity: [2, 2], marks: "rearranges", run: split },
  startswith: textTest((text, prefix) => hasAffix(text, prefix, "prefix")),
  strcontains: textTest((text, wanted) => {
    const found = partsOf(text).some((part) => part.kind === "string" && part.value.includes(wanted));
    return found || (text.kind === "string" ? false : undefined);
  }),
  strrev: textFunction((text) => graphemes(text).reverse().join("")),
  substr: { arity: [3, 3], returns: "string", run: substr },
  title: textFunction(title),
  trim: {
    arity: [2, 2],
    returns: "string",
    run: (args) => trimEnds(args.partialText(0), leading(args.text(1)), trailing(args.text(1))),
  },
  trimprefix: trimAffix("prefix"),
  trimspace: {
    arity: [1, 1],
    returns: "string",
    run: (args) => trimEnds(args.partialText(0), leading(SPACE), trailing(SPACE)),
  },
  trimsuffix: trimAffix("suffix"),
  upper: caseFunction("upper", "toUpperCase"),
};
