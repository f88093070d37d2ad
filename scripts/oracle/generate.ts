import { CONSTRAINTS, GRAMMAR } from "./grammar.js";

export type Random = () => number;

/** Park and Miller's generator: the same seed gives the same expressions everywhere. */
export function seeded(seed: number): Random {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

function pick(options: readonly string[], random: Random): string {
  return options[Math.floor(random() * options.length)] ?? "";
}

/** Fills each slot of a form. `onLeaf` may put something else in a leaf's place. */
export function fill(form: string, depth: number, random: Random, onLeaf = (leaf: string): string => leaf): string {
  return form.replace(/‹(\w+)›/g, (_, name: string) => {
    const kind = GRAMMAR[name];
    if (!kind) throw new Error(`the grammar has no kind ${name}`);
    if (!kind.forms || depth === 0 || random() < 0.4) return onLeaf(pick(kind.leaves, random));
    return fill(pick(kind.forms, random), depth - 1, random, onLeaf);
  });
}

export const FORMS: readonly string[] = Object.values(GRAMMAR).flatMap((kind) => kind.forms ?? []);

/** Each form many times over, with plain arguments and with nested ones. */
export function generateExpressions(random: Random, timesEach: number): string[] {
  const all = FORMS.flatMap((form) => Array.from({ length: timesEach }, (_, round) => fill(form, round % 3, random)));
  return [...new Set(all)];
}

export function generateVariables(random: Random, timesEach: number): { type: string; value: string }[] {
  return CONSTRAINTS.flatMap(([type, form]) =>
    [...new Set(Array.from({ length: timesEach }, () => fill(form, 0, random)))].map((value) => ({ type, value })),
  );
}
