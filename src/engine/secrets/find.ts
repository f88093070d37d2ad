import { contains, type Range } from "../../files/source.js";
import { connectionsIn } from "../../kubernetes/connection/providers.js";
import type { Cluster } from "../../kubernetes/model/cluster.js";
import { handoverIn } from "../../kubernetes/model/handover.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import { secretsOfObject } from "../../kubernetes/sources/secret-fields.js";
import { type TerraformCluster, terraformIn } from "../../kubernetes/sources/terraform.js";
import { groupBy } from "../../support/group-by.js";
import { nearest } from "../../support/nearest.js";
import { isSecretVariable } from "../../terraform/blocks.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import { type ModuleNode, modulesIn } from "../../terraform/load/module-tree.js";
import { namesCredential } from "../../values/credential-names.js";
import { credentialsIn } from "../../values/credentials.js";
import { membersOf, type Value } from "../../values/value.js";
import { valuesAt } from "../workspace/values-at.js";
import { credentialsFromFiles, credentialsInCode } from "./by-position.js";
import { literalsIn, MAY_HOLD_SECRETS, secretsInCode } from "./in-code.js";
import { secretsOfRelease } from "./in-releases.js";
import { credentialsInFile } from "./in-text.js";
import { secretsInYaml } from "./in-yaml.js";
import { addSources } from "./sources.js";

/** The secrets of one root. */
export interface FoundSecrets {
  /** By file: the stretches of source that hold Secret data or sensitive values. */
  readonly ranges: ReadonlyMap<string, readonly Range[]>;
  /** What the secret values evaluate to. */
  readonly texts: readonly string[];
  /** Those of the hashes that stand in generated names. A name does not make them public. */
  readonly nameHashes?: ReadonlyMap<string, string>;
  /** All hashes that the root works out, each with its input, in order. */
  readonly hashes: readonly (readonly [string, string])[];
}

/** What is passed to a module's sensitive variables. In a variable file, even a bare word is meant as the value. */
function secretInputs({ module, caller }: ModuleNode, { inputs }: Configuration): Range[] {
  const names = new Set([...module.variables].filter(([, block]) => isSecretVariable(block)).map(([name]) => name));
  if (!caller)
    return inputs.files
      .flatMap(({ attributes }) => attributes)
      .filter(({ name }) => names.has(name))
      .map(({ expression }) => expression);
  return caller.call.block.attributes
    .filter(({ name }) => names.has(name))
    .flatMap(({ expression }) => literalsIn(expression, caller.node.module));
}

/** What a downloaded chart itself puts into a Secret is in no file of the user's. Its mark hides it.
 * A value that leads back to a key of the user's is left to `secretsOfRelease`: the key is no secret. */
function secretsIn({ root, origin }: KubeObject): Value[] {
  const secrets = secretsOfObject(root.value, origin.owner);
  if (!origin.template) return secrets;
  const { release } = origin.template.chart;
  const isKey = (at: Range | undefined): boolean =>
    at !== undefined && release.passesKey(at) && !release.settings.some(({ value }) => contains(value.range, at));
  return secrets
    .flatMap((data) => (data.kind === "object" ? [...membersOf(data)] : data))
    .filter(({ at }) => at !== origin.header && !isKey(at));
}

function secretValues(cluster: Cluster): Value[] {
  const objects = cluster.objects().filter(({ kind }) => kind !== "CustomResourceDefinition");
  return [
    ...objects.flatMap(secretsIn),
    ...objects.filter(({ origin }) => !origin.template).flatMap(({ root }) => credentialsIn(root.value)),
    ...cluster.allReleases.flatMap(secretsOfRelease),
  ];
}

function terraformSecrets(cluster: TerraformCluster): Value[] {
  return [
    ...wrapperSecrets(cluster.configuration),
    ...readFromFiles(cluster.configuration),
    ...connectionsIn(cluster).flatMap(({ allArguments }) => credentialsIn(allArguments.value)),
    ...cluster.instances
      .filter(({ resource }) => resource.type === "kubernetes_secret_v1_data")
      .flatMap(({ config }) => config.entries.get("data") ?? []),
    ...[...new Set(cluster.instances.map(({ module }) => module))].flatMap((module) =>
      [...module.declarations.variables].flatMap(
        ([name, block]) => (isSecretVariable(block) && module.variable(name)) || [],
      ),
    ),
  ];
}

