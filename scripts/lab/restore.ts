import { setTimeout as sleep } from "node:timers/promises";
import type { ApiServer } from "./api-server.js";
import { type ApiObject, collectionPath, resourcesOf } from "./discovery.js";

/** The server makes and removes these by itself. */
const SELF_MANAGED = /^(events|ipaddresses|servicecidrs|flowschemas|prioritylevelconfigurations|componentstatuses)$/;
const ROUNDS = 50;

type Collection = readonly [apiVersion: string, resource: string];

async function collections(server: ApiServer): Promise<Collection[]> {
  const { groups } = await server.get<{ groups: { versions: { groupVersion: string }[] }[] }>("/apis");
  const found: Collection[] = [];
  for (const apiVersion of ["v1", ...groups.flatMap(({ versions }) => versions.map((each) => each.groupVersion))]) {
    for (const { name, verbs } of await resourcesOf(server, apiVersion)) {
      if (verbs.includes("list") && verbs.includes("delete") && !SELF_MANAGED.test(name))
        found.push([apiVersion, name]);
    }
  }
  // A namespace goes last, when it is empty.
  return found.sort(([, a], [, b]) => Number(a === "namespaces") - Number(b === "namespaces"));
}

async function objectPaths(server: ApiServer, all: readonly Collection[]): Promise<string[]> {
  const lists = all.map(async ([apiVersion, resource]) => {
    const { items } = await server.get<{ items: ApiObject[] | null }>(collectionPath(apiVersion, resource));
    return (items ?? []).map(
      ({ metadata }) => `${collectionPath(apiVersion, resource, metadata.namespace)}/${metadata.name}`,
    );
  });
  return (await Promise.all(lists)).flat();
}

/** Deletes an object, and does the part of the controllers that would let it go. */
async function remove(server: ApiServer, path: string): Promise<void> {
  await server.request("DELETE", path, { gracePeriodSeconds: 0, propagationPolicy: "Background" });
  const { status, body } = await server.request("GET", path);
  if (status !== 200) return;
  const left = JSON.parse(body) as ApiObject;
  // The server itself clears a definition's objects away.
  if (left.kind === "CustomResourceDefinition") return;
  if (left.kind === "Namespace") await server.request("PUT", `${path}/finalize`, { ...left, spec: {} });
  else await server.request("PUT", path, { ...left, metadata: { ...left.metadata, finalizers: [] } });
}

/** Notes what exists now, and gives a function that removes whatever came later. That is quicker than a new server. */
export async function restorePoint(server: ApiServer): Promise<() => Promise<void>> {
  const all = await collections(server);
  const before = new Set(await objectPaths(server, all));
  return async () => {
    let added: string[] = [];
    for (let round = 0; round < ROUNDS; round += 1) {
      added = (await objectPaths(server, all)).filter((path) => !before.has(path));
      if (added.length === 0) return;
      if (round > 0) await sleep(100);
      for (const path of added) await remove(server, path);
    }
    throw new Error(`Could not remove ${added.join(", ")}`);
  };
}
