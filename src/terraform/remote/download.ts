import fs from "node:fs";
import path from "node:path";
import { checkSize } from "../../files/program.js";
import { type Absence, keepAbsence } from "../../files/absence.js";
import { causeOf, disk } from "../../files/file-system.js";
import { isInside, relativePath } from "../../files/paths.js";
import { withScratchFolder } from "../../files/scratch.js";
import { makeFolders } from "../../files/write-file.js";
import { FetchError } from "../../support/fetch-error.js";
import type { RemoteModule } from "./address.js";
import { type Answer, getModule, INSTALLED, programsFor } from "./get.js";
import { absenceFile, packageFolder, START_FILE } from "./module-cache.js";
import { whyAbsent } from "./why-absent.js";

/** Git's folder holds the URL with its login. The others would pass for our own, or for the user's downloads. */
const LEFT_OUT = new Set([".git", ".hg", ".terraform", START_FILE]);

/** A link is kept only if it leads to something in the package. */
function copyPackage(top: string, from: string, to: string): void {
  fs.mkdirSync(to, { recursive: true });
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const [source, copy] = [path.join(from, entry.name), path.join(to, entry.name)];
    if (LEFT_OUT.has(entry.name)) continue;
    if (entry.isDirectory()) copyPackage(top, source, copy);
    else if (entry.isFile()) fs.copyFileSync(source, copy);
    else if (entry.isSymbolicLink() && disk.kind(source) && isInside(top, disk.realPath(source)))
      fs.symlinkSync(path.relative(from, disk.realPath(source)) || ".", copy);
  }
}

/** The package appears at `target` whole or not at all. */
function store(scratch: string, directory: string, target: string): void {
  const top = path.join(scratch, ".terraform", "modules", "stub");
  if (!isInside(top, directory) || !fs.lstatSync(top, { throwIfNoEntry: false })?.isDirectory())
    throw new FetchError("its source leads to a folder on this machine");
  checkSize(top);
  makeFolders(path.dirname(target));
  const staging = fs.mkdtempSync(path.join(path.dirname(target), ".download-"));
  try {
    const copy = path.join(staging, "package");
    copyPackage(top, top, copy);
    if (directory !== top) fs.writeFileSync(path.join(copy, START_FILE), `${relativePath(top, directory)}\n`);
    fs.renameSync(copy, target);
  } catch (error) {
    // Another download may have been first.
    if (disk.kind(target) !== "directory") throw error;
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

function failureOf({ title, detail }: Answer): FetchError {
  const text = title === "Failed to download module" ? detail : [title, detail].filter(Boolean).join(": ");
  return new FetchError(text.slice(0, 400) || "the program did not say where it put the module");
}

/** Downloads a package into the cache with the user's own Terraform or OpenTofu. Throws a `FetchError`. */
export async function downloadModule(module: RemoteModule, cache: string, prefersTofu: boolean): Promise<void> {
  const programs = programsFor(prefersTofu || module.request.startsWith("oci://"));
  let absence: Absence | undefined;
  let wasAsked = true;
  try {
    await withScratchFolder(async (scratch) => {
      const answer = await getModule(module, programs, scratch, INSTALLED);
      const version = module.kind === "registry" ? answer.version : module.version;
      if (answer.directory && version !== undefined)
        return store(scratch, answer.directory, packageFolder(cache, module, version));
      absence = await whyAbsent(module, answer, programs);
      throw failureOf(answer);
    });
  } catch (error) {
    wasAsked = !(error instanceof FetchError && error.isProgramMissing);
    throw error instanceof FetchError ? error : new FetchError(causeOf(error));
  } finally {
    if (wasAsked) keepAbsence(absenceFile(cache, module), absence);
  }
}
