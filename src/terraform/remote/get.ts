import fs from "node:fs";
import path from "node:path";
import { runProgram } from "../../files/program.js";
import { literalText } from "../../hcl/print.js";
import { FetchError } from "../../support/fetch-error.js";
import { type RemoteModule, withoutLogins } from "./address.js";
import { environmentIn } from "./environment.js";

// Terraform writes its list of modules only if the call has all its arguments, so these two lines are all that it tells.
export const STARTED = /^Downloading (\S+)(?: (\S+))? for stub\.\.\.\r?\n/m;
export const INSTALLED = /^- stub in (.*)\r?\n/m;

/** What `terraform get` said of one call. */
export interface Answer {
  /** The source in its full form. It may hold a login. */
  readonly source: string | undefined;
  /** The version that a registry chose. */
  readonly version: string | undefined;
  /** Where the module is, once its package is there whole. */
  readonly directory: string | undefined;
  /** The title of the error, and the rest of it on one line. */
  readonly title: string;
  readonly detail: string;
}

/** The programs to try, in order. */
export function programsFor(prefersTofu: boolean): string[] {
  const named = process.env.TFKUBELINT_TERRAFORM;
  if (named) return [named === path.basename(named) ? named : path.resolve(named)];
  return prefersTofu ? ["tofu", "terraform"] : ["terraform", "tofu"];
}

function errorIn(stderr: string, module: RemoteModule): Pick<Answer, "title" | "detail"> {
  const [, title = stderr.trim().split("\n", 1).join(), rest = ""] =
    /^Error: (.*)([^]*?)(?=^Error: |(?![^]))/m.exec(stderr) ?? [];
  const detail = rest
    .split("\n")
    // The indented lines quote the stub.
    .filter((line) => !line.startsWith(" "))
    .join(" ")
    .replace(/\s+/g, " ")
    .replace(/^ ?Could not download module .*? source code from "[^"]*":( error downloading '[^']*':)?/, "")
    .replace(/ \(("stub" )?(from )?main\.tf:\d+\)| "stub"| Cloning into '[^']*'\.\.\./g, "");
  return { title: withoutLogins(title.trim(), module), detail: withoutLogins(detail.trim(), module) };
}

/**
 * Runs `terraform get` on a stub that holds the one call, until it prints the line `until`. So it does not go on to the
 * modules that this one calls: each of those gets its own download, once.
 */
export async function getModule(
  module: RemoteModule,
  programs: readonly string[],
  folder: string,
  until: RegExp,
): Promise<Answer> {
  const version = module.kind === "registry" && module.version ? `  version = ${literalText(module.version)}\n` : "";
  fs.writeFileSync(
    path.join(folder, "main.tf"),
    `module "stub" {\n  source = ${literalText(module.request)}\n${version}}\n`,
  );
  for (const program of programs) {
    const output = await runProgram(program, ["get", "-no-color"], folder, {
      env: environmentIn(folder),
      isEnough: until,
    });
    if (!output) continue;
    const [, source, chosen] = STARTED.exec(output.stdout) ?? [];
    const installed = INSTALLED.exec(output.stdout)?.[1];
    const directory = installed && path.resolve(folder, installed);
    return { source, version: chosen, directory, ...errorIn(output.stderr, module) };
  }
  const needed = programs.length > 1 ? "terraform or tofu" : programs.join();
  throw new FetchError(`--fetch needs ${needed} on the PATH, to download modules`, true);
}
