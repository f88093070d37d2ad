import { groupOf, isBuiltInGroup } from "../../kubernetes/api/kinds.js";
import { type ApiResource, builtInResources, pluralOf, SUBRESOURCES } from "../../kubernetes/api/resources.js";
import { shippedKinds } from "../../kubernetes/custom/shipped.js";
import { defineRule, type Field, groupBy, partsOf, type Report, slipOf, type Versions } from "../api.js";
import { oneOf } from "../shared/wording.js";

const VERBS = ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"];
const SPECIAL_VERBS = ["use", "bind", "escalate", "impersonate", "approve", "sign", "attest", "proxy"];
/** RBAC asks about these, although no kind has them. */
const WITHOUT_KIND = ["users", "groups", "uids", "userextras", "signers"];

type Fault = Pick<Report, "at" | "help" | "level"> & { readonly why: string };

/** With such a verb, a rule's resources are identities or audiences, which are not those of its group. */
const OF_OTHER_NAMES = /^(impersonate:|request-serviceaccounts-token-audience$)/;

const quoted = (text: string): string => `"${text}"`;

function resourcesOf(group: string): ApiResource[] {
  return isBuiltInGroup(group)
    ? [...builtInResources().values()].flat().filter((one) => one.group === group)
    : shippedKinds(group).map((kind) => ({ group, kind, name: pluralOf(kind) }));
}

function groupFault(at: Field): Fault | undefined {
  const { text = "" } = at;
  const meant = /^(core|core\/v1|v1)$/.test(text) ? "" : /\/v\d\w*$/.test(text) ? groupOf(text) : undefined;
  return meant === undefined ? undefined : { at, why: `${at} is no API group`, help: `write "${meant}"` };
}

function verbFault(at: Field): Fault | undefined {
  const { text = "get" } = at;
  const meant = VERBS.includes(text) || SPECIAL_VERBS.includes(text) ? undefined : slipOf(text, VERBS);
  return meant === undefined ? undefined : { at, why: `${at} is no verb`, help: `did you mean "${meant}"?` };
}

function subresourceFault(at: Field, name: string, part: string): Fault | undefined {
  const known = SUBRESOURCES.get(name) ?? [];
  const meant = known.includes(part) ? undefined : (known.find((one) => `${one}s` === part) ?? slipOf(part, known));
  return meant === undefined
    ? undefined
    : { at, why: `${at} is no resource`, help: `did you mean "${name}/${meant}"?` };
}

/** `isCovered` tells whether the object names a resource in the right way too. */
function resourceFault(
  at: Field,
  groups: readonly string[],
  versions: Versions,
  isCovered: (resource: ApiResource) => boolean,
): Fault | undefined {
  const [name = "*", part] = at.text?.split("/") ?? [];
  if (name === "*" || WITHOUT_KIND.includes(name)) return undefined;
  const isServed = ({ removed }: ApiResource): boolean => !removed || !versions.ofRemovals.kubernetesFrom(removed);
  const homes = builtInResources().get(name) ?? [];
  const own = homes.filter(({ group }) => groups.includes(group));
  if (own.some(isServed)) return part === undefined ? undefined : subresourceFault(at, name, part);
  const served = homes.filter(isServed);
  if (homes.length > 0) {
    if (served.length === 0 || served.some(isCovered) || !groups.every(isBuiltInGroup)) return undefined;
    return {
      at,
      // It was right once, and may be kept for older clusters.
      level: own.length > 0 || groups.includes("extensions") ? "note" : undefined,
      why: `${at} is not in the group ${oneOf(groups.map(quoted))}`,
      help: `name it in a rule for the group ${oneOf(served.map(({ group }) => quoted(group)))}`,
    };
  }
  const candidates = groups.flatMap(resourcesOf);
  if (candidates.some((one) => one.name === name)) return undefined;
  const meant = candidates.find((one) => one.kind.toLowerCase() === name.toLowerCase() || slipOf(name, [one.name]));
  if (!meant || isCovered(meant)) return undefined;
  return {
    at,
    why: `${at} is no resource`,
    help: `did you mean "${meant.name}"? A resource is the plural, in lower case`,
  };
}

function mayList(list: Field, text: string): boolean {
  return !list.isComplete || list.items().some((item) => item.text === "*" || item.compare(text) !== "different");
}

export default defineRule({
  id: "api-resource-name",
  summary: "A rule of a role, a webhook or a policy must use the API's own names for groups, resources and verbs",
  level: "warning",
  check({ cluster, versions, report }) {
    const all = partsOf(cluster, "PolicyRule", "RuleWithOperations", "NamedRuleWithOperations");
    for (const [object, parts] of groupBy(all, (part) => part.object)) {
      const rules = parts.map(({ field }) => field);
      const isCovered = ({ group, name }: ApiResource): boolean =>
        rules.some((rule) => mayList(rule.get("apiGroups"), group) && mayList(rule.get("resources"), name));
      for (const rule of rules) {
        const listed = rule.get("apiGroups");
        const groups = listed.items().map(({ text }) => text ?? "*");
        // Any other server may have resources and verbs of its own.
        const areKnown =
          listed.isComplete &&
          groups.length > 0 &&
          groups.every((one) => isBuiltInGroup(one) || shippedKinds(one).length > 0);
        const namesResources =
          areKnown &&
          !rule
            .get("verbs")
            .items()
            .some(({ text = "" }) => OF_OTHER_NAMES.test(text));
        const faults = [
          ...listed
            .items()
            .map((group) => (mayList(listed, groupOf(group.text ?? "")) ? undefined : groupFault(group))),
          ...(areKnown ? rule.get("verbs").items().map(verbFault) : []),
          ...(namesResources ? rule.get("resources").items() : []).map((one) =>
            resourceFault(one, groups, versions, isCovered),
          ),
        ];
        const outcome = object.kind.endsWith("Role") ? "grants nothing" : "matches nothing";
        for (const { why, ...fault } of faults.filter((one) => one !== undefined))
          report({ ...fault, because: [listed], message: `${why}, so this part of ${object} ${outcome}` });
      }
    }
  },
});
