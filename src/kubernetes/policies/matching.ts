import { selects } from "../api/selectors.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import { namespaceObjectOf, RELEASE_GROUP, type Subject } from "./subjects.js";

function lists(list: Field, word: string): boolean {
  return list.items().some(({ text, value }) => !value.when && (text === word || text === "*"));
}

function ruleMatches(rule: Field, { group, version, resource, isNamespaced, source }: Subject): boolean {
  const scope = rule.get("scope").or("*").text;
  const names = rule.get("resourceNames");
  const resources = rule.get("resources");
  return (
    // "Every group" means those of the cluster.
    (group === RELEASE_GROUP
      ? rule
          .get("apiGroups")
          .items()
          .some(({ text }) => text === group)
      : lists(rule.get("apiGroups"), group)) &&
    lists(rule.get("apiVersions"), version) &&
    lists(rule.get("operations"), "CREATE") &&
    (lists(resources, resource) || lists(resources, "*/*") || lists(resources, `${resource}/*`)) &&
    (scope === "*" || (isNamespaced !== undefined && scope === (isNamespaced ? "Namespaced" : "Cluster"))) &&
    (names.isEmpty || names.items().some((name) => name.compare(source.name) === "same"))
  );
}

function ruleMayMatch(rule: Field, { group, resource, source }: Subject): boolean {
  const mayList = (name: string, word: string): boolean =>
    !rule.get(name).isComplete ||
    rule
      .get(name)
      .items()
      .some(({ text }) => text === undefined || text.startsWith("*") || text.split("/*")[0] === word);
  const names = rule.get("resourceNames");
  const mayBeNamed =
    names.isEmpty || !names.isComplete || names.items().some((name) => name.compare(source.name) !== "different");
  return mayList("apiGroups", group) && mayList("resources", resource) && mayList("operations", "CREATE") && mayBeNamed;
}

function meetsExpression(expression: Field, labels: Field): boolean {
  const [key, values] = [expression.get("key").text, expression.get("values")];
  if (key === undefined) return false;
  const label = labels.get(key);
  const comparisons = values.items().map((value) => value.compare(label));
  switch (expression.get("operator").text) {
    case "In":
      return label.isSet && comparisons.includes("same");
    case "NotIn":
      return label.isAbsent || (values.isComplete && comparisons.every((one) => one === "different"));
    case "Exists":
      return label.isSet;
    case "DoesNotExist":
      return label.isAbsent;
    default:
      return false;
  }
}

/** Whether a label selector certainly selects an object. One that is absent selects all. */
export function certainlySelects(selector: Field, object: () => Field): boolean {
  if (selector.isEmpty) return true;
  const [labels, expressions] = [object().get("metadata", "labels"), selector.get("matchExpressions")];
  return (
    selects(selector.get("matchLabels"), labels).matches &&
    expressions.isComplete &&
    expressions.items().every((one) => meetsExpression(one, labels))
  );
}

/** Whether a policy's `matchConstraints`, or a binding's `matchResources`, certainly take in a subject. */
export function certainlyMatches(cluster: Cluster, match: Field, subject: Subject): boolean {
  const [rules, exclusions] = [match.get("resourceRules"), match.get("excludeResourceRules")];
  if (!rules.isEmpty && !rules.items().some((rule) => ruleMatches(rule, subject))) return false;
  if (!exclusions.isComplete || exclusions.items().some((rule) => ruleMayMatch(rule, subject))) return false;
  const isNamespace = subject.kind === "Namespace" && subject.group === "";
  const namespace = isNamespace ? subject.object : (): Field => namespaceObjectOf(cluster, subject);
  // A selector of namespaces does not keep out what has none.
  const isInNamespace =
    (subject.isNamespaced === false && !isNamespace) || certainlySelects(match.get("namespaceSelector"), namespace);
  return isInNamespace && certainlySelects(match.get("objectSelector"), subject.object);
}

/** False only if the object's labels certainly differ from the selector's `matchLabels`. */
function maySelect(selector: Field, object: () => Field): boolean {
  return selector
    .get("matchLabels")
    .entries()
    .every(([key, wanted]) => {
      const label = object().get("metadata", "labels", key);
      return (
        wanted.value.when || wanted.text === undefined || (!label.isAbsent && label.compare(wanted) !== "different")
      );
    });
}

/** Whether the same, or a webhook with its `rules`, may take in a subject. */
export function mayMatch(cluster: Cluster, match: Field, subject: Subject, rulesName = "resourceRules"): boolean {
  const rules = match.get(rulesName);
  const isInNamespace = (): boolean =>
    !subject.isNamespaced || maySelect(match.get("namespaceSelector"), () => namespaceObjectOf(cluster, subject));
  return (
    (rules.isEmpty || !rules.isComplete || rules.items().some((rule) => ruleMayMatch(rule, subject))) &&
    !match
      .get("excludeResourceRules")
      .items()
      .some((rule) => !rule.value.when && ruleMatches(rule, subject)) &&
    isInNamespace() &&
    maySelect(match.get("objectSelector"), subject.object)
  );
}
