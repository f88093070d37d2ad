import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { lint } from "../../src/index.js";
import { DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import { restorePoint } from "../lab/restore.js";
import { outputOf } from "../lab/run.js";
import { withWorkspace, type Workspace } from "../lab/terraform.js";
import type { Proof } from "./proof.js";

const FIXTURE = fileURLToPath(new URL("../../test/fixtures/plan", import.meta.url));
const RELEASES = { kubernetes: "3.1.0", helm: "3.1.2", kubectl: "2.1.3" };
const VARIABLES = {
  bad: ["memory=-16Gi", "size=-1Gi", "hidden=-434343Gi"],
  good: ["memory=16Gi", "hidden=888Gi"],
};

/** The resources that an apply of the saved plan fails on. */
async function refusedIn({ terraform }: Workspace): Promise<string[]> {
  const { stdout } = await terraform("apply", "-json", "tfplan");
  const lines = stdout.split("\n").filter((line) => line.startsWith("{"));
  const events = lines.map((line) => JSON.parse(line) as { type: string; hook?: { resource: { resource: string } } });
  return events.flatMap(({ type, hook }) => (type === "apply_errored" && hook ? hook.resource.resource : []));
}

/** Records a plan for the tests, and tells how the linter and the apply disagree on it. */
async function disagreement(workspace: Workspace, name: string, variables: readonly string[]): Promise<string[]> {
  const { folder, terraform } = workspace;
  outputOf(await terraform("plan", "-out=tfplan", ...variables.map((each) => `-var=${each}`)));
  const plan = join(FIXTURE, `${name}.json`);
  await writeFile(plan, outputOf(await terraform("show", "-json", "tfplan")));
  const refused = new Set((await refusedIn(workspace)).map((address) => address.replace(/\[.*/, "")));
  for (const unseen of ["sizes", ".terraform"]) await rm(join(folder, unseen), { recursive: true });
  const blamedWith = async (given: string | undefined): Promise<Set<string | undefined>> => {
    const { findings } = await lint({ cwd: folder, plan: given, resultCache: false });
    return new Set(findings.filter(({ level }) => level === "error").map(({ resource }) => resource));
  };
  const [without, blamed] = [await blamedWith(undefined), await blamedWith(plan)];
  const size = (await readFile(plan)).length;
  console.log(`${name} (${size} bytes): ${refused.size} refused, ${blamed.size} blamed, ${without.size} with no plan`);
  const [own, real] = [blamed, refused].map((addresses) => [...addresses].sort().join());
  return own === real ? [] : [`${name}: the linter blames [${own}], and the apply fails on [${real}]`];
}

/** With a real plan, the linter blames just the resources that the apply of that plan fails on. */
export const provePlans: Proof = () =>
  withServer(DEFAULT_KUBERNETES, async (server) => {
    const restore = await restorePoint(server);
    const failures: string[] = [];
    for (const tool of ["terraform", "opentofu"] as const) {
      for (const [kind, variables] of Object.entries(VARIABLES)) {
        outputOf(await server.kubectl("apply", "-f", join(FIXTURE, "before.yaml")));
        const options = { source: join(FIXTURE, "root"), releases: RELEASES, server, tool };
        failures.push(...(await withWorkspace(options, (it) => disagreement(it, `${tool}-${kind}`, variables))));
        await restore();
      }
    }
    return failures;
  });
