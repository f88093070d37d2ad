import { DROPS_EMPTY_TLS, emptinessOf, tlsBlocks } from "../../kubernetes/links/ingress.js";
import {
  coexist,
  defineRule,
  type Field,
  identityOf,
  type KubeObject,
  type RuleContext,
  type TerraformContext,
} from "../api.js";
import { exposureTo } from "../shared/provider-release.js";

interface Options {
  /** The most blocks that the controller in use takes. */
  readonly max: number;
}

type Context = RuleContext<Options>;

function checkEmptyBlocks({ versions, report }: TerraformContext, ingress: KubeObject, blocks: readonly Field[]): void {
  for (const tls of blocks) {
    const because = emptinessOf(tls);
    const together = because ? blocks.filter((other) => coexist(other, tls)) : [];
    const exposure = together.length > 1 && exposureTo(versions.provider, DROPS_EMPTY_TLS);
    const [first = tls] = together;
    // The provider looks at the first block alone: if that is empty, it never gets to the others.
    if (!exposure || (first !== tls && emptinessOf(first))) continue;
    report({
      ...exposure,
      at: tls,
      mistake: { name: "empty tls", of: ingress.root },
      because,
      message:
        first === tls
          ? `${exposure.releases} drops all TLS of ${ingress}, because its first tls block is empty`
          : `${exposure.releases} crashes on ${ingress}, because an empty tls block follows another`,
      label: "no hosts and no secret_name",
      help: `${exposure.upgrade}; or remove the empty block`,
    });
  }
}

function checkHosts({ report }: Context, ingress: KubeObject, blocks: readonly Field[]): void {
  const claims = new Map<string, { host: Field; secret: Field }>();
  for (const tls of blocks) {
    const secret = tls.get("secretName");
    for (const host of secret.isEmpty ? [] : tls.get("hosts").items()) {
      const identity = identityOf(host);
      const earlier = identity === undefined ? undefined : claims.get(identity);
      if (identity !== undefined && !earlier) claims.set(identity, { host, secret });
      if (earlier?.secret.compare(secret) !== "different") continue;
      report({
        at: host,
        because: [secret, earlier.secret],
        message: `${ingress} gives the host ${host} two certificates, ${earlier.secret} and ${secret}`,
        label: `with ${secret}`,
        related: [{ at: earlier.host, label: `with ${earlier.secret}` }],
        help: "list the host in one tls block: which certificate is served is up to the controller",
      });
    }
  }
}

export default defineRule<Options>({
  id: "ingress-multiple-tls",
  summary: "Several tls blocks must not include an empty one on old providers, nor claim one host twice",
  level: "warning",
  fixable: true,
  exactness: "root cause",
  check(context) {
    const { cluster, options, report, terraform } = context;
    for (const ingress of cluster.objects("Ingress")) {
      const blocks = tlsBlocks(ingress);
      if (terraform && ingress.schema) checkEmptyBlocks(terraform, ingress, blocks);
      checkHosts(context, ingress, blocks);
      const { max = Infinity } = options;
      const excess = blocks.find(
        (tls, index) => index >= max && blocks.slice(0, index).filter((other) => coexist(other, tls)).length >= max,
      );
      if (excess) {
        report({
          at: excess,
          mistake: { name: "too many" },
          because: [ingress.get("spec", "tls")],
          message: `${ingress} has more tls blocks than the ${max} that the config allows`,
          help: "put the hosts under one certificate, or split the Ingress",
        });
      }
    }
  },
});
