import { defineMappingTag, FAILSAFE_SCHEMA, loadAll, mapTag, YAMLException } from "js-yaml";
import type { Range, SourceFile } from "../../files/source.js";
import { LimitError } from "../../support/limits.js";
import { EvaluationError, isPrimitive, string, unknown, type Value } from "../../values/value.js";
import { decodeYaml } from "../../values/yaml/decode.js";

const MOST_ALIASES = 100;

/** The data of a config file, or what keeps it from parsing. Every scalar stays text, so that 1.30 is not the number 1.3. */
export function parseConfig({ text }: SourceFile): { data: unknown } | { offset: number; problem: string } {
  const withoutEmpty = defineMappingTag(mapTag.tagName, {
    ...mapTag,
    addPair: (map, key, value) => (value === "" ? "" : mapTag.addPair(map, key, value)),
  });
  try {
    const [data, ...more] = loadAll(text, { schema: FAILSAFE_SCHEMA.withTags(withoutEmpty), maxAliases: MOST_ALIASES });
    return more.length > 0 ? { offset: 0, problem: "it holds more than one YAML document" } : { data: data || {} };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return { offset: error.mark?.position ?? 0, problem: `it is not valid YAML: ${error.reason}` };
  }
}

/** The place of a setting's value; or of its key, if that is asked for or the value is no scalar. */
export function placeIn(file: SourceFile, steps: readonly (string | number)[], isInKey = false): Range {
  const start = { file, start: 0, end: 0 };
  const text = string(file.text, [{ offset: 0, length: file.text.length, at: { ...start, end: file.text.length } }]);
  let value: Value | undefined;
  try {
    value = decodeYaml(text, { at: start, skip: unknown, spend: () => undefined });
  } catch (error) {
    if (!(error instanceof EvaluationError || error instanceof LimitError)) throw error;
  }
  for (const step of steps) {
    if (value?.kind === "list") value = value.items[Number(step)];
    else value = value?.kind === "object" ? value.entries.get(String(step)) : undefined;
  }
  return (value && (isInKey || !isPrimitive(value)) ? value.key : undefined) ?? value?.at ?? start;
}
