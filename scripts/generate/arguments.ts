// Writes data/provider/arguments.json from the schemas of the providers' releases: npm run generate:arguments
import { compare, inc, major } from "semver";
import type { ArgumentData, ArgumentFacts } from "../../src/kubernetes/typed/arguments.js";
import type { ReleaseSpan } from "../../src/terraform/version-constraint.js";
import type { ProviderName } from "../lab/terraform.js";
import { Interner } from "./interner.js";
import { type Block, type Member, membersOf, providerSchema, RELEASES, typesOf } from "./provider-schema.js";
import { writeData } from "./write-data.js";

const words = (text: string): string[] => text.trim().split(/\s+/);

/** All that conda-forge has, since a patch release may add an argument too. */
const ALL_RELEASES: Readonly<Record<ProviderName, readonly string[]>> = {
  kubernetes: [
    ...RELEASES,
    ...words("2.0.2 2.0.3 2.3.1 2.3.2 2.4.1 2.5.1 2.6.1 2.7.1 2.12.1 2.13.1 2.16.1 2.18.1 2.21.1 2.25.1 2.25.2"),
    ...words("2.28.1 2.35.1 3.0.1"),
  ].sort(compare),
  helm: words(`1.3.2 2.0.1 2.0.2 2.1.2 2.2.0 2.3.0 2.8.0 2.9.0 2.10.0 2.10.1 2.11.0 2.12.0 2.12.1 2.13.1 2.13.2 2.14.0
    2.15.0 2.16.0 2.16.1 2.17.0 3.0.0 3.0.1 3.0.2 3.1.0 3.1.1 3.1.2`),
  kubectl: ["2.1.3"],
};

/** We have the last minor of each major. Nothing is claimed of another minor that we lack. */
function boundBetween(last: string, next: string): string | undefined {
  return major(next) > major(last) ? `${major(next)}.0.0` : [next, inc(last, "minor") ?? next].sort(compare)[0];
}

/** The runs of releases for which something holds. One that reaches the oldest or the newest has no bound there. */
function spansOf(releases: readonly string[], holds: readonly boolean[]): ReleaseSpan[] | undefined {
  const spans = releases.flatMap((release, start): ReleaseSpan | [] => {
    if (!holds[start] || holds[start - 1]) return [];
    const end = holds.indexOf(false, start);
    const next = end < 0 ? undefined : boundBetween(releases[end - 1] ?? "", releases[end] ?? "");
    return { first: start > 0 ? release : undefined, next };
  });
  return spans.length > 0 ? spans : undefined;
}

const blocks = new Interner<Record<string, ArgumentFacts<number>>>();

/** `history` has a block for each release, or nothing where the release lacks it. */
function indexOf(provider: ProviderName, history: readonly (Block | undefined)[]): number | undefined {
  const releases = ALL_RELEASES[provider];
  const all = history.map((block) => block && membersOf(block));
  const names = new Set(
    all.flatMap((members) => [...(members ?? [])].filter(([, one]) => one.configurable).map(([name]) => name)),
  );
  const entries = [...names].sort().flatMap((name) => {
    const own = all.map((members) => members?.get(name));
    const where = (holds: (member: Member | undefined) => boolean): ReleaseSpan[] | undefined =>
      spansOf(releases, own.map(holds));
    const firstWithParent = all.findIndex(Boolean);
    /** Before its block came, that block is the fault. */
    const always = (holds: (member: Member) => boolean): ReleaseSpan[] | undefined =>
      spansOf(
        releases,
        own.map((_, index) => own[Math.max(index, firstWithParent)]).map((one) => one !== undefined && holds(one)),
      );
    const isLacking = own.some((member, index) => all[index] && !member);
    // What the Kubernetes provider has dropped for good is in removed-arguments.json.
    const lackingIn = isLacking
      ? where((member) => !member)?.filter(({ next }) => next ?? provider !== "kubernetes")
      : undefined;
    const facts: ArgumentFacts<number> = {
      lackingIn: lackingIn?.length ? lackingIn : undefined,
      requiredIn: always(({ required }) => required === true),
      singleIn: always(({ most }) => most === 1),
      members: indexOf(
        provider,
        own.map((member) => member?.block),
      ),
    };
    // The names of the Kubernetes provider are in types.json.
    return provider !== "kubernetes" || Object.values(facts).some((fact) => fact !== undefined)
      ? [[name, facts] as const]
      : [];
  });
  return entries.length > 0 ? blocks.indexOf(Object.fromEntries(entries)) : undefined;
}

const types: Record<string, ArgumentFacts<number>> = {};
for (const [provider, releases] of Object.entries(ALL_RELEASES) as [ProviderName, string[]][]) {
  const history: Map<string, Block>[] = [];
  for (const release of releases) {
    const schema = await providerSchema(release, provider);
    const ofModes = (["resource", "data"] as const).flatMap((mode) =>
      [...typesOf(schema, mode)].map(([type, block]) => [`${mode}.${type}`, block] as const),
    );
    history.push(new Map(ofModes));
  }
  for (const type of new Set(history.flatMap((one) => [...one.keys()]))) {
    const own = history.map((one) => one.get(type));
    const lackingIn = spansOf(
      releases,
      own.map((block) => !block),
    )?.filter(({ next }) => next);
    types[type] = { lackingIn: lackingIn?.length ? lackingIn : undefined, members: indexOf(provider, own) };
  }
}
const data: ArgumentData = { types, blocks: blocks.items };
await writeData("provider/arguments.json", data, 2);
