import { type Event, getScalarValue, parseEvents, SCALAR_STYLE, type ScalarEvent, YAMLException } from "js-yaml";
import { firstIndex } from "../../files/range-index.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { diagnose } from "./diagnose.js";
import { YamlFault } from "./errors.js";

/** Each takes another parse of the text. */
const MOST_REPAIRS = 200;
const PADDING = " ".repeat(64);
const OFFSETS = ["start", "valueStart", "valueEnd", "anchorStart", "anchorEnd", "tagStart", "tagEnd"];

/** Whether the `|` or `>` at an offset starts a line, right under the key or dash whose value it is. */
function isBlockUnderItsKey(text: string, lineStart: number, offset: number): boolean {
  if (!/^ *[|>]$/.test(text.slice(lineStart, offset + 1))) return false;
  const lines = text.slice(0, lineStart).split("\n");
  const above = lines.findLast((line) => !/^\s*(#|$)/.test(line)) ?? "";
  const column = offset - lineStart;
  return (
    /^[ -]*$/.test(above.slice(0, column)) && /^(-|(?!- )\S.*:)( +[&!]\S+)*(\s+#.*|\s*)$/s.test(above.slice(column))
  );
}

/** What makes our parser go on where it stopped and libyaml does not: spaces at the offset, or another character for the one there. */
function repairFor(text: string, reason: string, lineStart: number, offset: number): string | undefined {
  if (reason === "deficient indentation") return PADDING;
  if (reason.startsWith("unknown escape")) return text[offset] === "'" ? '"' : undefined;
  if (text[offset] === "#" && /\S/.test(text.charAt(offset - 1))) return PADDING;
  if (reason.startsWith("missed comma")) return /^-[,\]}]/.test(text.slice(offset, offset + 2)) ? "x" : undefined;
  return isBlockUnderItsKey(text, lineStart, offset) ? PADDING : undefined;
}

/**
 * The events of a text, or a `YamlFault`. libyaml lets a line inside quotes or brackets start in any column, takes tabs there,
 * lets a comment touch what is before it, and more. Our parser does not, so it gets a repaired copy. Offsets are those of `text`.
 */
export function parseYaml(text: string, spend?: (characters: number) => void): Event[] {
  // In the first line alone, the parser would take an indented `---` for the start of a document.
  const paddings = /^[ \t]+---/.test(text) ? [0] : [];
  let padded = paddings.length > 0 ? `${PADDING.slice(1)}\n${text}` : text;
  const original = (offset: number): number => {
    const count = firstIndex(paddings, (start) => start >= offset);
    const last = paddings[count - 1];
    return last === undefined ? offset : Math.max(offset, last + PADDING.length) - count * PADDING.length;
  };
  for (let repairs = 0; ; repairs += 1) {
    spend?.(padded.length);
    try {
      const events = parseEvents(padded, { maxDepth: LIMITS.nesting });
      return paddings.length === 0 ? events : events.map((event) => moved(event, original));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const { reason } = error;
      if (reason.startsWith("nesting")) throw new LimitError("the nesting of YAML", LIMITS.nesting);
      const offset = error.mark?.position ?? 0;
      const lineStart = padded.lastIndexOf("\n", offset - 1) + 1;
      const repair = repairFor(padded, reason, lineStart, offset);
      if (!repair) throw diagnose(text, reason, original(offset), paddings.map(original));
      if (repairs === MOST_REPAIRS)
        throw new YamlFault("too many lines depart from the YAML specification", original(offset), false);
      const before = padded.slice(lineStart, offset);
      if (repair !== PADDING) {
        padded = padded.slice(0, offset) + repair + padded.slice(offset + 1);
      } else if (reason === "deficient indentation" && before.includes("\t")) {
        padded = padded.slice(0, lineStart) + before.replaceAll("\t", " ") + padded.slice(offset);
      } else if (/^(---|\.\.\.)(\s|$)/.test(padded.slice(offset, offset + 4)) && before === "") {
        // The next document starts, so what is open stays open.
        padded = padded.slice(0, offset);
      } else {
        paddings.push(offset);
        padded = padded.slice(0, offset) + PADDING + padded.slice(offset);
      }
    }
  }
}

function moved(event: Event, original: (offset: number) => number): Event {
  const members = Object.entries(event).map(([name, value]: [string, unknown]) => [
    name,
    OFFSETS.includes(name) ? original(value as number) : value,
  ]);
  return Object.fromEntries(members) as Event;
}

/** libyaml knows the escape `\'`, and our parser does not. */
export function escapesApostrophe(text: string, { style, fast, valueStart, valueEnd }: ScalarEvent): boolean {
  return style === SCALAR_STYLE.DOUBLE_QUOTED && !fast && /(?<!\\)(\\\\)*\\'/.test(text.slice(valueStart, valueEnd));
}

/** A scalar without its quotes, escapes and indentation. */
export function scalarText(text: string, event: ScalarEvent): string {
  if (!escapesApostrophe(text, event)) return getScalarValue(text, event);
  const inner = text.slice(event.valueStart, event.valueEnd).replace(/\\./g, (pair) => (pair === "\\'" ? "'" : pair));
  return getScalarValue(inner, { ...event, valueStart: 0, valueEnd: inner.length });
}
