import { expect, test } from "vitest";
import type { Finding } from "../../src/index.js";
import { RULES } from "../../src/rules/index.js";
import { groupBy } from "../../src/support/group-by.js";
import { inFolder } from "../helm/support.js";
import { CACHES, caseNames, caseOf } from "../support/cases.js";
import { repositoryWith, run } from "../support/command.js";
import { lintFiles } from "../support/lint.js";

// The bundle loads libraries, data and folders on first use, which the source does not.

const CASES = RULES.flatMap(({ id, group }) =>
  caseNames(id).map((name) => ({ folder: `${id}/${name}`, isAtTop: group === "gitops", ...caseOf(id, name) })),
);
const BY_VERSION = groupBy(
  CASES.filter(({ isAtTop }) => !isAtTop),
  ({ options }) => options.kubernetesVersion ?? "",
);

const lineOf = ({ location, level, rule, message }: Finding) =>
  `${location.file}:${location.line}:${location.column} ${level} ${rule}: ${message}`;

test.each([...BY_VERSION])("the built command finds in the cases what the source finds: %j", async (version, cases) => {
  // All cases share the caches of downloads.
  const files = Object.fromEntries(
    cases.flatMap(({ folder, files }) => [
      ...Object.entries(inFolder(folder, files)).filter(([name]) => !name.startsWith(`${folder}/cache/`)),
      ...Object.entries(files).filter(([name]) => name.startsWith("cache/")),
    ]),
  );
  const flags = ["--chart-cache", CACHES.chartCache, "--module-cache", CACHES.moduleCache];
  const { stdout } = run(repositoryWith(files), [
    "-f",
    "json",
    ...flags,
    ...(version ? ["--kubernetes-version", version] : []),
  ]);
  const built = JSON.parse(stdout) as { findings: Finding[]; errors: unknown[] };
  const { findings } = await lintFiles(files, { kubernetesVersion: version || undefined, ...CACHES });
  const isSilent = (folder: string) => !built.findings.some(({ location }) => location.file.startsWith(`${folder}/`));
  expect(built.errors).toEqual([]);
  expect(built.findings.map(lineOf)).toEqual(findings.map(lineOf));
  expect(cases.map(({ folder }) => folder).filter((folder) => folder.includes("/bad-") && isSilent(folder))).toEqual(
    [],
  );
});

// Argo CD and Flux count paths from the top of a repository, so each such case needs its own.
test.each(CASES.filter(({ isAtTop, folder }) => isAtTop && folder.includes("/bad-")))(
  "the built command finds in $folder what the source finds",
  async ({ files }) => {
    const built = JSON.parse(run(repositoryWith(files), ["-f", "json"]).stdout) as { findings: Finding[] };
    expect(built.findings).not.toEqual([]);
    expect(built.findings.map(lineOf)).toEqual((await lintFiles(files)).findings.map(lineOf));
  },
);
