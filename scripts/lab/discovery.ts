import type { ApiServer } from "./api-server.js";

export interface ApiObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly uid?: string;
    readonly finalizers?: readonly string[];
  };
  readonly [field: string]: unknown;
}

export interface ApiResource {
  readonly name: string;
  readonly kind: string;
  readonly verbs: readonly string[];
}

function rootOf(apiVersion: string): string {
  return apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
}

export function collectionPath(apiVersion: string, resource: string, namespace?: string): string {
  return `${rootOf(apiVersion)}${namespace ? `/namespaces/${namespace}` : ""}/${resource}`;
}

export async function resourcesOf(server: ApiServer, apiVersion: string): Promise<ApiResource[]> {
  const { resources } = await server.get<{ resources: ApiResource[] }>(rootOf(apiVersion));
  return resources.filter(({ name }) => !name.includes("/"));
}

/** Where an object is posted to. Its own path is that and its name. */
export async function collectionOf(server: ApiServer, { apiVersion, kind, metadata }: ApiObject): Promise<string> {
  const resource = (await resourcesOf(server, apiVersion)).find((candidate) => candidate.kind === kind);
  if (!resource) throw new Error(`Kubernetes ${server.version} does not serve ${apiVersion} ${kind}`);
  return collectionPath(apiVersion, resource.name, metadata.namespace);
}
