import kindsData from "#data/kubernetes/kinds.json" with { type: "json" };

/** The newest minor whose kinds and schemas ship in `data/`. A test holds both constants to the data. */
export const NEWEST_KUBERNETES = "1.36";
export const OLDEST_SCHEMA = "1.25";

export const RBAC_GROUP = "rbac.authorization.k8s.io";

export interface BuiltInKind {
  readonly namespaced: boolean;
  /** The first minor that has it, as "1.19". Absent for what is as old as 1.8. */
  readonly introduced?: string;
  /** The first minor that no longer has it. */
  readonly removed?: string;
  /** For a removed kind: the apiVersion to use instead, if the kind lives on. */
  readonly replacement?: string;
}

/** The contents of `data/kubernetes/kinds.json`, by "apiVersion kind". */
export type KindsData = Readonly<Record<string, BuiltInKind>>;

export function kinds(): KindsData {
  return kindsData as KindsData;
}

export function builtInKind(apiVersion: string, kind: string): BuiltInKind | undefined {
  return kinds()[`${apiVersion} ${kind}`];
}

/** The group of an apiVersion. The core group is "". */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

/** An apiVersion without its group. */
export function versionOf(apiVersion: string): string {
  return apiVersion.slice(apiVersion.lastIndexOf("/") + 1);
}

let groups: ReadonlySet<string> | undefined;

/** Whether Kubernetes itself serves, or once served, this group. The core group is "". */
export function isBuiltInGroup(group: string): boolean {
  groups ??= new Set(Object.keys(kinds()).map(groupOf));
  return groups.has(group);
}

/** Every apiVersion that has or had a kind of this name. */
export function apiVersionsOfKind(kind: string): string[] {
  return Object.keys(kinds())
    .filter((key) => key.endsWith(` ${kind}`))
    .map((key) => key.slice(0, -kind.length - 1));
}

/** The names of the kinds that an apiVersion has or had. */
export function builtInKindsIn(apiVersion: string): string[] {
  return Object.keys(kinds()).flatMap((key) =>
    key.startsWith(`${apiVersion} `) ? [key.slice(apiVersion.length + 1)] : [],
  );
}

/** The kinds of an apiVersion, or the one of that name. */
export function builtInApis(apiVersion: string, kind: string | undefined): BuiltInKind[] {
  const matches = (key: string): boolean => (kind ? key === `${apiVersion} ${kind}` : key.startsWith(`${apiVersion} `));
  return Object.entries(kinds()).flatMap(([key, facts]) => (matches(key) ? [facts] : []));
}
