import { MASK } from "../../values/describe.js";

export function placesOf(text: string, part: string): number[] {
  const places: number[] = [];
  for (let start = text.indexOf(part); start >= 0 && part !== ""; start = text.indexOf(part, start + 1))
    places.push(start);
  return places;
}

/** Only those between characters that are no letters or digits. */
export function placesOfWord(text: string, word: string): number[] {
  return placesOf(text, word).filter((start) => !/\w/.test(text.charAt(start - 1) + text.charAt(start + word.length)));
}

export function holdsWord(text: string, word: string): boolean {
  return placesOfWord(text, word).length > 0;
}

export function withoutQuotes(written: string): string {
  return written.trim().replace(/^(["'])(.*)\1$/s, "$2");
}

/** Stretches that overlap get one mask. */
export function withMasksAt(text: string, stretches: readonly { start: number; end: number }[]): string {
  let [masked, from] = ["", 0];
  for (const { start, end } of stretches.toSorted((a, b) => a.start - b.start)) {
    if (start >= from) masked += text.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return masked + text.slice(from);
}
