import { string } from "../../../values/value.js";
import { keyFault, LABEL_VALUE } from "../../api/labels.js";
import { LABEL, LABEL_WITH_LETTER_FIRST, nameFault, type NameSyntax, SUBDOMAIN } from "../../api/names.js";
import { listOf, optional } from "../values.js";
import { type Overload, overload } from "./overload.js";
import { isDate } from "./times.js";
import { isUrl } from "./urls.js";

/** Why a text is not of the format. The server has other words for it, and may give several reasons. */
type Check = (text: string) => string | undefined;

function name(syntax: NameSyntax): Check {
  return (text) => (text === "" ? "is empty" : nameFault(string(text), syntax));
}

/** The start of a generated name may end in a dash. The server then overlooks the character before that, too. */
function prefix(syntax: NameSyntax): Check {
  return (text) => name(syntax)(text.replace(/.-$/s, "a"));
}

function matching(isValid: (text: string) => boolean, fault: string): Check {
  return (text) => (isValid(text) ? undefined : fault);
}

function isDateTime(text: string): boolean {
  const [day = "", clock = ""] = text.toLowerCase().split("t");
  return isDate(day) && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/.test(clock);
}

const FORMATS: ReadonlyMap<string, Check> = new Map([
  ["dns1123Label", name(LABEL)],
  ["dns1123Subdomain", name(SUBDOMAIN)],
  ["dns1035Label", name(LABEL_WITH_LETTER_FIRST)],
  ["dns1123LabelPrefix", prefix(LABEL)],
  ["dns1123SubdomainPrefix", prefix(SUBDOMAIN)],
  ["dns1035LabelPrefix", prefix(LABEL_WITH_LETTER_FIRST)],
  ["qualifiedName", (text) => keyFault(string(text))],
  ["labelValue", (text) => nameFault(string(text), LABEL_VALUE)],
  ["uri", matching(isUrl, "is no URI")],
  [
    "uuid",
    matching((text) => /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text), "does not match the UUID format"),
  ],
  ["byte", matching((text) => text.length % 4 === 0 && /^[a-z\d+/]+={0,2}$/i.test(text), "invalid base64")],
  ["date", matching(isDate, "invalid date")],
  ["datetime", matching(isDateTime, "invalid datetime")],
]);

export const NAMED_FORMATS: readonly Overload[] = [
  ...[...FORMATS.keys()].map((value) => overload(`format.${value}`, [], () => ({ type: "format", value }))),
  overload("format.named", ["string"], (value) => optional(FORMATS.has(value) ? { type: "format", value } : undefined)),
  overload(".validate", ["format", "string"], ({ value }, text) => {
    const fault = FORMATS.get(value)?.(text);
    return optional(fault === undefined ? undefined : listOf([fault]));
  }),
];
