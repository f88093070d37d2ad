import { afterLineOf, indentationAt, isOnOneLine } from "../../hcl/layout.js";
import { callContext } from "../../terraform/evaluate/calls.js";
import { callFunction } from "../../terraform/functions/index.js";
import { argumentsOf } from "../../terraform/instances/body.js";
import { shareIn } from "../../terraform/version-constraint.js";
import {
  attributeOf,
  defineTerraformRule,
  fieldIn,
  type Range,
  type ReleaseSpan,
  type RuleFix,
  string,
  type TerraformObject,
} from "../api.js";
import { exposureTo } from "../shared/provider-release.js";
import { keyReads } from "./key-reads.js";

const DATA_SOURCES_HIDE: ReleaseSpan = { last: "2.24.0", next: "2.25.0" };
// Every such read goes through an object's own metadata, and on to something other than its name.
const READS_METADATA = /\.metadata\b(?<!template(\[0\]|\.0)\.metadata)(?![\d.[\]*]*\.(name|uid))/;
const ALWAYS: ReleaseSpan = {};
const EXEMPTED = new Map<string, ReleaseSpan>([
  ["app.kubernetes.io", { last: "2.3.1", next: "2.3.2" }],
  ["service.beta.kubernetes.io", { last: "2.9.0", next: "2.10.0" }],
]);

function isIgnoredByProvider({ instance }: TerraformObject, map: string, key: string): boolean {
  const { block, module } = instance.provider;
  if (!block) return false;
  const { run } = module.scope;
  const patterns = fieldIn(instance, argumentsOf(block, module.scope, module.prefix))
    .get(`ignore_${map}`)
    .items();
  return patterns.some(({ value }) => {
    const matches = run.settle(block.header, () =>
      callFunction("regexall", [value, string(key)], callContext(block.header, run)),
    );
    return !value.when && matches.kind === "list" && matches.items.length > 0;
  });
}

/** The releases in which the object hides the key unless it declares it. */
function hidingReleases(object: TerraformObject, map: string, key: string): ReleaseSpan | undefined {
  const prefix = key.replace(/\/.*/s, "");
  const widest = object.instance.resource.mode === "data" ? DATA_SOURCES_HIDE : ALWAYS;
  if (isIgnoredByProvider(object, map, key)) return widest;
  if (!prefix.endsWith("kubernetes.io") && !key.includes("deprecated.daemonset.template.generation")) return undefined;
  const span = EXEMPTED.get(prefix) ?? widest;
  return shareIn(`>=${object.schema?.since ?? "0.0.0"}`, span) === "none" ? undefined : span;
}

/** Adds the key, with an empty value, to a data source's `metadata` block. */
function declaration({ instance }: TerraformObject, map: string, key: string): RuleFix | undefined {
  const metadata = instance.resource.block.blocks.find(({ type }) => type === "metadata");
  const last = metadata?.attributes.at(-1);
  if (!metadata || !last || isOnOneLine(metadata) || !/^[\w./-]+$/.test(key)) return undefined;
  const fix = (range: Range, text: string): RuleFix => ({
    title: "Declare the key",
    safe: false,
    edits: [{ range, text }],
  });
  const item = `"${key}" = ""`;
  const written = attributeOf(metadata, map);
  if (!written) return fix(afterLineOf(last), `\n${indentationAt(last)}${map} = { ${item} }`);
  if (written.kind !== "object") return undefined;
  const final = written.items.at(-1);
  if (!final) return fix(written, `{ ${item} }`);
  const isClosedThere = isOnOneLine({ ...written, start: final.value.end });
  if (isClosedThere) return fix({ ...final.value, start: final.value.end }, `, ${item}`);
  return fix(afterLineOf(final.value), `\n${indentationAt(final.key)}${item}`);
}

export default defineTerraformRule({
  id: "annotation-read-back",
  summary: "The provider hides kubernetes.io annotations and labels that a block does not declare",
  level: "error",
  fixable: true,
  check({ cluster, versions, report }) {
    const { configuration } = cluster;
    if (!cluster.all.some(({ schema }) => schema)) return;
    for (const { from, key, at } of keyReads(configuration, READS_METADATA)) {
      const [block, , map = "", ...deeper] = from.path;
      if (
        block !== "metadata" ||
        (map !== "annotations" && map !== "labels") ||
        deeper.length > 0 ||
        key.kind !== "string"
      )
        continue;
      const instance = configuration.instanceAt(from.address);
      const [object] = instance ? cluster.objectsOf(instance) : [];
      const declared = object?.get("metadata", map, key.value);
      const span = object?.schema && declared?.isAbsent && hidingReleases(object, map, key.value);
      if (!object || !declared || !span) continue;
      const exposure = span === ALWAYS ? undefined : exposureTo(versions.provider, span);
      if (span !== ALWAYS && !exposure) continue;
      const { address, mode } = object.instance.resource;
      const name = fieldIn(object.instance, key);
      const otherWay =
        mode === "data"
          ? `declare the key in the data source: ${map} = { ${name} = "" }`
          : `read it with a data source of the same object, on provider 2.25.0 or later`;
      report({
        at: { range: at, node: object.instance.module.node },
        level: exposure?.level,
        because: [declared, name],
        message: `${exposure?.releases ?? "the provider"} leaves the ${map.slice(0, -1)} ${name} out of ${address}, so this read never finds it`,
        related: [{ at: object.get("metadata"), label: "the key is not declared here" }, ...(exposure?.related ?? [])],
        fix: mode === "data" ? declaration(object, map, key.value) : undefined,
        help: exposure ? `${exposure.upgrade}; or ${otherWay}` : otherWay,
      });
    }
  },
});
