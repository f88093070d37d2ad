// Holds our builds against kustomize, on every kustomization in some checkouts: prove.ts CHECKOUT…
import fs from "node:fs";
import path from "node:path";
import { KUSTOMIZATION_NAMES } from "../../src/files/kustomization-names.js";
import { compareBuild } from "./compare.js";
import { kustomizeBuild } from "./oracle.js";

const counts = new Map<string, number>();
for (const repository of process.argv.slice(2).map((given) => fs.realpathSync(given))) {
  const files = fs.readdirSync(repository, { recursive: true, encoding: "utf8" });
  const kustomizations = files.filter((file) => KUSTOMIZATION_NAMES.includes(path.basename(file)));
  // The linter is given a folder with its links resolved.
  for (const folder of new Set(
    kustomizations.map((file) => fs.realpathSync(path.join(repository, path.dirname(file)))),
  )) {
    const { printed, error } = kustomizeBuild(folder);
    const { outcome, detail } = compareBuild(repository, folder, printed);
    // Kustomize has no answer where it needs the network, Helm or a plugin.
    const name = printed === undefined && outcome === "unknown" ? "left out" : outcome;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    if (name !== "equal" && name !== "both refuse")
      console.log(`${name}: ${folder}: ${detail ?? ""} ${name === "differs" ? error.trim().slice(-300) : ""}`);
  }
}
console.table(Object.fromEntries(counts));
process.exitCode = counts.has("differs") ? 1 : 0;
