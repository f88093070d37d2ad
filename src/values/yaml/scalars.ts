import { parseNumber } from "../numbers.js";
import { bool, NULL, string, unknown, type Value } from "../value.js";

/**
 * Who reads the text. `yamldecode` reads numbers and dates in its own way, and merges no list. Kubernetes' tools follow
 * YAML 1.1, where `0644` is octal. So does Helm, for the files of a chart. Kustomize takes `yes` and `no` for
 * texts, and refuses a key that is written twice.
 */
export type Dialect = "terraform" | "kubernetes" | "helm" | "kustomize";

const WORDS = new Map<string, Value>([
  ...["", "~", "null", "Null", "NULL"].map((word) => [word, NULL] as const),
  ..."y Y yes Yes YES on On ON true True TRUE".split(" ").map((word) => [word, bool(true)] as const),
  ..."n N no No NO off Off OFF false False FALSE".split(" ").map((word) => [word, bool(false)] as const),
]);

const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$/;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt](\d\d?):(\d\d?):(\d\d?)(?:\.\d+)?(Z|[-+]\d\d:\d\d)| (\d\d?):(\d\d?):(\d\d?)(?:\.\d+)?)?$/;

function timestamp(text: string): Value | undefined {
  const match = TIMESTAMP.exec(text);
  if (!match) return undefined;
  const field = (index: number): string => (match[index] ?? match[index + 4] ?? "0").padStart(2, "0");
  const local = `${field(1)}-${field(2)}-${field(3)}T${field(4)}:${field(5)}:${field(6)}`;
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) return undefined;
  return string(local + (match[7] ?? "Z").replace(/[-+]00:00/, "Z"));
}

function integer(text: string): Value {
  const size = BigInt(text.replace(/^[-+]/, ""));
  return parseNumber(String(text.startsWith("-") ? -size : size));
}

/** What a scalar without quotes or a tag means. */
export function resolvePlain(text: string, dialect: Dialect): Value {
  const word = WORDS.get(text);
  if (word && (dialect !== "kustomize" || word.kind === "null" || /^(true|false)$/i.test(text))) return word;
  if (!/^[-+.\d]/.test(text)) return string(text);
  if (NOT_FINITE.test(text)) return unknown("a number is not finite");
  if (dialect === "terraform") {
    if (/^(0x[\da-fA-F]+|0o[0-7]+)$/.test(text)) return integer(text);
    return DECIMAL.test(text) ? parseNumber(text) : (timestamp(text) ?? string(text));
  }
  const digits = text.replaceAll("_", "").replace(/^([-+]?0)([0-7]+)$/, "$1o$2");
  if (/^[-+]?0(x[\da-f]+|o[0-7]+|b[01]+)$/i.test(digits)) return integer(digits);
  if (DECIMAL.test(digits)) return parseNumber(digits);
  return (dialect === "kustomize" ? timestamp(text) : undefined) ?? string(text);
}
