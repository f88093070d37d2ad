import { type Range, textOf } from "../../files/source.js";
import type { Value } from "../../values/value.js";
import { addSources } from "./sources.js";
import { placesOf, placesOfWord, withMasksAt, withoutQuotes } from "./words.js";

/** A shorter secret would be found inside ordinary words. */
export const SHORTEST_SEARCHED = 6;

function shortTextsOf(ranges: readonly Range[]): string[] {
  const texts = ranges.map((range) => withoutQuotes(textOf(range)));
  return [...new Set(texts)].filter((text) => text.length < SHORTEST_SEARCHED && /[\p{L}\d]/u.test(text));
}

/** Each is masked where it stands as a word in a value, and anywhere in a value that was made from it. */
export class ShortSecrets {
  private readonly forms: readonly { readonly secret: string; readonly form: string }[];

  constructor(
    all: readonly Range[],
    private readonly secretsIn: (range: Range) => readonly Range[],
    private readonly isPublic: (text: string) => boolean,
  ) {
    this.forms = shortTextsOf(all).flatMap((secret) =>
      [secret, Buffer.from(secret).toString("base64")].map((form) => ({ secret, form })),
    );
  }

  /** `text` is how `source` is shown. */
  masked(text: string, source: Value): string {
    const present = this.forms.filter(({ secret, form }) => text.includes(form) && !this.isPublic(secret));
    if (present.length === 0) return text;
    const sources: Range[] = [];
    addSources(source, new Set(), sources);
    // In a whole file that holds one somewhere, it may also be a part of any word.
    const own = shortTextsOf(sources.filter((range) => this.secretsIn(range).length > 0));
    const found = present.flatMap(({ secret, form }) =>
      (own.includes(secret) ? placesOf : placesOfWord)(text, form).map((start) => ({
        start,
        end: start + form.length,
      })),
    );
    return withMasksAt(text, found);
  }
}
