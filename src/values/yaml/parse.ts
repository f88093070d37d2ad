import { type Event, parseEvents, YAMLException } from "js-yaml";
import { firstIndex } from "../../files/range-index.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { diagnose } from "./diagnose.js";

/** Each takes another parse of the text. */
const MOST_REPAIRS = 200;
const PADDING = " ".repeat(64);
const OFFSETS = ["start", "valueStart", "valueEnd", "anchorStart", "anchorEnd", "tagStart", "tagEnd"];

/**
 * The events of a text, or a `YamlFault`. libyaml lets a line inside quotes or brackets start in any column, takes tabs there,
 * and lets a comment touch a closing quote. Our parser does not, so it gets a copy with spaces there. Offsets are those of `text`.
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
      const isOutdented = reason === "deficient indentation";
      const touchesComment = padded[offset] === "#" && /["'\]}]/.test(padded.charAt(offset - 1));
      if (!(isOutdented || touchesComment) || repairs === MOST_REPAIRS)
        throw diagnose(text, reason, original(offset), paddings.map(original));
      const before = padded.slice(lineStart, offset);
      if (isOutdented && before.includes("\t")) {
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
