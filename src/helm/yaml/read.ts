import type { Range } from "../../files/source.js";
import type { Condition, Value } from "../../values/value.js";
import { YamlFault } from "../../values/yaml/errors.js";
import { parseYaml } from "../../values/yaml/parse.js";
import { YamlReader } from "../../values/yaml/reader.js";
import { Text } from "../data/data.js";
import { piecesOf } from "../data/text.js";
import { checkPrintable, withPlainLineEnds } from "./characters.js";
import { yamlError } from "./errors.js";
import { RenderedYaml } from "./rendered.js";

/**
 * The first document of a text, as Helm reads it. A node is placed at the user's value that it shows, or else in the
 * template of a local chart, or else at `fallback`. `holding` are the conditions under which the whole text is there.
 */
export function readYaml(text: string | Text, fallback?: Range, holding: readonly Condition[] = []): Value {
  const source = withPlainLineEnds(typeof text === "string" ? new Text(piecesOf(text)) : text);
  checkPrintable(source);
  const rendered = new RenderedYaml(source, fallback);
  try {
    return new YamlReader(rendered, parseYaml(rendered.text), "helm").document(holding);
  } catch (error) {
    throw error instanceof YamlFault ? yamlError(source, error) : error;
  }
}
