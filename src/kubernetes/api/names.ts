import { isPrimitive, primitiveText, type Value } from "../../values/value.js";
import type { KubeObject } from "../model/object.js";
import type { Versions } from "./versions.js";

/** Stands for an unknown part in the text that `pattern` gives. */
export const HOLE = "\u{E000}";

/** What the API server asks of a name. */
export interface NameSyntax {
  readonly longest: number;
  /** Faults that hold whatever the unknown parts are, each with its message. */
  readonly faults: readonly (readonly [RegExp, string])[];
  /** What is allowed, for the help. */
  readonly allowed: string;
}

const UPPER_CASE = [/[A-Z]/, "has capital letters"] as const;
const UNDERSCORE = [/_/, "has an underscore"] as const;
const STRANGE = [new RegExp(`[^a-z0-9.${HOLE}-]`, "u"), "has a character that names cannot hold"] as const;
const ENDS = [
  [/^[-.]/, "does not start with a letter or digit"],
  [/[-.]$/, "does not end with a letter or digit"],
] as const;

export const SUBDOMAIN: NameSyntax = {
  longest: 253,
  faults: [UPPER_CASE, UNDERSCORE, STRANGE, ...ENDS, [/\.[-.]|-\./, "has a dot next to a dash or another dot"]],
  allowed: 'lower-case letters, digits, "-" and ".", with a letter or digit at each end',
};

export const LABEL: NameSyntax = {
  longest: 63,
  faults: [UPPER_CASE, UNDERSCORE, STRANGE, [/\./, "has a dot"], ...ENDS],
  allowed: 'lower-case letters, digits and "-", with a letter or digit at each end',
};

export const LABEL_WITH_LETTER_FIRST: NameSyntax = {
  longest: 63,
  faults: [...LABEL.faults, [/^\d/, "starts with a digit"]],
  allowed: 'lower-case letters, digits and "-", starting with a letter and ending with a letter or digit',
};

const PATH_SEGMENT: NameSyntax = {
  longest: Infinity,
  faults: [
    [/[/%]/, 'has "/" or "%"'],
    [/^\.\.?$/, "is only dots"],
  ],
  allowed: 'any characters but "/" and "%"',
};

const LOOSELY_NAMED = new Set([
  "Role",
  "RoleBinding",
  "ClusterRole",
  "ClusterRoleBinding",
  "PodDisruptionBudget",
  "CertificateSigningRequest",
  "ClusterTrustBundle",
  "CSIDriver",
  "APIService",
  "Event",
  "IPAddress",
  "LeaseCandidate",
]);

export function nameSyntaxOf(object: KubeObject, versions: Versions): NameSyntax {
  // A custom resource's name is a subdomain. Aggregated servers, such as OpenShift's, have rules of their own.
  if (!object.isBuiltIn)
    return object.group === undefined || object.group.endsWith("openshift.io") ? PATH_SEGMENT : SUBDOMAIN;
  switch (object.kind) {
    case "Namespace":
      return LABEL;
    case "Service":
      return versions.kubernetesFrom("1.36") ? LABEL : LABEL_WITH_LETTER_FIRST;
    case "StatefulSet":
      return versions.kubernetesFrom("1.27") ? LABEL : SUBDOMAIN;
    case "CronJob":
      return { ...SUBDOMAIN, longest: 52 };
    case "Job":
      // The name becomes the value of a label on its pods.
      return object.get("spec", "manualSelector").isAbsent ? { ...SUBDOMAIN, longest: 63 } : SUBDOMAIN;
    default:
      return LOOSELY_NAMED.has(object.kind) ? PATH_SEGMENT : SUBDOMAIN;
  }
}

/** A scalar's text, with `HOLE` for each unknown part. */
export function pattern(value: Value): string {
  if (isPrimitive(value)) return primitiveText(value);
  return value.kind === "unknown" && value.parts ? value.parts.map(pattern).join("") : HOLE;
}

/** Why a name is rejected whatever its unknown parts are; nothing if it may be accepted. */
export function nameFault(name: Value, syntax: NameSyntax): string | undefined {
  if (name.kind === "unknown" && name.choice)
    return nameFault(name.choice.whenFalse, syntax) && nameFault(name.choice.whenTrue, syntax);
  const text = pattern(name);
  const fault = syntax.faults.find(([wrong]) => wrong.test(text));
  if (fault) return fault[1];
  return text.replaceAll(HOLE, "").length > syntax.longest ? `is longer than ${syntax.longest} characters` : undefined;
}
