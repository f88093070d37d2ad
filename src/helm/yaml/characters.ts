import { withLineFeeds } from "../../values/yaml/line-ends.js";
import { Text } from "../data/data.js";
import { withText } from "../data/text.js";
import { YamlError } from "./errors.js";

/** All that is not printable to YAML. Half a surrogate pair stands for bytes that are not UTF-8. */
const FORBIDDEN = /[^\t\n\r -~\x85\xa0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

export function hasForbiddenCharacter(text: string): boolean {
  return FORBIDDEN.test(text);
}

/** Go's parser refuses these anywhere, in a comment too. */
export function checkPrintable({ text, pieces }: Text): void {
  const found = FORBIDDEN.exec(text);
  if (!found) return;
  const code = text.charCodeAt(found.index);
  const problem =
    code >= 0xd800 && code <= 0xdfff
      ? "its encoding is not UTF-8"
      : `it holds the control character U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  const holders = pieces.filter((piece) => hasForbiddenCharacter(piece.text)).slice(0, 1);
  const isCertain = holders.every(({ guard }) => !guard?.when.length);
  throw new YamlError(problem, text.slice(0, found.index).split("\n").length, holders, isCertain);
}

export function withPlainLineEnds(source: Text): Text {
  const text = withLineFeeds(source.text);
  if (text === source.text) return source;
  let offset = 0;
  return new Text(source.pieces.map((piece) => withText(piece, text.slice(offset, (offset += piece.text.length)))));
}
