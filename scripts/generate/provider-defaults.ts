import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import { outputOf } from "../lab/run.js";
import { withWorkspace } from "../lab/terraform.js";
import { cachedJson } from "./cached.js";
import type { Block } from "./provider-schema.js";

/** Known only after an apply, so the provider's checks of a value pass over it. */
const UNKNOWN = "${jsondecode(terraform_data.unknown.id)}";

/** Every block once, with nothing in it but what is required. */
function skeleton(block: Block): Record<string, unknown> {
  const body: Record<string, unknown> = {};
  for (const [name, { required }] of Object.entries(block.attributes ?? {})) if (required) body[name] = UNKNOWN;
  for (const [name, nested] of Object.entries(block.block_types ?? {})) body[name] = skeleton(nested.block);
  return body;
}

interface Plan {
  readonly resource_changes: readonly { readonly type: string; readonly change: { readonly after: unknown } }[];
}

/**
 * The schema that Terraform prints has no defaults, but a plan fills them in.
 * Gives the planned body of each type, in which whatever has a value is a default.
 */
export async function plannedDefaults(release: string, types: Record<string, Block>): Promise<Map<string, unknown>> {
  const resources = Object.fromEntries(Object.entries(types).map(([type, block]) => [type, { it: skeleton(block) }]));
  const configuration = { resource: { terraform_data: { unknown: {} }, ...resources } };
  const plan = await cachedJson<Plan>(`defaults-${release}-${Object.keys(types).length}`, () =>
    withServer(DEFAULT_KUBERNETES, (server) =>
      withWorkspace({ releases: { kubernetes: release }, server }, async ({ folder, terraform }) => {
        await writeFile(join(folder, "main.tf.json"), JSON.stringify(configuration));
        outputOf(await terraform("plan", "-out=lab.tfplan"));
        return outputOf(await terraform("show", "-json", "lab.tfplan"));
      }),
    ),
  );
  return new Map(plan.resource_changes.map(({ type, change }) => [type, change.after]));
}
