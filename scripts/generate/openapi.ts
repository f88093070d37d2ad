import { withServer } from "../lab/api-server.js";
import { cachedJson } from "./cached.js";

/** The parts of Kubernetes' OpenAPI v2 document that the generators read. */
export interface Definition {
  readonly $ref?: string;
  readonly type?: string;
  readonly format?: string;
  readonly properties?: Record<string, Definition>;
  readonly additionalProperties?: Definition;
  readonly items?: Definition;
  readonly required?: readonly string[];
  readonly enum?: readonly string[];
  readonly "x-kubernetes-group-version-kind"?: readonly GroupVersionKind[];
}

export interface GroupVersionKind {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export interface OpenApi {
  readonly definitions: Record<string, Definition>;
  readonly paths: Record<string, { readonly post?: { readonly "x-kubernetes-group-version-kind"?: GroupVersionKind } }>;
}

function apiVersionOf({ group, version }: GroupVersionKind): string {
  return group ? `${group}/${version}` : version;
}

export function definitionName(reference: string): string {
  return reference.slice("#/definitions/".length);
}

/** The name of the definition of a kind. */
export function definitionOfKind(api: OpenApi, apiVersion: string, kind: string): string | undefined {
  return Object.keys(api.definitions).find((name) =>
    api.definitions[name]?.["x-kubernetes-group-version-kind"]?.some(
      (candidate) => candidate.kind === kind && apiVersionOf(candidate) === apiVersion,
    ),
  );
}

/** Every kind that can be created, as "apiVersion kind", and whether it lives in a namespace. */
export function creatableKinds(api: OpenApi): Map<string, boolean> {
  const kinds = new Map<string, boolean>();
  for (const [path, { post }] of Object.entries(api.paths)) {
    const kind = post?.["x-kubernetes-group-version-kind"];
    if (kind && !path.includes("{name}")) kinds.set(`${apiVersionOf(kind)} ${kind.kind}`, path.includes("{namespace}"));
  }
  return kinds;
}

/** A document that has only definitions gets the paths that other versions have for the kinds that it defines. */
export function withPaths(api: Pick<OpenApi, "definitions"> & Partial<OpenApi>, known: OpenApi["paths"]): OpenApi {
  const { definitions } = api;
  const isDefined = (kind: GroupVersionKind | undefined): boolean =>
    kind !== undefined && definitionOfKind({ definitions, paths: {} }, apiVersionOf(kind), kind.kind) !== undefined;
  const paths =
    api.paths ??
    Object.fromEntries(
      Object.entries(known).filter(([, { post }]) => isDefined(post?.["x-kubernetes-group-version-kind"])),
    );
  return { definitions, paths };
}

/** The document of a release of kube-apiserver, with the alpha and beta APIs switched on. */
export function servedOpenApi(release: string): Promise<OpenApi> {
  return cachedJson(`openapi-${release}`, () =>
    withServer(release, async (server) => JSON.stringify(await server.get("/openapi/v2")), {
      flags: ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"],
    }),
  );
}
