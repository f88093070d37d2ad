import { type RemovedArgument, removedArguments, usesOf } from "../../kubernetes/typed/removed-arguments.js";
import { defineTerraformRule, type Place, type RuleFix } from "../api.js";
import { attributeReads } from "../shared/attribute-reads.js";
import { brokenFrom } from "../shared/breaking-release.js";
import { blockToAttribute } from "./block-syntax.js";

const REMEDIES = new Map([
  ["load_config_file", "remove it: the provider reads a kubeconfig only when config_path names one"],
  ["load_balancer_ingress", "read status[0].load_balancer[0].ingress"],
  ["self_link", "use metadata's name and namespace: Kubernetes no longer gives a link"],
]);

export default defineTerraformRule({
  id: "removed-argument",
  summary: "An argument must be one that the allowed releases of the Kubernetes provider still take",
  level: "error",
  fixable: true,
  check({ cluster, versions, report }) {
    function gone(at: Place, { path, change, removedIn }: RemovedArgument, fix?: RuleFix): void {
      const broken = brokenFrom(versions.provider, removedIn);
      const name = path.replace(/.*\./, "");
      if (!broken) return;
      const isReshaped = change === "now-attribute";
      report({
        ...broken,
        at,
        message: `provider ${broken.releases} ${isReshaped ? `takes ${name} as an argument, not as a block` : `no longer has ${name} here`}`,
        help: isReshaped
          ? `write ${name} = { … }`
          : (REMEDIES.get(name) ?? `remove it: provider ${removedIn} dropped it`),
        fix: broken.level === "error" ? fix : undefined,
      });
    }

    const { configuration } = cluster;
    for (const node of configuration.tree.nodes) {
      const providers = [...node.module.providers.values()].filter(({ labels }) => labels[0]?.text === "kubernetes");
      const blocks = [
        ...providers.map((block) => ({ block, mode: "provider" as const, type: "kubernetes" })),
        ...node.module.resources.filter(({ type }) => type.startsWith("kubernetes_")),
      ];
      for (const { block, mode, type } of blocks) {
        for (const removed of mode === "ephemeral" ? [] : removedArguments(mode, type)) {
          if (block.file.path.endsWith(".json")) continue;
          for (const { range, asBlock, body } of usesOf(block, removed))
            gone(
              { range, node },
              removed,
              asBlock && removed.change === "now-attribute" ? blockToAttribute(asBlock, body) : undefined,
            );
        }
      }
    }
    for (const name of cluster.all.length > 0 ? ["load_balancer_ingress", "self_link"] : []) {
      for (const { at, resource } of attributeReads(configuration, name)) {
        const { mode, type } = resource;
        const removed = mode !== "ephemeral" && removedArguments(mode, type).find(({ path }) => path.endsWith(name));
        if (removed) gone(at, removed);
      }
    }
  },
});
