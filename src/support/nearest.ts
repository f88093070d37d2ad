import { distance } from "fastest-levenshtein";

function fold(text: string): string {
  return text.toLowerCase().replace(/[-_]/g, "");
}

/** The candidate that a misspelt word most likely means, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.max(1, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const gap = distance(fold(word), fold(candidate));
    if (gap < least) [best, least] = [candidate, gap];
  }
  return best;
}

/** `; did you mean "x"?`, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const meant = nearest(word, candidates);
  return meant === undefined ? "" : `; did you mean "${meant}"?`;
}

/**
 * Stricter than `nearest`, for a word that may well be right: the candidate differs only in case, in dashes and
 * underscores, by one letter, or by two letters that changed places. A word with another number is another word.
 */
export function slipOf(word: string, candidates: Iterable<string>): string | undefined {
  const own = fold(word);
  const isSwap = (other: string): boolean => {
    const at = [...own].findIndex((letter, index) => letter !== other[index]);
    return own.slice(0, at) + own.charAt(at + 1) + own.charAt(at) + own.slice(at + 2) === other;
  };
  const isSlip = (other: string): boolean =>
    own === other ||
    (Math.max(own.length, other.length) >= 5 &&
      own.replace(/\d/g, "") !== other.replace(/\d/g, "") &&
      (distance(own, other) === 1 || isSwap(other)));
  return [...candidates].find((candidate) => candidate !== word && isSlip(fold(candidate)));
}
