import type { Range } from "../../files/source.js";
import type { Value } from "../../values/value.js";
import type { Chart } from "../chart/chart.js";
import { decodeDocument, splitDocuments } from "../render/documents.js";
import { YamlError } from "../yaml/errors.js";
import { restored, schemasIn, stored, type StoredValue } from "./stored-value.js";

/**
 * The documents of a file in an archive's `crds` folder. Once they are kept, the file is read only if a schema is needed.
 * Nothing without a memo, or if the file has a fault.
 */
export function stockDefinitions(chart: Chart, name: string, at: Range | undefined): Value[] | undefined {
  if (!chart.memo) return undefined;
  let documents: Value[] | undefined;
  let schemas: Value[] | undefined;
  const read = (): Value[] =>
    (documents ??= splitDocuments(chart.text(name, false)).map((text) => decodeDocument(text, at)));
  const anchors = { at, names: [], schemas: () => (schemas ??= read().flatMap(schemasIn)) };
  const known = chart.memo.get<StoredValue[]>(name);
  if (known) return known.map((document) => restored(document, anchors));
  try {
    const kept = read().map((value) => (value.kind === "object" ? stored(value, anchors) : undefined));
    if (kept.includes(undefined)) return undefined;
    chart.memo.set(name, kept);
    return documents;
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}
