import { OPERATORS } from "../../src/kubernetes/custom/operators.js";
import {
  isShippedKindNamespaced,
  shippedKinds,
  shippedSchema,
  staysRefused,
} from "../../src/kubernetes/custom/shipped.js";
import type { Schema } from "../../src/kubernetes/schema/schema.js";
import { slipOf } from "../../src/support/nearest.js";
import { DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import {
  type Definition,
  DEFINITION_FOLDERS,
  definitionsOf,
  examplesOf,
  install,
  type Repository,
} from "./operator-files.js";
import type { Proof } from "./proof.js";
import { findingsFor, posterTo } from "./sent-objects.js";

interface OpenApi {
  readonly type?: string;
  readonly enum?: readonly unknown[];
  readonly properties?: Readonly<Record<string, OpenApi>>;
  readonly items?: OpenApi;
  readonly additionalProperties?: OpenApi | boolean;
}

const OPEN_API_TYPES: Partial<Record<Schema["type"], readonly string[]>> = {
  list: ["array"],
  map: ["object"],
  number: ["number", "integer"],
};
const RULES_WITH_SHIPPED_DATA = ["manifest-schema", "manifest-shape", "unserved-version"];

/** Where our data would draw a finding for something that a definition allows. */
function* conflicts(ours: Schema | undefined, theirs: OpenApi, path: string): Generator<string> {
  if (!ours || ours.type === "any" || path === ".metadata") return;
  if (!(OPEN_API_TYPES[ours.type] ?? [ours.type]).includes(theirs.type ?? ""))
    return yield `${path.slice(1)} is ${theirs.type ?? "of any type"}, and we say ${ours.type}`;
  const members = theirs.items ?? theirs.additionalProperties;
  if (typeof members === "object") yield* conflicts(ours.members, members, `${path}.*`);
  for (const [name, inner] of Object.entries(theirs.properties ?? {})) {
    const meant = ours.fields && !ours.fields.has(name) && slipOf(name, ours.fields.keys());
    if (meant) yield `${path.slice(1)}.${name} exists, and we take it for a slip of ${meant}`;
    yield* conflicts(ours.members ?? ours.fields?.get(name), inner, `${path}.${name}`);
  }
}

function* wordsIn(
  { enum: words = [], items, properties = {} }: OpenApi,
  path: readonly string[] = [],
): Generator<[path: readonly string[], word: string]> {
  for (const word of words) yield [path, String(word)];
  if (items) yield* wordsIn(items, [...path, "*"]);
  for (const [name, inner] of Object.entries(properties)) yield* wordsIn(inner, [...path, name]);
}

function conflictsWith({
  spec: {
    group,
    scope,
    names: { kind },
    versions,
  },
}: Definition): string[] {
  const found: string[] = [];
  if (isShippedKindNamespaced(group, kind) === (scope !== "Namespaced")) found.push(`its scope is ${scope}`);
  if (!shippedKinds(group).includes(kind) && slipOf(kind, shippedKinds(group))) found.push("we take it for a slip");
  for (const { name, schema } of versions.filter(({ served }) => served)) {
    const apiVersion = `${group}/${name}`;
    if (OPERATORS.some(({ removals }) => removals?.some(({ of }) => of.test(`${apiVersion} ${kind}`))))
      found.push(`${name} is served, and we say that it was removed`);
    found.push(...conflicts(shippedSchema(apiVersion, kind), schema?.openAPIV3Schema ?? {}, ""));
    for (const [path, word] of wordsIn(schema?.openAPIV3Schema ?? {}))
      if (staysRefused(apiVersion, kind, path, word))
        found.push(`${path.join(".")} takes "${word}", and we say that it does not`);
  }
  return [...new Set(found)].map((text) => `${kind}.${group}: ${text}`);
}

/** Holds what we ship about popular kinds against the newest definitions, and against the examples that those accept. */
export const proveShippedKinds: Proof = () =>
  withServer(DEFAULT_KUBERNETES, async (server) => {
    const post = posterTo(server);
    const failures: string[] = [];
    for (const repository of Object.keys(DEFINITION_FOLDERS) as Repository[]) {
      const definitions = definitionsOf(repository);
      await install(post, definitions);
      const examples = await examplesOf(repository, definitions, post);
      const alarms = (await findingsFor(examples))
        .flat()
        .filter(({ rule, level }) => RULES_WITH_SHIPPED_DATA.includes(rule) && level !== "note");
      failures.push(...definitions.flatMap(conflictsWith), ...alarms.map(({ message }) => `${repository}: ${message}`));
      console.log(`${repository}: ${definitions.length} definitions, ${examples.length} examples.`);
    }
    return failures;
  });
