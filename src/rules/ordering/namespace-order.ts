import { normalText } from "../../hcl/print.js";
import { resourceVertex, type Vertex } from "../../terraform/graph.js";
import { isImported } from "../../terraform/imports.js";
import { isHiddenKey } from "../../terraform/instances/expansion.js";
import { followFrom } from "../../values/conditions.js";
import {
  coexist,
  expressionAt,
  type Field,
  gateOf,
  groupBy,
  HelmRelease,
  identityOf,
  pattern,
  type TerraformCluster,
  type TerraformObject,
  textOf,
} from "../api.js";
import { comesFrom, isGatedOnInput } from "./dependence.js";

const IN_EVERY_CLUSTER = new Set(["default", "kube-system", "kube-public", "kube-node-lease"]);

/** What lives in a namespace, and what can make one. */
export type Member = TerraformObject | HelmRelease;

/** How something stands to the namespace that it lives in, where the same apply creates that. */
export interface NamespaceOrder {
  readonly creator: Member;
  /** The namespace's name at its creator. */
  readonly name: Field;
  readonly order: "by its namespace" | "by something else" | "none" | "reversed";
  /** The two names are equal whatever the variables' defaults are. */
  readonly isCertain: boolean;
  /** The expression that gives the name and the order; nothing where the member cannot refer to the creator. */
  readonly reference: string | undefined;
}

function nameAt(creator: Member): Field {
  return creator instanceof HelmRelease ? creator.namespace : creator.name;
}

function gateText({ instance }: Member): string | undefined {
  const gate = gateOf(instance.resource.block);
  return gate && normalText(gate);
}

/** Whether the creator's address may give nothing, or another object, with other inputs or in another order. */
function isUnsteady(creator: Member, member: Member, instances: number): boolean {
  const { key } = creator.instance.placement;
  if (instances > 1 && key && /^\d+$/.test(pattern(key))) return true;
  return gateText(creator) !== gateText(member) && isGatedOnInput(creator.instance, member.instance);
}

function referenceTo(creator: Member, member: Member): string | undefined {
  const { instance } = creator;
  const { key, suffix, when } = instance.placement;
  const isAlwaysThere = followFrom(when, member.instance.placement.when);
  if (instance.module !== member.instance.module || !isAlwaysThere || key?.kind === "unknown" || isHiddenKey(key))
    return undefined;
  const attribute = creator instanceof HelmRelease ? "namespace" : creator.origin.nameAttribute;
  return attribute && `${instance.resource.address}${suffix}.${attribute}`;
}

function blockKey({ instance }: Member): string {
  return instance.module.prefix + instance.resource.address;
}

function spelling({ range }: Field): string {
  const expression = expressionAt(range);
  return expression ? normalText(expression) : textOf(range);
}

/** Whether other instances of the member's block, or other calls of its module, may want another namespace. */
function mayVary(member: Member, name: Field, varying: ReadonlySet<string>): boolean {
  const { instance, namespace } = member;
  const isAlike = spelling(namespace) === spelling(name) && instance.placement.key === undefined;
  if (instance.module.caller && !isAlike && (namespace.value.from ?? name.value.from)) return true;
  return varying.has(blockKey(member));
}

/** A function such as `replace` put it into a YAML text, so it is not spelt out where it stands. */
function isPastedIn({ value, range, text = "" }: Field): boolean {
  return !value.from && !expressionAt(range) && !textOf(range).includes(text);
}

function restOnTheSame(a: Field, b: Field): boolean {
  const [these = [], those = []] = [a.marks?.assumed, b.marks?.assumed];
  return these.length === those.length && these.every((assumption) => those.includes(assumption));
}

function ordersOneByOne(cluster: TerraformCluster): (member: Member) => NamespaceOrder | undefined {
  const creators = groupBy<Member>(
    [
      ...cluster.objects("Namespace"),
      ...cluster.releases.filter(({ options }) => options.createsNamespace.text !== "false"),
    ],
    (creator) => identityOf(nameAt(creator))?.concat(creator.world),
  );
  const byBlock = groupBy<Member>(creators.size > 0 ? [...cluster.all, ...cluster.releases] : [], blockKey);
  const varying = new Set(
    [...byBlock].flatMap(([key, [first, ...others]]) =>
      others.some(({ namespace }) => first?.namespace.compare(namespace) !== "same") ? key : [],
    ),
  );
  return (member) => {
    const { namespace, instance } = member;
    const candidates = creators.get(identityOf(namespace)?.concat(member.world) ?? "") ?? [];
    if (candidates.length === 0 || candidates.includes(member) || IN_EVERY_CLUSTER.has(namespace.text ?? ""))
      return undefined;
    const { configuration } = cluster;
    // The common case needs no graph.
    if (cluster.reads(namespace).some(({ object }) => candidates.includes(object))) return undefined;
    const earlier = candidates.find((creator) => configuration.graph.orders(creator.instance, instance));
    const creator =
      earlier ??
      candidates.find(
        (other) =>
          coexist(nameAt(other), namespace) &&
          !(other instanceof HelmRelease && other.options.createsNamespace.text !== "true"),
      );
    // A broken file may hold the local or the override that orders them.
    if (!creator || !configuration.isWhole || isImported(creator.instance)) return undefined;
    let order: NamespaceOrder["order"] = configuration.graph.orders(instance, creator.instance) ? "reversed" : "none";
    // A release that waits for something in its namespace shows that the namespace is taken to exist.
    if (order === "reversed" && creator instanceof HelmRelease) return undefined;
    if (earlier)
      order =
        isPastedIn(namespace) || comesFrom(namespace.value, instance, creator.instance)
          ? "by its namespace"
          : "by something else";
    const name = nameAt(creator);
    const canRefer =
      order !== "reversed" &&
      blockKey(creator) !== blockKey(member) &&
      !mayVary(member, name, varying) &&
      !isUnsteady(creator, member, byBlock.get(blockKey(creator))?.length ?? 0);
    return {
      creator,
      name,
      order,
      isCertain: restOnTheSame(name, namespace),
      reference: canRefer ? referenceTo(creator, member) : undefined,
    };
  };
}

/** Gives a function that tells how each member stands to its namespace. */
export function namespaceOrders(cluster: TerraformCluster): (member: Member) => NamespaceOrder | undefined {
  const orderOf = ordersOneByOne(cluster);
  let unordered: ReadonlySet<Vertex> | undefined;
  const waits = new Map<Member, boolean>();
  return (member) => {
    const found = orderOf(member);
    if (found?.order !== "none" || found.reference === undefined) return found;
    // Two new references can make a cycle that neither makes alone, so the one further up comes first.
    unordered ??= new Set(
      [...cluster.all, ...cluster.releases]
        .filter((other) => other.instance.resource.mode === "resource" && orderOf(other)?.order === "none")
        .map(({ instance }) => resourceVertex(instance)),
    );
    const { creator } = found;
    const mustWait =
      waits.get(creator) ??
      cluster.configuration.graph.before(creator.instance).some((vertex) => unordered?.has(vertex));
    waits.set(creator, mustWait);
    return mustWait ? { ...found, reference: undefined } : found;
  };
}
