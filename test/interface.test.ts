// The promise to users: what each release offered keeps working. Those releases wrote the fixtures, so never renew them.
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { COMMAND, repositoryWith, run } from "./support/command.js";
import { fieldsOf, interfaceOf } from "./support/interface.js";
import { ASSUMED, BAD, BROKEN, configMap, GOOD, RACE } from "./support/snippets.js";

describe.each(["release-0.1", "release-49a362b"])("%s", (release) => {
  const fixtures = path.join(import.meta.dirname, "fixtures", release);
  const recorded = (name: string) => JSON.parse(readFileSync(path.join(fixtures, name), "utf8"));

  /** It has a failing module for each rule that the release brought, every config key, and every form of suppression comment. */
  function project() {
    const folder = repositoryWith({});
    cpSync(path.join(fixtures, "project"), folder, { recursive: true });
    return folder;
  }

  test("flags, rule ids, config keys, suppression comments and output fields are all still there", () => {
    const now: Record<string, string[]> = interfaceOf(COMMAND, project());
    for (const [part, items] of Object.entries<string[]>(recorded("interface.json"))) {
      expect(items.length, part).toBeGreaterThan(3);
      expect
        .soft(
          items.filter((item) => !now[part]?.includes(item)),
          part,
        )
        .toEqual([]);
    }
    expect(now.findings?.filter((finding) => /^(excluded|silenced|suppressed)\/.* invalid-name/.test(finding))).toEqual(
      [],
    );
  });

  test("its baseline matches in full, with the charts that it cached", () => {
    const { baseline, errors } = JSON.parse(
      run(project(), ["--baseline", "baseline.json", "--chart-cache", "chart-cache", "-f", "json"]).stdout,
    );
    const entries: { count: number }[] = recorded("project/baseline.json").entries;
    expect(errors).toEqual([]);
    expect(baseline).toEqual({ matched: entries.reduce((sum, { count }) => sum + count, 0), stale: [] });
  });
});

test.each([
  [configMap(GOOD), "", 0],
  [ASSUMED, "", 0],
  [ASSUMED, "--fail-on note", 1],
  [RACE, "", 1],
  [RACE, "--fail-on error", 0],
  [RACE, "--diff", 1],
  [RACE, "--fix", 0],
  [configMap(BAD), "--fail-on never -f markdown", 0],
  [configMap(BAD), "--write-baseline b.json", 0],
  [configMap(BAD), "render", 0],
  ['resource "kubernetes_pod_security_policy" "a" {}\n', "migrate", 1],
  [BROKEN, "--fail-on never", 2],
  [configMap(GOOD), "--no-such-flag", 2],
])("exit code, case %#", (text, args, status) => {
  expect(run(repositoryWith({ "main.tf": text }), args.split(" ").filter(Boolean)).status).toBe(status);
});

test("the built package has the same exports, options and results", async () => {
  const api = await import(pathToFileURL(path.join(path.dirname(COMMAND), "index.js")).href);
  const cwd = repositoryWith({ "a.tfvars": `n = ${GOOD}`, "app/main.tf": "" });
  const text = `variable "n" {}\n${configMap("var.n")}`;
  const progress: number[][] = [];
  const options = {
    cwd,
    paths: ["app"],
    config: false,
    kubernetesVersion: "1.33",
    providerVersion: "2.38.0",
    variables: { n: "Bad_Name" },
    varFiles: ["a.tfvars"],
    fileSystem: api.overlay(new Map([[path.join(cwd, "app/main.tf"), text]]), api.disk),
    cache: new Map(),
    onProgress: (...counts: number[]) => progress.push(counts),
  };
  const result = await api.lint(options);
  expect(result).toMatchObject({ cwd, repository: cwd, errors: [], skipped: [], findings: [{ rule: "invalid-name" }] });
  expect([progress, options.cache.size]).toEqual([[[1, 1]], 2]);
  expect(JSON.parse(api.baselineOf(result, "b.json"))).toMatchObject({
    version: 1,
    entries: [{ file: "app/main.tf" }],
  });
  expect(await api.render(options)).toMatchObject({
    objects: [
      {
        address: "kubernetes_config_map_v1.settings",
        root: "app",
        location: { line: 2 },
        conditional: false,
        assumptions: [],
        manifest: { kind: "ConfigMap" },
      },
    ],
    releases: [],
    errors: [],
    skipped: [],
  });
  expect(fieldsOf(api.rules)).toEqual(
    expect.arrayContaining(["[].id: string", "[].summary: string", "[].level: string", "[].fixable: boolean"]),
  );
  await expect(api.lint({ cwd, paths: ["missing"] })).rejects.toBeInstanceOf(api.UsageError);
});
