import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { likelyChildren } from "../../src/engine/roots/callers.js";
import { openProject } from "../../src/engine/run/project.js";
import { disk } from "../../src/files/file-system.js";
import { groupBy } from "../../src/support/group-by.js";

const TYPICAL_LINES = 700;

/** The Terraform files under a folder that hold Kubernetes resources, with their lengths in lines. */
function filesWithResources(folder: string): { name: string; lines: number }[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".tf") && disk.kind(join(folder, name)) === "file")
    .flatMap((name) => {
      const text = readFileSync(join(folder, name), "utf8");
      return text.includes('resource "kubernetes_') ? { name, lines: text.split("\n").length } : [];
    });
}

/** The file whose length is nearest to that of a typical module. Throws if there is none. */
export function typicalFile(folder: string): string {
  const distance = ({ lines }: { lines: number }): number => Math.abs(lines - TYPICAL_LINES);
  const [nearest] = filesWithResources(folder).sort((a, b) => distance(a) - distance(b));
  if (!nearest) throw new Error(`${folder} has no Kubernetes resources`);
  return nearest.name;
}

/** The longest file of the module that most others call. */
export function mostSharedFile(folder: string): { name: string; callers: number } | undefined {
  const project = openProject({ cwd: folder, config: false }, []);
  const calls = groupBy(
    project.modules.flatMap((module) => likelyChildren(project, module)),
    (child) => relative(project.cwd, child),
  );
  return filesWithResources(folder)
    .map(({ name, lines }) => ({ name, lines, callers: calls.get(dirname(name))?.length ?? 0 }))
    .filter(({ callers }) => callers > 0)
    .sort((a, b) => b.callers - a.callers || b.lines - a.lines)[0];
}
