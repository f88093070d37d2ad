import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DEFAULT_KUBERNETES } from "../lab/api-server.js";
import type { Releases } from "../lab/terraform.js";
import { type Verdict, VERDICTS } from "../lab/verdict.js";

const CASES = fileURLToPath(new URL("../../test/cases", import.meta.url));
const DEFAULT_HELM = "3.1.2";
const KUBECTL = "2.1.3";
const CLAIM =
  /^(?:kubernetes (?<kubernetes>[\d.]+), )?(?:helm (?<helm>[\d.]+), )?provider (?<provider>[\d.]+): (?<verdict>[^;]+)/;

/** One `# lab: [kubernetes X, ][helm X, ]provider X: VERDICT[; remark]` line of a case. */
export interface Claim {
  /** RULE/CASE */
  readonly name: string;
  readonly folder: string;
  readonly kubernetes: string;
  readonly releases: Releases;
  readonly verdict: Verdict;
}

function subfolders(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
}

export function caseNames(): string[] {
  return subfolders(CASES).flatMap((rule) => subfolders(join(CASES, rule)).map((name) => `${rule}/${name}`));
}

/** The claims of a case: none if it says `# lab: not run: why`. A case that says nothing is an error. */
export function claimsOf(name: string): Claim[] {
  const folder = join(CASES, name);
  const text = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.(tf|tofu)$/.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8"))
    .join("\n");
  const lines = [...text.matchAll(/^# lab: (.*)$/gm)].map(([, line = ""]) => line.trim());
  if (lines.length === 0) throw new Error(`${name} has no "# lab:" line`);
  const uses = (provider: string): boolean => new RegExp(`^(resource|data|provider) "${provider}[_"]`, "m").test(text);
  return lines
    .filter((line) => !line.startsWith("not run: "))
    .map((line) => {
      const {
        kubernetes = DEFAULT_KUBERNETES,
        helm = DEFAULT_HELM,
        provider,
        verdict: said,
      } = CLAIM.exec(line)?.groups ?? {};
      const verdict = VERDICTS.find((candidate) => candidate === said);
      if (!provider || !verdict) throw new Error(`${name} has a "# lab:" line that cannot be read: ${line}`);
      const releases = {
        kubernetes: provider,
        ...(uses("helm") && { helm }),
        ...(uses("kubectl") && { kubectl: KUBECTL }),
      };
      return { name, folder, kubernetes, releases, verdict };
    });
}
