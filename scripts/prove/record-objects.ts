import { typedSchema } from "../../src/kubernetes/typed/schema.js";
import { type ApiServer, withServer } from "../lab/api-server.js";
import { type ApiObject, collectionOf } from "../lab/discovery.js";
import { outputOf } from "../lab/run.js";
import { withStatusUpdates } from "../lab/status-updates.js";
import { withWorkspace } from "../lab/terraform.js";
import { type Recording, type Suite, withConfiguration } from "./object-suites.js";

type Metadata = ApiObject["metadata"];

interface StateResource {
  readonly address: string;
  readonly type: string;
  readonly values: { readonly metadata: Metadata | Metadata[]; readonly spec?: { readonly metric?: unknown[] }[] };
}

const DIFFERS_EACH_RUN = new Set(["uid", "resourceVersion", "creationTimestamp", "managedFields", "status"]);

async function stored(server: ApiServer, { address, type, values }: StateResource): Promise<ApiObject> {
  const schema = typedSchema("resource", type);
  const [metadata] = [values.metadata].flat();
  if (!schema || !metadata) throw new Error(`${address} is not a typed resource`);
  const apiVersion = (values.spec?.[0]?.metric?.length && schema.switches?.apiVersion) || schema.apiVersion;
  const collection = await collectionOf(server, { apiVersion, kind: schema.kind, metadata });
  const object = await server.get<ApiObject>(`${collection}/${metadata.name}`);
  const lasting = (part: object): object =>
    Object.fromEntries(Object.entries(part).filter(([field]) => !DIFFERS_EACH_RUN.has(field)));
  return { ...lasting(object), metadata: lasting(object.metadata) } as ApiObject;
}

/** Applies a suite to a new server, and fetches what that stored. */
export function recordObjects(suite: Suite): Promise<Recording> {
  return withServer(suite.kubernetes, async (server) => {
    // No controller makes the account that `kubernetes_default_service_account` adopts.
    await server.request("POST", "/api/v1/namespaces/default/serviceaccounts", { metadata: { name: "default" } });
    const state = await withConfiguration(suite, (source) =>
      withWorkspace({ source, releases: { kubernetes: suite.provider }, server }, async ({ terraform }) => {
        outputOf(await withStatusUpdates(server, terraform("apply", "-auto-approve")));
        return outputOf(await terraform("show", "-json"));
      }),
    );
    const { resources } = (JSON.parse(state) as { values: { root_module: { resources: StateResource[] } } }).values
      .root_module;
    const recording: Record<string, ApiObject> = {};
    for (const resource of resources) recording[resource.address] = await stored(server, resource);
    return recording;
  });
}
