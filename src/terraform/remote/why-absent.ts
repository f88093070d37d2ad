import type { Absence } from "../../files/absence.js";
import { runProgram } from "../../files/program.js";
import { withScratchFolder } from "../../files/scratch.js";
import { nearestVersion } from "../../support/nearest-version.js";
import { DEFAULT_REGISTRY, type RemoteModule } from "./address.js";
import { type Answer, getModule, STARTED } from "./get.js";
import { environmentIn } from "./environment.js";

const PUBLIC_REGISTRIES = [DEFAULT_REGISTRY, "registry.opentofu.org"];

/** Terraform lists no versions, but it says which one it picks for a range. */
async function closeVersion(module: RemoteModule, programs: readonly string[]): Promise<string | undefined> {
  const [, major, minor = "0"] = /(\d+)(?:\.(\d+))?/.exec(module.version) ?? [];
  for (const version of major ? [`~> ${major}.${minor}.0`, `~> ${major}.0`, ""] : [""]) {
    const answer = await withScratchFolder((folder) => getModule({ ...module, version }, programs, folder, STARTED));
    if (answer.version) return answer.version;
  }
  return undefined;
}

async function inRegistry(
  module: RemoteModule,
  { title }: Answer,
  programs: readonly string[],
): Promise<Absence | undefined> {
  if (title === "Module not found")
    return { lacks: "name", mayBeHidden: !PUBLIC_REGISTRIES.some((host) => module.address.startsWith(`${host}/`)) };
  if (title !== "Unresolvable module version constraint") return undefined;
  return { lacks: "version", nearest: await closeVersion(module, programs) };
}

/** A host says "not found" of a private repository too. So only a ref counts, when the repository lists its others. */
async function inGit({ version: ref }: RemoteModule, { source }: Answer): Promise<Absence | undefined> {
  const isName =
    /^[\w./+-]+$/.test(ref) && !/^([\da-f]{4,}|HEAD)$|^(refs|origin|tags|heads)\/|-g[\da-f]{4,}$/.test(ref);
  if (!isName || !source?.startsWith("git::")) return undefined;
  const url = source.slice("git::".length).replace(/\?.*/, "");
  const args = ["ls-remote", "--heads", "--tags", "--refs", "--", url];
  const output = await withScratchFolder((folder) => runProgram("git", args, folder, { env: environmentIn(folder) }));
  const refs = [...(output?.stdout ?? "").matchAll(/\trefs\/(?:heads|tags)\/(.*)/g)].map(([, name = ""]) => name);
  if (!output?.succeeded || refs.length === 0 || refs.includes(ref)) return undefined;
  return { lacks: "version", nearest: nearestVersion(ref, refs) };
}

/** After a failed download: the repository's clear answer that there is no such thing, if it gives one. */
export async function whyAbsent(
  module: RemoteModule,
  answer: Answer,
  programs: readonly string[],
): Promise<Absence | undefined> {
  if (module.kind === "registry") return inRegistry(module, answer, programs);
  return module.kind === "git" ? inGit(module, answer) : undefined;
}
