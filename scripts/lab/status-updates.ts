import { setTimeout as sleep } from "node:timers/promises";
import type { ApiServer } from "./api-server.js";
import { type ApiObject, collectionPath } from "./discovery.js";

/** The provider waits for these, and has no argument to turn that off. */
const STATUSES: Readonly<Record<string, (spec: { readonly hard?: unknown }) => object>> = {
  persistentvolumes: () => ({ phase: "Available" }),
  resourcequotas: ({ hard }) => ({ hard }),
};

async function updateStatuses(server: ApiServer): Promise<void> {
  for (const [resource, statusOf] of Object.entries(STATUSES)) {
    const { items } = await server.get<{ items: (ApiObject & { spec: object })[] }>(collectionPath("v1", resource));
    for (const item of items) {
      const path = `${collectionPath("v1", resource, item.metadata.namespace)}/${item.metadata.name}/status`;
      await server.request("PUT", path, { ...item, status: statusOf(item.spec) });
    }
  }
}

/** Does the little of the controllers' work that an apply cannot do without, until `task` ends. */
export async function withStatusUpdates<T>(server: ApiServer, task: Promise<T>): Promise<T> {
  const ended = Promise.allSettled([task]);
  while (!(await Promise.race([ended, sleep(500)]))) await updateStatuses(server);
  return task;
}
