import { type Range, startKey } from "../../files/source.js";
import { isDefinition } from "../../kubernetes/model/object.js";
import type { Release } from "../../kubernetes/releases/release.js";
import { secretsOfObject } from "../../kubernetes/sources/secret-fields.js";
import { credentialsIn } from "../../values/credentials.js";
import { sketch } from "../../values/describe.js";
import { isPrimitive, membersOf, primitiveText, type Value } from "../../values/value.js";
import { holdsWord } from "./words.js";

/** A shorter value would be found inside the words of a Secret's data by chance. */
const SHORTEST_COMPARED = 4;

function nodesOf(value: Value): Value[] {
  const sides = value.kind === "unknown" && value.choice ? [value.choice.whenTrue, value.choice.whenFalse] : [];
  return [value, ...[...membersOf(value), ...sides].flatMap(nodesOf)];
}

/** The members of the `data` and `stringData` of the Secrets that a release's chart makes, whether or not they are sent. */
function secretDataOf({ chart, owner }: Release): Value[] {
  return (chart?.rendering?.documents ?? [])
    .flatMap(({ value }) => (isDefinition(value) ? [] : secretsOfObject(value, owner)))
    .flatMap(nodesOf);
}

/**
 * The user's values that a chart turns into a Secret's data. A result of `toYaml | b64enc` leads back only to the first
 * key that went into it. So the map around that key is secret, and so is every value whose text is in the data.
 */
function turnedIntoSecrets(release: Release, given: readonly Value[]): Value[] {
  const data = secretDataOf(release);
  if (data.length === 0) return [];
  const places = new Set(data.flatMap(({ at }) => (at ? startKey(at) : [])));
  const content = data.flatMap((one) => [sketch(one), Buffer.from(sketch(one), "base64").toString()]).join("\n");
  const isTraced = (range: Range | undefined): boolean => range !== undefined && places.has(startKey(range));
  const isInContent = (text: string): boolean =>
    text.length < SHORTEST_COMPARED
      ? text.length > 1 && holdsWord(content, text)
      : [text.split("\n", 1)[0] || text, JSON.stringify(text).slice(1, -1), text.replaceAll("'", "''")].some((form) =>
          content.includes(form),
        );
  return given
    .flatMap(nodesOf)
    .filter((node) =>
      isPrimitive(node)
        ? node.kind !== "bool" && (isTraced(node.at) || isInContent(primitiveText(node)))
        : isTraced(node.at) || [...membersOf(node)].some(({ key }) => isTraced(key)),
    );
}

/** The secrets among a release's arguments. Most are told by where they stand, since its chart may not be at hand. */
export function secretsOfRelease(release: Release): Value[] {
  const { root, settings, documents } = release;
  const given = [...documents, ...settings.map(({ value }) => value)].map(({ value }) => value);
  return [
    ...settings.filter(({ isSecret }) => isSecret).map(({ value }) => value.value),
    ...[root.value, ...given].flatMap((value) => credentialsIn(value)),
    ...turnedIntoSecrets(release, given),
  ];
}
