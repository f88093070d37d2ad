import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { type ApiServer, withServer } from "../lab/api-server.js";
import { restorePoint } from "../lab/restore.js";
import { outputOf } from "../lab/run.js";
import { withStatusUpdates } from "../lab/status-updates.js";
import { withWorkspace } from "../lab/terraform.js";
import { tryApply } from "../lab/verdict.js";
import { caseNames, type Claim, claimsOf } from "./claims.js";
import type { Proof } from "./proof.js";

/** Each has a server of its own, as cases use the same names. */
const WORKERS = Math.min(4, availableParallelism());
const CASES_WORTH_A_SERVER = 4;

async function mismatch({ name, folder, releases, verdict }: Claim, server: ApiServer): Promise<string | undefined> {
  const before = join(folder, "before.yaml");
  if (existsSync(before)) outputOf(await server.kubectl("apply", "--validate=false", "-f", before));
  const trial = await withStatusUpdates(server, withWorkspace({ source: folder, releases, server }, tryApply));
  const holds = trial.verdict === verdict;
  console.log(`${holds ? "ok  " : "FAIL"} ${name}, provider ${releases.kubernetes}: ${trial.verdict}`);
  return holds ? undefined : `${name} says "${verdict}", and the lab says "${trial.verdict}"\n${trial.detail}`;
}

async function work(queue: Claim[], server: ApiServer): Promise<string[]> {
  const restore = await restorePoint(server);
  const failures: string[] = [];
  for (let claim = queue.shift(); claim; claim = queue.shift()) {
    const { name } = claim;
    const failure = await mismatch(claim, server).catch((error: unknown) => `${name}: ${String(error)}`);
    if (failure) failures.push(failure);
    await restore();
  }
  return failures;
}

/** Gives the claims that the lab contradicts. */
export async function checkClaims(claims: readonly Claim[]): Promise<string[]> {
  const failures: string[] = [];
  for (const version of new Set(claims.map(({ kubernetes }) => kubernetes))) {
    const queue = claims.filter(({ kubernetes }) => kubernetes === version);
    const length = Math.min(WORKERS, Math.ceil(queue.length / CASES_WORTH_A_SERVER));
    const workers = Array.from({ length }, (_, slot) => withServer(version, (server) => work(queue, server), { slot }));
    failures.push(...(await Promise.all(workers)).flat());
  }
  console.log(`${claims.length} verdicts checked`);
  return failures;
}

/** Applies the cases under `test/cases`, and holds each to the verdict that it states. */
export const proveCases: Proof = async (wanted) => {
  const selects = (selector: string, name: string): boolean => name === selector || name.startsWith(`${selector}/`);
  const all = caseNames();
  const failures = wanted
    .filter((each) => !all.some((name) => selects(each, name)))
    .map((each) => `No case for ${each}`);
  const claims: Claim[] = [];
  for (const name of all.filter((name) => wanted.length === 0 || wanted.some((each) => selects(each, name)))) {
    try {
      claims.push(...claimsOf(name));
    } catch (error) {
      failures.push(String(error));
    }
  }
  failures.push(...(await checkClaims(claims)));
  return failures;
};
