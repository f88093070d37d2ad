import { type Range, type SourceFile, textOf } from "../../files/source.js";

const SECRET_KIND = /\bkind["']?[ \t]*[:=][ \t]*["']?Secret\b/;
const DATA_KEY = /^["']?(string_?)?data["']?[ \t]*:/i;
const FLOW_DATA = /\b(?:string_?)?data["']?\s*:\s*\{((?:\$\{[^}]*\}|[^}])*)/gi;
const LITERALS = /\bliterals?["']?:/;
const FLOW_VALUE = /:\s*("(?:\\.|[^"\\])*"|'[^']*'|[^,\n]+)/g;

interface Line {
  readonly start: number;
  readonly text: string;
  /** Where its first key or value starts, after the dashes of list items. */
  readonly column: number;
  readonly startsItem: boolean;
}

function linesOf({ file, start, end }: Range): Line[] {
  return [...file.text.slice(start, end).matchAll(/^([ \t]*(?:- +)*)[^\s#%].*/gm)].map((match) => {
    const [text, lead = ""] = match;
    return { start: start + match.index, text, column: lead.length, startsItem: lead.includes("-") };
  });
}

/** The lines of the mapping that has a key on the given line. */
function mappingAround(lines: readonly Line[], index: number, column: number): Line[] {
  const isInside = (line: Line | undefined): line is Line =>
    line !== undefined && line.column >= column && !line.text.startsWith("---");
  const isFirst = (line: Line | undefined): boolean => line?.column === column && line.startsItem;
  let [first, last] = [index, index];
  while (!isFirst(lines[first]) && isInside(lines[first - 1])) first -= 1;
  while (isInside(lines[last + 1]) && !isFirst(lines[last + 1])) last += 1;
  return lines.slice(first, last + 1);
}

/** A template's `${…}` is code, which may be shown. */
export function withoutInterpolations(file: SourceFile, start: number, text: string): Range[] {
  return [...text.matchAll(/\$\{[^}]*\}|((?:(?!\$\{)\S)(?:(?!\$\{).)*)/g)]
    .filter(([, plain]) => plain !== undefined)
    .map(({ 0: piece, index }) => ({ file, start: start + index, end: start + index + piece.trimEnd().length }));
}

function blockValues(file: SourceFile, mapping: readonly Line[], column: number): Range[] {
  let keyColumn: number | undefined;
  let isData = false;
  return mapping.flatMap(({ start, text, column: own }) => {
    if (own === column) {
      [isData, keyColumn] = [DATA_KEY.test(text.slice(own)), undefined];
      return [];
    }
    if (!isData) return [];
    keyColumn ??= own;
    const from = own === keyColumn ? text.indexOf(":") + 1 : 0;
    return withoutInterpolations(file, start + from, text.slice(from));
  });
}

function flowValues({ file, start, end }: Range): Range[] {
  return [...file.text.slice(start, end).matchAll(FLOW_DATA)].flatMap(({ 0: whole, 1: body = "", index }) =>
    [...body.matchAll(FLOW_VALUE)].flatMap(({ 0: pair, 1: value = "", index: offset }) =>
      withoutInterpolations(
        file,
        start + index + whole.length - body.length + offset + pair.length - value.length,
        value,
      ),
    ),
  );
}

/** The lines that belong to a key. Its list items may start in the key's own column. */
function linesUnder(lines: readonly Line[], index: number): Line[] {
  const column = lines[index]?.column ?? 0;
  let end = index + 1;
  while ((lines[end]?.column ?? 0) > column) end += 1;
  return lines.slice(index, end);
}

/** What follows the `=` of each of a kustomization's `literals`, or all of one that has none. */
function literalsOfGenerators(text: Range): Range[] {
  const lines = textOf(text).includes("secretGenerator") ? linesOf(text) : [];
  const under = (all: readonly Line[], key: RegExp): Line[] =>
    all.flatMap((line, index) => (key.test(line.text) ? linesUnder(all, index) : []));
  return under(under(lines, /\bsecretGenerator["']?:/), LITERALS).flatMap(({ start, text: line, column }) => {
    const key = LITERALS.exec(line);
    const after = key ? key.index + key[0].length : column;
    const from = after + (/^[\s["']*[\w.-]+=(?![=\s]*$)/.exec(line.slice(after))?.[0].length ?? 0);
    return withoutInterpolations(text.file, start + from, line.slice(from));
  });
}

/** The values that JSON patches put into the data of a Secret, where the operation has one line. */
function patchesOfSecrets(text: Range): Range[] {
  if (!SECRET_KIND.test(textOf(text))) return [];
  return linesOf(text).flatMap(({ start, text: line }) =>
    /\bpath["']?: *["']?\/(data|stringData)\b/.test(line)
      ? [...line.matchAll(/(?<=\bvalue["']?: )[^}]+|(?<="value":)[^}]+/g)].flatMap(({ 0: value, index }) =>
          withoutInterpolations(text.file, start + index, value),
        )
      : [],
  );
}

/**
 * The data of each Secret in a YAML or JSON text. It goes by the layout alone, so that it also works on a template,
 * on a text that does not parse, and on one that no resource applies.
 */
export function secretsInYaml(text: Range): Range[] {
  return [...dataOfSecrets(text), ...literalsOfGenerators(text), ...patchesOfSecrets(text)];
}

function dataOfSecrets(text: Range): Range[] {
  if (!SECRET_KIND.test(textOf(text))) return [];
  const { file } = text;
  const lines = linesOf(text);
  return lines.flatMap((line, index) => {
    if (!SECRET_KIND.test(line.text)) return [];
    const mapping = mappingAround(lines, index, line.column);
    const [first = line, last = line] = [mapping[0], mapping.at(-1)];
    const extent = { file, start: first.start, end: last.start + last.text.length };
    return [...blockValues(file, mapping, line.column), ...flowValues(extent)];
  });
}
