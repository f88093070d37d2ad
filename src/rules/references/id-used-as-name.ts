import { alternativesOf } from "../../kubernetes/model/alternatives.js";
import {
  addressOf,
  defineTerraformRule,
  expressionAt,
  type Field,
  referencesIn,
  type RuleFix,
  wrongValue,
} from "../api.js";

/** Only where `.id` is written right here: a local that holds it may have other uses. */
function fixOf({ value }: Field, address: string, attribute: string, safe: boolean): RuleFix | undefined {
  const written = expressionAt(value.at);
  const expression = written?.kind === "wrapped" ? written.inner : written;
  const step =
    expression?.kind === "reference" && addressOf(expression).address === address ? expression.steps.at(-1) : undefined;
  const isDirect = step?.kind === "attribute" && step.name === "id" && step.file.text.startsWith(".id", step.start);
  return isDirect ? { title: "Use the name", safe, edits: [{ range: step, text: `.${attribute}` }] } : undefined;
}

export default defineTerraformRule({
  id: "id-used-as-name",
  summary: "The id of a namespaced object is namespace/name, which is not a name",
  level: "error",
  fixable: true,
  exactness: "root cause",
  check({ cluster, report }) {
    const names = [
      ...referencesIn(cluster),
      ...[...cluster.all, ...cluster.releases].flatMap(({ name, namespace }) =>
        [name, namespace]
          .flatMap((whole) => alternativesOf(whole))
          .map((field) => ({ name: field, isOptional: false })),
      ),
    ];
    for (const { name, isOptional } of names) {
      const [read] = cluster.reads(name);
      if (read?.attribute !== "id") continue;
      const { origin, instance } = read.object;
      const [id, attribute] = [origin.describeId(read.object.isNamespaced), origin.nameAttribute];
      if (!id || !attribute) continue;
      const { address } = instance.resource;
      report({
        at: name,
        isCertain: true,
        mistake: wrongValue(name),
        message: `the id of ${address} is ${id}, but a name is needed here`,
        help: `use ${address}${instance.placement.suffix}.${attribute}`,
        fix: fixOf(name, address, attribute, !isOptional),
      });
    }
  },
});
