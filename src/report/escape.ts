// Control characters, and those that reorder or break a line unseen.
// eslint-disable-next-line no-control-regex
const UNPRINTABLE_IN_LINES = /[\0-\t\v-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

function escaped(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** As `printable`, but it keeps line feeds. */
export function printableLines(text: string): string {
  return text.replace(UNPRINTABLE_IN_LINES, escaped);
}

/** Text from a user's file on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return printableLines(text).replaceAll("\n", escaped);
}

/** As `printable`, for a line of its own in a log: a CI runner obeys `::command::` at its start, and `##[command]` anywhere. */
export function logLine(text: string): string {
  return printable(text)
    .replace(/^(\s*:):/, "$1 :")
    .replaceAll("##[", "## [");
}

/** Text that Markdown shows as it is: no markup, HTML, link or mention. */
export function markdownText(text: string): string {
  return logLine(text).replace(/[\\`*_[\]<>|&~$!#@]|:(?=\S)|(?<=www)\./gi, "\\$&");
}
