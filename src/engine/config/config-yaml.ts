import {
  constructFromEvents,
  defineMappingTag,
  type Event,
  EVENT_ID,
  FAILSAFE_SCHEMA,
  mapTag,
  mergeTag,
  YAMLException,
} from "js-yaml";
import type { Range, SourceFile } from "../../files/source.js";
import { LimitError } from "../../support/limits.js";
import { EvaluationError, isPrimitive, string, unknown, type Value } from "../../values/value.js";
import { decodeYaml } from "../../values/yaml/decode.js";
import { NEEDS_QUOTES, UNKNOWN_ESCAPE } from "../../values/yaml/diagnose.js";
import { YamlFault } from "../../values/yaml/errors.js";
import { escapesApostrophe, parseYaml } from "../../values/yaml/parse.js";

const MOST_ALIASES = 100;

/** The parser's own reasons may quote the text. */
const PROBLEMS = [
  [/^duplicated/, "this key is written twice"],
  [/^unidentified alias/, 'an alias has no anchor; a value that starts with "*" needs quotes'],
  [/maxAliases/, `it has more than ${MOST_ALIASES} aliases`],
  [/merge/, "only a mapping can be merged"],
] as const;

interface Fault {
  readonly offset: number;
  readonly problem: string;
}

function invalid(offset: number, problem: string): Fault {
  return { offset, problem: `it is not valid YAML: ${problem}` };
}

/** The schema says what type a setting has, so a tag adds nothing. */
function withoutTag(text: string, event: Event): Event {
  if (event.type === EVENT_ID.SCALAR) {
    if (escapesApostrophe(text, event)) throw new YamlFault(UNKNOWN_ESCAPE, event.valueStart, true);
    // A pattern such as `!examples/**` is a tag with no value.
    if (event.valueStart < 0 && event.tagStart >= 0 && text[event.tagStart + 1] !== "!")
      throw new YamlFault(NEEDS_QUOTES, event.tagStart, true);
  }
  return "tagStart" in event ? { ...event, tagStart: -1, tagEnd: -1 } : event;
}

/** The data of a config file, or what keeps it from parsing. Every scalar stays text, so that 1.30 is not the number 1.3. */
export function parseConfig({ text }: SourceFile): { data: unknown } | Fault {
  const withoutEmpty = defineMappingTag(mapTag.tagName, {
    ...mapTag,
    addPair: (map, key, value) => (value === "" ? "" : mapTag.addPair(map, key, value)),
  });
  const schema = FAILSAFE_SCHEMA.withTags(withoutEmpty, mergeTag);
  try {
    const events = parseYaml(text).map((event) => withoutTag(text, event));
    const [data, ...more] = constructFromEvents(events, { source: text, schema, maxAliases: MOST_ALIASES });
    if (more.length === 0) return { data: data || {} };
    const second = [...text.matchAll(/^---(?!\S)/gm)].at(-more.length);
    return { offset: second?.index ?? 0, problem: "it holds more than one YAML document" };
  } catch (error) {
    if (error instanceof YamlFault) return invalid(error.start, error.message);
    if (error instanceof LimitError) return { offset: 0, problem: error.message };
    if (!(error instanceof YAMLException)) throw error;
    const problem = PROBLEMS.find(([reason]) => reason.test(error.reason))?.[1];
    return invalid(error.mark?.position ?? 0, problem ?? "this cannot stand here");
  }
}

/** The place of a setting's value; or of its key, if that is asked for or the value is no scalar. */
export function placeIn(file: SourceFile, steps: readonly (string | number)[], isInKey = false): Range {
  const start = { file, start: 0, end: 0 };
  const text = string(file.text, [{ offset: 0, length: file.text.length, at: { ...start, end: file.text.length } }]);
  let value: Value | undefined;
  try {
    value = decodeYaml(text, { at: start, skip: unknown, spend: () => undefined }, "kubernetes");
  } catch (error) {
    if (!(error instanceof EvaluationError || error instanceof LimitError)) throw error;
  }
  for (const step of steps) {
    if (value?.kind === "list") value = value.items[Number(step)];
    else value = value?.kind === "object" ? value.entries.get(String(step)) : undefined;
  }
  return (value && (isInKey || !isPrimitive(value)) ? value.key : undefined) ?? value?.at ?? start;
}