/** The credentials that only evaluating shows, in a block of whatever provider or in a wrapper's inputs. */
function readFromFiles(configuration: Configuration): Value[] {
  const { tree, wrapper } = configuration;
  return [
    ...modulesIn(tree)
      .flatMap((module) => module.files.flatMap((file) => credentialsFromFiles(file, module)))
      .flatMap((expression) => valuesAt(configuration, expression))
      .flatMap((value) => credentialsIn(value, true)),
    ...(wrapper && wrapper.filesRead.size > 0 ? credentialsIn(wrapper.inputs) : []),
  ].filter(({ kind }) => kind !== "unknown");
}

/** What a wrapper passes to sensitive variables. Where there are secrets, a mistyped name may be meant for one too. */
function wrapperSecrets({ wrapper, tree }: Configuration): Value[] {
  const mayHoldSecrets = (): boolean =>
    modulesIn(tree).some(({ files }) => files.some(({ file }) => MAY_HOLD_SECRETS.test(file.text)));
  if (!wrapper || !mayHoldSecrets()) return [];
  const { variables } = tree.root.module;
  const passed = [
    ...(wrapper.inputs.kind === "object" ? wrapper.inputs.entries : []),
    ...wrapper.arguments.assignments.flatMap((each) => ("passed" in each ? [[each.name, each.passed] as const] : [])),
  ];
  return passed.flatMap(([name, value]) => {
    const block = variables.get(name);
    return (block ? isSecretVariable(block) : nearest(name, variables.keys()) !== undefined) ? value : [];
  });
}

function textsIn(value: Value): string[] {
  return value.kind === "string" ? [value.value] : [...membersOf(value)].flatMap(textsIn);
}

/** What Terraform code shows without being evaluated. */
function secretsWrittenIn(configuration: Configuration): Range[] {
  const { tree, inputs, wrapper } = configuration;
  return [
    ...modulesIn(tree).flatMap(secretsInCode),
    ...tree.nodes.flatMap((node) => secretInputs(node, configuration)),
    ...modulesIn(tree).flatMap((module) => module.files.flatMap((file) => credentialsInCode(file, module))),
    ...[...inputs.files, ...(wrapper?.files.values() ?? [])].flatMap((file) => credentialsInCode(file)),
  ];
}

export function findSecrets(cluster: Cluster): FoundSecrets {
  const terraform = terraformIn(cluster);
  const handover = terraform && handoverIn(terraform.configuration);
  const values = [
    ...secretValues(cluster),
    ...(terraform ? terraformSecrets(terraform) : []),
    ...(handover?.secrets ?? []),
  ];
  // A --var has no place in a file.
  const given = [...(terraform?.configuration.inputs.values ?? [])].flatMap(([name, text]) =>
    typeof text === "string" && namesCredential(name) ? text : [],
  );
  const ranges = [
    ...(terraform ? secretsWrittenIn(terraform.configuration) : []),
    ...cluster.files
      .filter(({ parsed }) => !parsed)
      .flatMap(({ file }) => [...secretsInYaml({ file, start: 0, end: file.text.length }), ...credentialsInFile(file)]),
  ];
  const hashes = [
    ...(terraform?.configuration.run.hashes ?? []),
    ...(handover?.hashes ?? []),
    ...cluster.charts.flatMap(({ rendering }) => [...(rendering?.hashes ?? [])]),
  ];
  const seen = new Set<Value>();
  for (const value of values) addSources(value, seen, ranges);
  return {
    ranges: groupBy(ranges, ({ file }) => file.path),
    texts: [...values.flatMap(textsIn), ...given],
    hashes,
    nameHashes: handover?.hashes,
  };
}
