import {
  type Cluster,
  defineRule,
  type Field,
  groupBy,
  type KubeObject,
  perCluster,
  type Report,
  slipOf,
} from "../api.js";

const KUSTOMIZATION = "Kustomization.kustomize.toolkit.fluxcd.io";
const USERS = [KUSTOMIZATION, "HelmRelease.helm.toolkit.fluxcd.io"];
const SOURCES = ["GitRepository", "HelmRepository", "OCIRepository", "Bucket", "HelmChart"];

/** Something that a Kustomization or HelmRelease waits for. */
interface Need {
  readonly user: KubeObject;
  readonly kind: string;
  readonly name: Field;
  readonly namespace: Field;
}

const byWorldAndKind = perCluster((cluster) =>
  groupBy(cluster.objects(), (one) => `${one.world} ${one.qualifiedKind}`),
);

function needOf(user: KubeObject, kind: string, reference: Field): Need {
  const namespace = reference.get("namespace");
  return { user, kind, name: reference.get("name"), namespace: namespace.isEmpty ? user.namespace : namespace };
}

function dependenciesOf(user: KubeObject): Need[] {
  return user
    .get("spec", "dependsOn")
    .items()
    .map((reference) => needOf(user, user.qualifiedKind, reference));
}

function sourceReferences(user: KubeObject): Field[] {
  return [["sourceRef"], ["chartRef"], ["chart", "spec", "sourceRef"]].map((path) => user.get("spec", ...path));
}

function sourcesOf(user: KubeObject): Need[] {
  return (
    sourceReferences(user)
      .filter((reference) => SOURCES.includes(reference.get("kind").text ?? ""))
      .map((reference) => needOf(user, `${reference.get("kind").text}.source.toolkit.fluxcd.io`, reference))
      // The bootstrap and the operator make this one, and no file need have it.
      .filter(({ name }) => name.compare("flux-system") === "different")
  );
}

function missingTarget(cluster: Cluster, { user, kind, name, namespace }: Need): Report | undefined {
  if (name.text === undefined || cluster.named(user, kind, name, namespace).length > 0) return undefined;
  const all = byWorldAndKind(cluster).get(`${user.world} ${kind}`) ?? [];
  const inNamespace = all.filter((one) => one.namespace.compare(namespace) !== "different");
  if (inNamespace.some((one) => one.name.compare(name) !== "different")) return undefined;
  const elsewhere = all.find((one) => one.name.text === name.text);
  const meant = slipOf(
    name.text,
    inNamespace.flatMap((one) => one.name.text ?? []),
  );
  // Another root or a person may make it. Beside what a person applies, we see little.
  const isSeenWhole = user.owner.deployer?.controller === "Flux" && !isStartedByHand(cluster);
  if (!elsewhere && !meant && !(isSeenWhole && (kind === user.qualifiedKind || !cluster.hasUnseenParts)))
    return undefined;
  return {
    at: name,
    because: [namespace],
    level: (meant ?? elsewhere) ? "warning" : "note",
    message: `${user} waits for the ${kind.replace(/\..*/, "")} ${name} in ${namespace}, which nothing here makes`,
    related: elsewhere && [{ at: elsewhere.name, label: `this one is in ${elsewhere.namespace}` }],
    help: elsewhere
      ? `give the reference the namespace ${elsewhere.namespace}`
      : meant
        ? `did you mean "${meant}"?`
        : "correct the name, or deploy what it names",
  };
}

const isStartedByHand = perCluster((cluster) =>
  cluster.objects().some(({ owner }) => owner.deployer?.controller === "kubectl"),
);

/** For each Kustomization and HelmRelease: those that Flux must have applied before it can apply this one. */
function waitsIn(cluster: Cluster): Map<KubeObject, KubeObject[]> {
  const users = cluster.objects(...USERS);
  const byDeclaration = new Map(users.map((user) => [user.root, user]));
  const only = ({ user, kind, name, namespace }: Need): KubeObject[] =>
    [cluster.resolve(user, kind, name, namespace) ?? []].flat();
  const deployersOf = (objects: readonly KubeObject[]): KubeObject[] =>
    objects.flatMap(({ owner }) => (owner.deployer && byDeclaration.get(owner.deployer.declaration)) ?? []);
  const generatorsOf = (user: KubeObject): KubeObject[] => {
    const names = sourceReferences(user)
      .filter((one) => one.get("kind").text === "ExternalArtifact")
      .map((one) => one.get("name"));
    const makesIt = (artifact: Field): boolean => names.some((name) => artifact.get("name").compare(name) === "same");
    const generators = byWorldAndKind(cluster).get(`${user.world} ArtifactGenerator.source.extensions.fluxcd.io`) ?? [];
    return generators.filter((one) => one.get("spec", "artifacts").items().some(makesIt));
  };
  return new Map(
    users.map((user) => {
      const makers = deployersOf([user, ...sourcesOf(user).flatMap(only), ...generatorsOf(user)]);
      return [user, [...dependenciesOf(user).flatMap(only), ...makers.filter((maker) => maker !== user)]];
    }),
  );
}

/** Leaves only those that can never be applied, as each waits for another that is left. */
function withoutSatisfiable(waits: ReadonlyMap<KubeObject, readonly KubeObject[]>): Set<KubeObject> {
  const left = new Set(waits.keys());
  for (let size = Infinity; left.size < size;) {
    size = left.size;
    for (const one of left) if (!waits.get(one)?.some((other) => left.has(other))) left.delete(one);
  }
  return left;
}

function* cycles(cluster: Cluster): Generator<Report> {
  const waits = waitsIn(cluster);
  const stuck = withoutSatisfiable(waits);
  for (const user of stuck)
    for (const { kind, name, namespace } of dependenciesOf(user)) {
      const first = cluster.resolve(user, kind, name, namespace);
      const reached = new Set(first && stuck.has(first) ? [first] : []);
      for (const one of reached) for (const next of waits.get(one) ?? []) if (stuck.has(next)) reached.add(next);
      if (!first || !reached.has(user)) continue;
      yield {
        at: name,
        level: "error",
        message: `${user} depends on ${first}, which in turn needs it, so in a new cluster neither becomes ready`,
        related: [{ at: first.name, label: "it depends on the other, or the other deploys it or its source" }],
        help: "remove one of the dependencies",
      };
    }
}

export default defineRule({
  id: "flux-dependency",
  summary: "What a Flux Kustomization or HelmRelease waits for must exist, and must not wait for it",
  level: "warning",
  check({ cluster, report }) {
    const users = cluster.objects(...USERS);
    if (users.length === 0 || !cluster.isWhole) return;
    for (const need of users.flatMap((user) => [...dependenciesOf(user), ...sourcesOf(user)])) {
      const found = missingTarget(cluster, need);
      if (found) report(found);
    }
    for (const found of cycles(cluster)) report(found);
  },
});
