import type { YAMLError } from "yaml";

// Terraform, Helm and kubectl read YAML with ports of libyaml, which lets some faults against the specification pass.

const PROBLEMS: readonly (readonly [RegExp, string])[] = [
  [/^Tabs are not/, "a tab is used to indent"],
  [/^Missing closing/, "a quote is not closed"],
  [/end with a [\]}]/, "a bracket is not closed"],
  [/^Nested mappings|^A block sequence/, 'a line is indented too far, or a value that holds ": " has no quotes'],
  [/same column|^Sequence item without|less indented/, "a line is not indented like the ones beside it"],
  [/^Implicit (map )?keys/, 'a line is indented wrongly, or lacks the ": " after its key'],
  [/^Plain value cannot start/, "a value that starts with this character needs quotes"],
  [/^Invalid escape/, "a backslash in double quotes starts no known escape"],
  [/^Missing ,/, "a comma is missing"],
];

/** In our own words: the library's message may quote the text, which may be secret. */
export function problemOf({ message }: YAMLError): string {
  return PROBLEMS.find(([pattern]) => pattern.test(message))?.[1] ?? "this cannot stand here";
}

function occurrences(text: string, character: string): number {
  return text.split(character).length - 1;
}

/** libyaml does not mind how the lines inside quotes and brackets are indented, so long as these are closed. */
function mayPass({ message, pos: [offset] }: YAMLError, text: string): boolean {
  const quote = /^Missing closing (["'])/.exec(message)?.[1];
  if (quote) return text.includes(quote, offset);
  const closer = /end with a ([\]}])/.exec(message)?.[1];
  if (closer) return occurrences(text, closer) >= occurrences(text, closer === "]" ? "[" : "{");
  if (message.startsWith("Tabs are not"))
    return /^\s*[[{]/.test(text) || !/^ *\t\s*[\w"'-]/.test(text.slice(text.lastIndexOf("\n", offset) + 1));
  return /sufficiently indented|Comments must be separated|call stack|directive(?! indicator)|\btag\b|1024|[aA]nchor/.test(
    message,
  );
}

/** Whether the programs that read the text refuse it too. One fault that they let pass can cause all the others. */
export function isRefused(errors: readonly YAMLError[], text: string): boolean {
  // To libyaml, these separators end a line too.
  return !/[\u2028\u2029]/.test(text) && !errors.some((error) => mayPass(error, text));
}

/** Helm and kubectl stop reading where a document seems to end, as after a first line that is indented too far. */
export function mayEndEarly(text: string): boolean {
  return !/^([\w<$.][^\n]*|["'][^\n]*["']):(\s|$)/.test(text.replace(/^(\s*(#.*|---.*)?\n)*/, ""));
}
