import { type ArgumentFacts, argumentFacts, type Arguments } from "../../kubernetes/typed/arguments.js";
import { providerSource, type ProviderVersion } from "../../terraform/provider-version.js";
import {
  defineTerraformRule,
  expressionAt,
  type Field,
  fieldIn,
  type KubeObject,
  missing,
  type ProviderVersions,
  type ReleaseSpan,
  type Report,
  type ResourceInstance,
  slipOf,
} from "../api.js";
import { keyAlone } from "../shared/key-place.js";

/** A fork may have other arguments. */
function isOfKnownProvider({ provider: { module, name } }: ResourceInstance): boolean {
  return /^(hashicorp\/(kubernetes|helm|kubectl)|(alekc|gavinbunney)\/kubectl)$/.test(
    providerSource(module.declarations, name),
  );
}

/** The field of a typed resource's object that an argument becomes, which is how other rules speak of it. */
function asSent(object: KubeObject | undefined, argument: Field): Field | undefined {
  let [sent, fields] = [object?.root, object?.schema?.fields];
  let isList = false;
  for (const step of argument.path) {
    if (typeof step === "number") {
      if (isList) sent = sent?.items()[step];
      continue;
    }
    const { api, layout, fields: inner } = fields?.get(step) ?? {};
    if (layout !== "inline") sent = api === undefined || layout === "split" ? undefined : sent?.get(api);
    [fields, isList] = [inner, layout === undefined];
  }
  return sent;
}

/** One resource, held to the releases of its provider that may run. */
class Check {
  readonly faults: Report[] = [];
  private readonly provider: string;

  constructor(
    private readonly instance: ResourceInstance,
    private readonly versions: ProviderVersions,
    private readonly object: KubeObject | undefined,
  ) {
    this.provider = instance.resource.type.replace(/_.*/, "");
  }

  /** The two kubectl providers count their releases differently. */
  private get version(): ProviderVersion | undefined {
    return this.provider === "kubectl"
      ? undefined
      : this.provider === "helm"
        ? this.versions.helm
        : this.versions.provider;
  }

  resource({ lackingIn, members }: ArgumentFacts): void {
    const { resource, module } = this.instance;
    const lacking = this.holding(lackingIn);
    if (lacking) this.lacks({ range: resource.block.header, node: module.node }, resource.type, lacking);
    else if (members) this.body(fieldIn(this.instance), members);
  }

  /** The span that has all the releases that may run. */
  private holding(spans: readonly ReleaseSpan[] | undefined): ReleaseSpan | undefined {
    return spans?.find((span) => (span.first ?? span.next) === undefined || this.version?.share(span) === "all");
  }

  private lacks(at: Report["at"], name: string, { next }: ReleaseSpan): void {
    const { exact, written = [] } = this.version ?? {};
    this.faults.push({
      at,
      related: written.slice(0, 1).map((range) => ({ at: { range }, label: "the provider's version" })),
      message: `${exact ? `release ${exact} of the ${this.provider} provider does not have` : `no allowed release of the ${this.provider} provider has`} ${name}`,
      help: next === undefined ? "remove it" : `require a release that has it, ${next} at the earliest; or remove it`,
    });
  }

  private body(body: Field, known: Arguments): void {
    if (body.value.kind !== "object") return;
    const { entries, at, extent } = body.value;
    // Terraform drops the keys of an object that its type lacks.
    const isBlock = (): boolean => extent === "exact" && expressionAt(at) === undefined;
    for (const name of entries.keys()) {
      const facts = known.get(name);
      const lacking = this.holding(facts?.lackingIn);
      if (lacking && isBlock()) this.lacks(keyAlone(body.get(name)), `${name} here`, lacking);
      else if (facts?.members ?? facts?.singleIn) this.member(body.get(name), facts);
      else if (!facts && this.provider !== "kubernetes" && isBlock()) this.slip(body.get(name), known);
    }
    known.forEach(({ requiredIn }, name) => {
      const { kind = "null" } = (requiredIn && entries.get(name)) ?? {};
      if (!requiredIn || (kind !== "null" && kind !== "list")) return;
      const member = body.get(name);
      // An argument may be an empty list.
      const isMissing = member.isAbsent || (member.isEmpty && expressionAt(member.value.at) === undefined);
      if (isMissing && this.holding(requiredIn)) this.missing(member);
    });
  }

  private missing(member: Field): void {
    const { address } = this.instance.resource;
    const isNull = member.isAbsent && member.value.at !== undefined;
    this.faults.push({
      at: member,
      mistake: missing(asSent(this.object, member) ?? member),
      message: `${address} ${isNull ? "gives null for" : "lacks"} ${member.path.filter((step) => typeof step === "string").join(".")}, which the provider requires`,
      help: isNull ? "give it a value, or leave out the block that holds it" : `add ${member.name}`,
    });
  }

  private slip(member: Field, known: Arguments): void {
    const meant = slipOf(String(member.name), known.keys());
    if (meant)
      this.faults.push({
        at: keyAlone(member),
        message: `the provider has no ${member.name} here`,
        help: `did you mean ${meant}?`,
      });
  }

  private member(member: Field, { singleIn, members }: ArgumentFacts): void {
    const items = member.value.kind === "list" ? member.items() : [];
    const [first, second] = singleIn ? items.filter(({ value }) => !value.when) : [];
    if (first && second && this.holding(singleIn))
      this.faults.push({
        at: second,
        because: [member],
        message: `${this.instance.resource.address} has a second ${member.name} block here, and the provider takes only one`,
        help: `merge them, or repeat the block around them with one ${member.name} in each`,
      });
    if (members) for (const body of member.value.kind === "object" ? [member] : items) this.body(body, members);
  }
}

export default defineTerraformRule({
  id: "provider-argument",
  summary: "A resource must have the arguments and blocks that the allowed releases of its provider ask for",
  level: "error",
  exactness: "schema",
  check({ cluster, versions, report }) {
    for (const instance of cluster.isWhole ? cluster.instances : []) {
      const { mode, type, block } = instance.resource;
      const facts = argumentFacts(mode, type);
      // JSON does not tell a block from an object.
      if (!facts || block.file.path.endsWith(".json")) continue;
      const check = new Check(instance, versions, cluster.objectsAt(instance.address)[0]);
      check.resource(facts);
      if (check.faults.length > 0 && isOfKnownProvider(instance)) check.faults.forEach(report);
    }
  },
});
