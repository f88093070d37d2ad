// What a template leaves for some other program to fill in.
import { type Range, textOf } from "../files/source.js";
import { child, mapMembers, mapScalars, textAt, unknownAt } from "../kustomize/nodes.js";
import type { Value } from "../values/value.js";

/** `<NAME>`, `__NAME__`, `@NAME@`, `%NAME%` and `#{name}#`, which no controller fills in. */
const TOKEN = /<[A-Z][A-Z\d_-]+>|__[A-Z][A-Z\d_]{0,80}__|([@%])[A-Z][A-Z\d_]+\1|#\{[\w.]+\}#/;
/** In a longer text, these may be HTML or a shell script. */
const SHORT_TOKEN = /^<.*>$|<[\w .-]+>|\$[A-Z_]{2}/;
/** A word for `sed`. It counts only where nobody would write it for its own sake. */
const BARE_WORD = /(?<![A-Za-z\d_])(?:[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|CHANGEME|PLACEHOLDER)(?![a-z\d])/;
const PLACES = new Set(["path", "namespace", "targetNamespace", "repoURL"]);
/** A directive or a placeholder where YAML needs a key, or braces where it needs a value. */
const TEMPLATE_LAYOUT = /^[ \t]*(?:- +)?(?:[%$]\{|\{[{%#]|<%|<[A-Z][\w-]*>[ \t\r]*$)|: +\{[{%]/m;

/** A document that is applied by hand, with each text unknown that is filled in before. */
export function withoutPlaceholders(document: Value): Value {
  // An ApplicationSet fills in its own braces, and a Kustomization the variables in its own patches.
  const fillsBraces = textAt(document, "kind") === "ApplicationSet";
  const fillsPatches = child(document, "spec", "postBuild") !== undefined;
  const isPlaceholder = (text: string, key: string, holder: string): boolean =>
    TOKEN.test(text) ||
    /\{%|%\{/.test(text) ||
    (text.includes("{{") && !fillsBraces) ||
    (key === "patch" && fillsPatches
      ? false
      : text.includes("${") || (!text.includes("\n") && SHORT_TOKEN.test(text))) ||
    ((PLACES.has(key) || (holder === "metadata" && key === "name")) && BARE_WORD.test(text));
  const visit = (value: Value, key: string, holder: string): Value => {
    if (value.kind === "string") return isPlaceholder(value.value, key, holder) ? unknownAt(value) : value;
    return mapMembers(value, (member, name) => visit(member, name, key));
  };
  return visit(document, "", "");
}

/** For what such a document deploys. `${…}` and `{{…}}` have other uses there. */
export function withoutTokens(value: Value): Value {
  return mapScalars(value, (text) => (text.kind === "string" && TOKEN.test(text.value) ? unknownAt(text) : text));
}

export function isInTemplate({ file }: Range): boolean {
  return TEMPLATE_LAYOUT.test(file.text);
}

export function holdsPlaceholder(at: Range): boolean {
  const text = textOf(at);
  return text.includes("${") || TOKEN.test(text) || SHORT_TOKEN.test(text);
}
