// Writes data/provider/replacements.json from the provider's source: npm run generate:replacements -- CLONE
import type { ReplacementData, ReplacingPaths } from "../../src/changes/replacements.js";
import { typedSchema } from "../../src/kubernetes/typed/schema.js";
import { groupBy } from "../../src/support/group-by.js";
import { Clone } from "./clone.js";
import { GoPackage, type GoValue } from "./go-schemas.js";
import { Interner } from "./interner.js";
import { RELEASES } from "./provider-schema.js";
import { writeData } from "./write-data.js";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name a clone of hashicorp/terraform-provider-kubernetes that has its tags.");
const clone = new Clone(folder);

function packageOf(release: string): GoPackage {
  const files = clone.git("ls-tree", "--name-only", `v${release}`, "kubernetes/").split("\n");
  const ofSchemas = files.filter(
    (file) => /\/(provider|schema_\w+|resource_\w+|\w*helpers?)\.go$/.test(file) && !file.endsWith("_test.go"),
  );
  return new GoPackage(ofSchemas.map((file) => clone.text(file, `v${release}`)));
}

function member(value: GoValue, name: string): GoValue {
  return value instanceof Map ? value.get(name) : undefined;
}

/** On a block, `ForceNew` is only about how many there are. That is written `name.#`. */
function forcingIn(resource: GoValue, prefix: string): { paths: string[]; isAll: boolean } {
  const fields = member(resource, "Schema");
  if (!(fields instanceof Map)) throw new Error(`The schema at ${prefix} could not be worked out.`);
  const found = [...fields].map(([name, field]) => {
    const [path, isForcing] = [prefix + name, member(field, "ForceNew") === true];
    const block = member(field, "Elem");
    if (!(block instanceof Map && block.has("Schema"))) return { paths: isForcing ? [path] : [], isAll: isForcing };
    const inner = forcingIn(block, `${path}.`);
    const isAll = isForcing && inner.isAll;
    return { paths: isAll ? [path] : [...(isForcing ? [`${path}.#`] : []), ...inner.paths], isAll };
  });
  return { paths: found.flatMap(({ paths }) => paths), isAll: found.every(({ isAll }) => isAll) };
}

/** By type and path: the releases in which it forces a replacement, as indexes. */
const history = new Map<string, Map<string, number[]>>();
for (const [index, release] of RELEASES.entries()) {
  const resources = member(packageOf(release).call("Provider"), "ResourcesMap");
  if (!(resources instanceof Map)) throw new Error(`The resources of ${release} could not be worked out.`);
  for (const [type, resource] of resources) {
    if (!typedSchema("resource", type)) continue;
    const paths = history.get(type) ?? new Map<string, number[]>();
    history.set(type, paths);
    for (const path of forcingIn(resource, "").paths) paths.set(path, [...(paths.get(path) ?? []), index]);
  }
}

function spansOf(indexes: readonly number[]): string[] {
  const starts = indexes.filter((index) => !indexes.includes(index - 1));
  const ends = indexes.filter((index) => !indexes.includes(index + 1));
  return starts.map((start, at) =>
    JSON.stringify({ first: start > 0 ? RELEASES[start] : undefined, next: RELEASES[(ends[at] ?? start) + 1] }),
  );
}

const groups = new Interner<ReplacingPaths>();
const types = [...history].map(([type, paths]) => {
  const all = [...paths].flatMap(([path, indexes]) => spansOf(indexes).map((span) => ({ path, span })));
  const bySpan = [...groupBy(all, ({ span }) => span)];
  return [
    type,
    bySpan.map(([span, some]) =>
      groups.indexOf({ ...(JSON.parse(span) as object), paths: some.map(({ path }) => path) }),
    ),
  ];
});
await writeData(
  "provider/replacements.json",
  { types: Object.fromEntries(types), groups: groups.items } as ReplacementData,
  2,
);
