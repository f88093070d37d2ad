import { providerKey } from "../../terraform/instances/providers.js";
import type { Module } from "../../terraform/load/module.js";
import { providerSource } from "../../terraform/provider-version.js";
import { attributeOf, defineTerraformRule, type Range } from "../api.js";

function usesIn(module: Module): Range[] {
  const isAlpha = (key = ""): boolean => providerSource(module, key.replace(/\..*/, "")).endsWith("/kubernetes-alpha");
  return [
    ...[...module.requiredProviders].filter(([name]) => isAlpha(name)).map(([, entry]) => entry.nameRange),
    ...[...module.providers].filter(([key]) => isAlpha(key)).map(([, block]) => block.header),
    ...module.resources
      .flatMap(({ block }) => attributeOf(block, "provider") ?? [])
      .filter((provider) => isAlpha(providerKey(provider))),
  ];
}

export default defineTerraformRule({
  id: "retired-provider",
  summary: "The kubernetes-alpha provider is archived",
  level: "warning",
  check({ cluster, report }) {
    for (const node of cluster.configuration.tree.nodes) {
      for (const range of usesIn(node.module)) {
        report({
          at: { range, node },
          message: "the kubernetes-alpha provider is archived, and gets no fixes",
          help: "use hashicorp/kubernetes, which has kubernetes_manifest from 2.4.0, and without an experiment flag from 2.5.0",
        });
      }
    }
  },
});
