import path from "node:path";
import type { Configuration } from "../../terraform/instances/configuration.js";
import type { ProviderVersion } from "../../terraform/provider-version.js";
import { type Block, blocksNamed, defineTerraformRule, type ModuleNode, type ReleaseSpan } from "../api.js";
import { brokenFrom } from "../shared/breaking-release.js";

const WITH_BLOCKS: ReleaseSpan = { next: "3.0.0" };
const SETTINGS = "[{ name = …, value = … }, …]";

/** The blocks of provider 2, and how provider 3 has each. */
const OF_RELEASE = new Map([
  ["set", `set = ${SETTINGS}`],
  ["set_sensitive", `set_sensitive = ${SETTINGS}`],
  ["set_list", `set_list = ${SETTINGS}`],
  ["postrender", "postrender = { … }"],
]);
const OF_PROVIDER = new Map([
  ["kubernetes", "kubernetes = { … }, and exec in it likewise"],
  ["registry", "registries = [{ … }, …]"],
  ["experiments", "experiments = { … }"],
]);

function helmBlocks({ module }: ModuleNode): [Block, ReadonlyMap<string, string>][] {
  const releases = module.resources.filter(({ type }) => type === "helm_release" || type === "helm_template");
  const providers = [...module.providers.values()].filter(({ labels }) => labels[0]?.text === "helm");
  return [
    ...releases.map(({ block }): [Block, typeof OF_RELEASE] => [block, OF_RELEASE]),
    ...providers.map((block): [Block, typeof OF_PROVIDER] => [block, OF_PROVIDER]),
    // In JSON, blocks and arguments look alike.
  ].filter(([block]) => !block.file.path.endsWith(".json"));
}

/** The user cannot loosen the constraint of a downloaded module. */
function stayingOnTwo({ tree, loader }: Configuration, version: ProviderVersion): string {
  const folders = version.forcing({ first: "3.0.0" }).map(({ file }) => path.dirname(file.path));
  const node = tree.nodes.find(
    ({ module }) => folders.includes(module.directory) && loader.isDownloaded(module.directory),
  );
  const pin = 'require version = "~> 2.17" of the Helm provider';
  return node?.caller ? `take a version of module "${node.caller.call.name}" that allows provider 2, and ${pin}` : pin;
}

export default defineTerraformRule({
  id: "helm-set-syntax",
  summary: "Helm provider 2 takes set and kubernetes as blocks, and provider 3 takes them as arguments",
  level: "error",
  check({ cluster, versions, report }) {
    for (const node of cluster.configuration.tree.nodes) {
      for (const [body, changed] of helmBlocks(node)) {
        const block = [...changed.keys()].flatMap((name) =>
          blocksNamed(body, name).map((one) => ({ name, ...one })),
        )[0];
        const broken = block && brokenFrom(versions.helm, "3.0.0");
        if (broken) {
          report({
            ...broken,
            at: { range: block.block.header, node },
            message: `${block.name} blocks fail on Helm provider ${broken.releases}`,
            help: `write ${changed.get(block.name)}, as tfkubelint migrate --helm does; or ${stayingOnTwo(cluster.configuration, versions.helm)}`,
          });
        }
        // Where provider 3 is allowed at all, `terraform init` takes it.
        const attribute = body.attributes.find(({ name }) => changed.has(name));
        if (!attribute || versions.helm.share(WITH_BLOCKS) !== "all") continue;
        report({
          at: { range: attribute.nameRange, node },
          message: `Helm provider ${versions.helm.exact ?? "2"} takes ${attribute.name} as a block, not as an argument`,
          help: `write ${attribute.name} { … }; or require version = "~> 3.0" of the Helm provider`,
        });
      }
    }
  },
});
