// Control characters, and those that reorder or break a line unseen.
const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Text from a user's file on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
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
