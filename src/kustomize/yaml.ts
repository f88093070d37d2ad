import type { Range, SourceFile } from "../files/source.js";
import { copyWith } from "../values/copy.js";
import { marked } from "../values/marks.js";
import { string, type StringValue, unknown, type Value } from "../values/value.js";
import { YamlFault } from "../values/yaml/errors.js";
import { InterpolatedYaml } from "../values/yaml/interpolated.js";
import { withLineFeeds } from "../values/yaml/line-ends.js";
import { parseYaml } from "../values/yaml/parse.js";
import { YamlReader } from "../values/yaml/reader.js";
import { encodedValue } from "../values/yaml/round-trip.js";
import { type Dialect, resolvePlain } from "../values/yaml/scalars.js";
import type { YamlSource } from "../values/yaml/source.js";
import { BuildFailure, BuildGap } from "./errors.js";
import { child, standingAt, mapScalars, withChild } from "./nodes.js";

/** A file has no holes and no marks, and each offset is its own. */
function fileSource(file: SourceFile, dialect: Dialect): YamlSource {
  return {
    text: withLineFeeds(file.text),
    lineHoles: [],
    structure: undefined,
    rangeOf: (start, end) => ({ file, start, end }),
    scalar: ({ text, isPlain, start, end }) =>
      copyWith(isPlain ? resolvePlain(text, dialect) : string(text), { at: { file, start, end } }),
  };
}

/** Why a value that SOPS has encrypted is not known. */
export const ENCRYPTED = "it is encrypted by SOPS";

export function isEncryptedBySops(text: string): boolean {
  return text.includes("ENC[AES256_GCM,");
}

/** What is left to see of a document once SOPS has decrypted it. */
function decrypted(document: Value): Value {
  if (child(document, "sops")?.kind !== "object") return document;
  return mapScalars(withChild(document, ["sops"], undefined), (scalar) =>
    scalar.kind === "string" && isEncryptedBySops(scalar.value) ? standingAt(scalar, unknown(ENCRYPTED)) : scalar,
  );
}

function documentsOf(source: YamlSource, dialect: Dialect): Value[] {
  try {
    const reader = new YamlReader(source, parseYaml(source.text), dialect);
    const documents: Value[] = [];
    while (reader.hasDocument) documents.push(reader.document());
    return documents.filter(({ kind }) => kind !== "null").map(decrypted);
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    const start = Math.max(0, Math.min(error.start, source.text.trimEnd().length - 1));
    const at = source.rangeOf(start, start + 1);
    if (!error.isCertain) throw new BuildGap("unknown-build", `its YAML cannot be read: ${error.message}`, at);
    throw new BuildFailure(`the YAML is not valid: ${error.message}`, at, "correct the YAML");
  }
}

const decoded = new WeakMap<SourceFile, Map<Dialect, readonly Value[]>>();

/** The documents of a file that are not empty. Each file is parsed once. */
export function documentsInFile(file: SourceFile, dialect: Dialect): readonly Value[] {
  const known = decoded.get(file) ?? new Map<Dialect, readonly Value[]>();
  const documents = known.get(dialect) ?? documentsOf(fileSource(file, dialect), dialect);
  decoded.set(file, known.set(dialect, documents));
  return documents;
}

/** kustomize prints a folded scalar and reads it again, which adds a line break before each part that is indented further. */
export function refolded(document: Value): Value {
  return mapScalars(document, (text) => {
    const isFolded = text.kind === "string" && text.at?.file.text[text.at.start] === ">";
    if (!isFolded || !/^\n*[^ \t\n]/.test(text.value)) return text;
    const printed = text.value.replace(/^[^ \t\n].*\n(?=\n*[ \t])/gm, "$&\n");
    return printed === text.value ? text : standingAt(text, string(printed));
  });
}

/** A block scalar whose lines lead back to their places in its file. */
function withLineSpans(text: StringValue): StringValue {
  const { at, value } = text;
  if (!at || text.spans?.length || text.from || at.file.text[at.start] !== "|") return text;
  let [offset, searched] = [0, at.file.text.indexOf("\n", at.start)];
  const spans = value.split("\n").flatMap((line) => {
    const [from, start] = [offset, line ? at.file.text.indexOf(line, searched) : -1];
    offset += line.length + 1;
    if (start < 0 || start > at.end) return [];
    searched = start + line.length;
    return { offset: from, length: line.length, at: { file: at.file, start, end: searched } };
  });
  return copyWith(text, { spans });
}

/** The documents in a text that is written inside another file, such as a patch. */
export function documentsInText(text: Value, dialect: Dialect, fallback: Range): readonly Value[] {
  const original = encodedValue(text);
  if (original) return [original];
  if (text.kind !== "string" && (text.kind !== "unknown" || !text.parts))
    throw new BuildGap("unknown-build", "a text of YAML in it is not known", text.at);
  const source = new InterpolatedYaml(
    text.kind === "string" ? withLineSpans(text) : text,
    text.at ?? fallback,
    dialect,
  );
  try {
    return documentsOf(source, dialect).map((document) => marked(document, text.wholeTextMarks));
  } catch (error) {
    // What is not known may mend the text.
    if (text.kind === "string" || !(error instanceof BuildFailure)) throw error;
    throw new BuildGap("unknown-build", "a text of YAML in it is not known", text.at);
  }
}
