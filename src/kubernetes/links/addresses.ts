import type { Value } from "../../values/value.js";
import { HOLE, pattern } from "../api/names.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import type { Release } from "../releases/release.js";

/** `NAME.NAMESPACE.svc` in some text. */
export interface ServiceAddress {
  readonly user: KubeObject | Release;
  /** The whole text. */
  readonly field: Field;
  /** Where the name starts in it. */
  readonly offset: number;
  readonly name: string;
  readonly namespace: string;
  readonly port: string | undefined;
  /** A label stands before the name, as that of one pod does. */
  readonly isOfPod: boolean;
}

const LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?";
/**
 * Nothing may follow that could make it another name or port, as an unknown part, a placeholder or a pattern may.
 * Before a block it is the name of that, such as a zone of CoreDNS with the port that it listens on.
 */
const ADDRESS = new RegExp(
  `(?<![\\w${HOLE}$}%*-])(${LABEL})\\.(${LABEL})\\.svc(?:\\.cluster\\.local\\.?)?(?::(\\d+))?(?![\\w.:${HOLE}$%{[*-]|\\s+\\{\\s*$)`,
  "gmu",
);
const COMMENT = /(^\s*(#|\/\/|;|--\s)|\s#).*/;
/** Its value is sent as a Host header, and nothing connects to it. */
const NAMES_HOST = /\/(upstream-vhost|server-alias)$/;

function addressesInText(user: ServiceAddress["user"], field: Field): ServiceAddress[] {
  let next = 0;
  return pattern(field.value)
    .split("\n")
    .flatMap((line) => {
      const start = next;
      next += line.length + 1;
      const matches = line.includes(".svc") ? [...line.replace(COMMENT, "").matchAll(ADDRESS)] : [];
      return matches.map(({ 1: name = "", 2: namespace = "", 3: port, index }) => {
        return { user, field, offset: start + index, name, namespace, port, isOfPod: line[index - 1] === "." };
      });
    });
}

/** It looks at values alone, since hardly any holds an address. */
function mayHoldAddress(value: Value): boolean {
  if (value.kind === "string") return value.value.includes(".svc");
  if (value.kind === "list") return value.items.some(mayHoldAddress);
  if (value.kind === "unknown")
    return (value.choice ? [value.choice.whenTrue, value.choice.whenFalse] : (value.parts ?? [])).some(mayHoldAddress);
  if (value.kind === "object") for (const member of value.entries.values()) if (mayHoldAddress(member)) return true;
  return false;
}

function addressesUnder(user: ServiceAddress["user"], place: Field): ServiceAddress[] {
  if (!mayHoldAddress(place.value)) return [];
  return place.sides().flatMap((field) => {
    const members = [...field.items(), ...field.entries().map(([, member]) => member)];
    if (members.length > 0) return members.flatMap((member) => addressesUnder(user, member));
    return field.marks?.sensitive || NAMES_HOST.test(String(field.name)) ? [] : addressesInText(user, field);
  });
}

/** These hold names that nothing connects to: those in a certificate, or examples in a schema. */
const HOLDS_NAMES = /^(CustomResourceDefinition|Certificate\.cert-manager\.io|Secret)$/;

/** The addresses in objects, and in the values of releases whose objects are not seen. */
export function addressesIn(cluster: Cluster): ServiceAddress[] {
  const unseen = cluster.releases.filter(({ chart }) => !chart?.rendering);
  return [
    ...cluster.objects().flatMap((one) => (HOLDS_NAMES.test(one.qualifiedKind) ? [] : addressesUnder(one, one.root))),
    ...unseen.flatMap((release) =>
      [...release.documents, ...release.settings.map(({ value }) => value)].flatMap((values) =>
        addressesUnder(release, values),
      ),
    ),
  ];
}
