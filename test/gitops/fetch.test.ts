import { expect, test } from "vitest";
import { archive } from "../helm/support.js";
import { repositoryWith } from "../support/command.js";
import { has, loopback } from "../support/loopback.js";
import { application, CHART, helmRelease, withArgo, withFlux } from "./support.js";

const WEB = archive(
  Object.fromEntries(Object.entries(CHART).map(([name, text]) => [name.replace("charts/", ""), text])),
);

const ofFlux = (url: string) =>
  withFlux({
    "apps/charts.yaml": `apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: { name: charts }\nspec: { interval: 1h, url: "${url}" }\n`,
    "apps/web.yaml": helmRelease(
      "values: { replicaCont: 2 }",
      "chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts }",
    ),
  });

const ofArgo = (url: string) =>
  withArgo({
    "apps/web.yaml": application("web", "", {
      url,
      revision: "1.0.0",
      source: "helm: { valuesObject: { replicaCont: 2 } }",
    }).replace("path: ", "chart: web"),
  });

test.skipIf(!has("helm")).each([
  ["a HelmRelease", ofFlux],
  ["an Application", ofArgo],
])("--fetch downloads the chart of %s, and nothing else does", async (_, filesOf) => {
  const server = await loopback();
  server.publishChart("web", { "1.0.0": WEB });
  const cwd = repositoryWith(filesOf(server.url));
  expect([(await server.lint(cwd, [])).lines, server.requests]).toEqual([[], []]);
  expect((await server.lint(cwd)).lines).toEqual([expect.stringMatching(/^apps\/web.yaml:.* never reads replicaCont/)]);
  expect(server.requests).toContain("/web-1.0.0.tgz");
});
