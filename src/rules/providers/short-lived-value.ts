import { sourceOf } from "../../kubernetes/cloud/resources.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import { pathOf } from "../../values/terms.js";
import { isWhollyKnown, membersOf } from "../../values/value.js";
import { defineTerraformRule, fieldIn, ownerOf, pattern, type Value } from "../api.js";

/** By data source: the attributes that are new each time that it is read. */
const TOKENS = new Map([
  ["aws_ecrpublic_authorization_token", ["password", "authorization_token"]],
  ["aws_ecr_authorization_token", ["password", "authorization_token"]],
  ["aws_codeartifact_authorization_token", ["authorization_token"]],
  ["aws_eks_cluster_auth", ["token"]],
  ["google_client_config", ["access_token"]],
  ["google_service_account_access_token", ["access_token"]],
  ["google_service_account_id_token", ["id_token"]],
]);

interface Freshness {
  readonly cause: string;
  readonly help: string;
}

const NEW_SALT: Freshness = {
  cause: "bcrypt() picks a new salt",
  help: "use the bcrypt_hash of a random_password, or keep the hash in a terraform_data that ignores changes",
};

/** Their result changes with every part of their arguments. Others may select from them, or only ask about them. */
const KEEPS_ALL =
  /^((json|yaml|url)encode|base64\w+|sha\d+|md5|format|join|replace|indent|chomp|trim\w*|tostring|(non)?sensitive)$/;

function inputsOf(value: Value): readonly Value[] {
  if (value.kind !== "unknown") return [...membersOf(value)];
  if (value.choice) {
    // Which side counts is not known. But in try(token, null) there is only one to speak of.
    const { whenTrue, whenFalse } = value.choice;
    const sides = [whenTrue, whenFalse].filter((side) => side.kind !== "null" && pattern(side) !== "");
    return sides.length === 1 ? sides : [];
  }
  const { parts = [], term, call } = value;
  return [
    ...parts,
    ...(term?.kind === "call" && KEEPS_ALL.test(term.name) ? term.operands : []),
    ...(call && KEEPS_ALL.test(call.name) ? call.args : []),
  ];
}

/** What makes a value differ in each run. */
function freshPartOf(configuration: Configuration, whole: Value): Freshness | undefined {
  const values = new Set([whole]);
  for (const value of values) {
    if (value.call?.name === "bcrypt") return NEW_SALT;
    const { start, keys } = pathOf(value);
    if (start === value) for (const input of inputsOf(value)) values.add(input);
    const { resource } = (start !== value && sourceOf(configuration, value)) || {};
    if (resource?.mode === "data" && TOKENS.get(resource.type)?.includes(keys[0] ?? ""))
      return {
        cause: `${resource.address} gives a new token`,
        help: "let the workload get its own token, with a cloud identity or an operator such as External Secrets",
      };
  }
  return undefined;
}

export default defineTerraformRule({
  id: "short-lived-value",
  summary: "An argument that the state keeps should not get a new value in each run",
  level: "warning",
  check({ cluster, report }) {
    const { configuration } = cluster;
    // Few roots have either, and the others need no search of their values.
    const hasToken = configuration.tree.nodes.some(({ module }) =>
      module.resources.some(({ type }) => TOKENS.has(type)),
    );
    if (!hasToken && !cluster.files.some(({ file }) => file.text.includes("bcrypt"))) return;
    for (const instance of cluster.instances) {
      if (instance.resource.mode !== "resource") continue;
      for (const [name, argument] of fieldIn(instance).entries()) {
        // A write-only argument is in no state.
        const fresh =
          name.endsWith("_wo") || isWhollyKnown(argument.value)
            ? undefined
            : freshPartOf(configuration, argument.value);
        if (fresh === undefined) continue;
        // In a manifest, an entry does not name the argument.
        const isManifest = name === "manifest" || name === "yaml_body";
        if (ownerOf(instance).lifecycle.ignored.some(([first = name]) => isManifest || first === name)) continue;
        report({
          at: argument.inPlace,
          message: `${fresh.cause} in each run, so every plan changes ${name} of ${instance.resource.address}`,
          help:
            name === "repository_password"
              ? "log in with the registries setting of the Helm provider, which is in no state"
              : fresh.help,
        });
      }
    }
  },
});
