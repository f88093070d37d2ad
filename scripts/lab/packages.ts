import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

/** Holds downloads, which later runs reuse, and the state of what is running. */
export const LAB_HOME: string = process.env["LAB_HOME"] ?? join(tmpdir(), "k8s-lab");

const installed = new Map<string, Promise<string>>();
let lastInstall: Promise<unknown> = Promise.resolve();

async function create(prefix: string, specification: string): Promise<string> {
  if (existsSync(`${prefix}.done`)) return prefix;
  await rm(prefix, { recursive: true, force: true });
  await mkdir(join(LAB_HOME, "pkg"), { recursive: true });
  try {
    await promisify(execFile)("micromamba", ["create", "-yq", "-p", prefix, "-c", "conda-forge", specification]);
  } catch (cause) {
    throw new Error(`Could not install ${specification} from conda-forge. Is micromamba on the PATH?`, { cause });
  }
  await writeFile(`${prefix}.done`, "");
  return prefix;
}

/** Installs a conda-forge package once, and gives the folder that it is in. */
export function install(name: string, version: string): Promise<string> {
  const prefix = join(LAB_HOME, "pkg", `${name}-${version}`);
  let pending = installed.get(prefix);
  if (!pending) {
    // One at a time: micromamba's package cache is shared.
    pending = lastInstall.then(() => create(prefix, `${name}=${version}`));
    lastInstall = pending.catch(() => undefined);
    installed.set(prefix, pending);
  }
  return pending;
}

/** The path of a program from a conda-forge package. */
export async function program(name: string, packageName: string, version: string): Promise<string> {
  return join(await install(packageName, version), "bin", name);
}
