import { isPastFirstDocument } from "../../values/yaml/diagnose.js";
import type { YamlFault } from "../../values/yaml/errors.js";
import type { Piece, Text } from "../data/data.js";
import { piecesOf, sliceText } from "../data/text.js";

export class YamlError extends Error {
  constructor(
    /** It quotes nothing of the text, which may be secret. */
    reason: string,
    readonly line: number,
    /** The pieces of that line. */
    readonly pieces: readonly Piece[],
    /** Go's parser refuses it too, whatever the unknown parts are. */
    readonly isCertain: boolean,
  ) {
    super(reason);
  }
}

export function yamlError(source: Text, { message, offset, isCertain }: YamlFault): YamlError {
  const { text } = source;
  const start = text.lastIndexOf("\n", offset - 1) + 1;
  const pieces = piecesOf(sliceText(source, start, `${text}\n`.indexOf("\n", offset)));
  const isRefused = isCertain && source.isKnown && !isPastFirstDocument(text, offset);
  return new YamlError(message, text.slice(0, start).split("\n").length, pieces, isRefused);
}
