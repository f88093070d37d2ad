import { cp, mkdir, mkdtemp, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ApiServer } from "./api-server.js";
import { install, LAB_HOME, program } from "./packages.js";
import { type Outcome, outputOf, run } from "./run.js";

const TOOLS = {
  terraform: { command: "terraform", version: "1.15.5", registry: "registry.terraform.io" },
  opentofu: { command: "tofu", version: "1.11.5", registry: "registry.opentofu.org" },
} as const;
export const DEFAULT_PROVIDER = "3.1.0";

const SOURCES = { kubernetes: "hashicorp/kubernetes", helm: "hashicorp/helm", kubectl: "alekc/kubectl" } as const;
export type ProviderName = keyof typeof SOURCES;

/** The release to use of each provider, whatever the configuration asks for. */
export type Releases = Readonly<Partial<Record<ProviderName, string>>>;

/** An initialised copy of a configuration. */
export interface Workspace {
  readonly folder: string;
  terraform(...args: string[]): Promise<Outcome>;
  /** Runs a script in the folder, with this Terraform on the path. */
  shell(script: string): Promise<Outcome>;
}

async function addToMirror(mirror: string, name: ProviderName, version: string): Promise<void> {
  const prefix = await install(`terraform-provider-${name}`, version);
  const files = await readdir(prefix, { recursive: true, withFileTypes: true });
  const binary = files.find((file) => file.isFile() && file.name.startsWith(`terraform-provider-${name}_v`));
  if (!binary) throw new Error(`No provider binary in ${prefix}`);
  const platform = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`;
  const slot = join(mirror, SOURCES[name], version, platform);
  await mkdir(slot, { recursive: true });
  await symlink(join(binary.parentPath, binary.name), join(slot, binary.name));
}

/** With these gone and a home of its own, a case takes neither the user's settings nor their cluster. */
function cleanEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(KUBE|TF_|HELM_)/.test(name)));
}

/** Copies a configuration (or starts from none), pins the providers, runs `init` and hands the copy to `use`. */
export async function withWorkspace<T>(
  options: {
    readonly source?: string;
    readonly releases: Releases;
    readonly server?: ApiServer;
    readonly tool?: keyof typeof TOOLS;
  },
  use: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const { tool = "terraform" } = options;
  const { command, version: release, registry } = TOOLS[tool];
  const terraform = await program(command, tool, release);
  const root = await mkdtemp(join(LAB_HOME, "work-"));
  try {
    const [folder, mirror, settings] = [join(root, "module"), join(root, "mirror"), join(root, "terraformrc")];
    await Promise.all([mkdir(folder), mkdir(mirror)]);
    if (options.source) await cp(options.source, folder, { recursive: true });
    await rm(join(folder, ".terraform.lock.hcl"), { force: true });
    const required: Record<string, { source: string; version: string }> = {};
    for (const [name, version] of Object.entries(options.releases) as [ProviderName, string][]) {
      await addToMirror(join(mirror, registry), name, version);
      required[name] = { source: SOURCES[name], version };
    }
    await writeFile(settings, `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}\n`);
    await writeFile(
      join(folder, "lab_override.tf.json"),
      JSON.stringify({ terraform: { required_providers: required } }),
    );
    const kubeconfig = options.server?.kubeconfig ?? join(root, "no-cluster");
    const env = {
      ...cleanEnvironment(),
      HOME: root,
      CHECKPOINT_DISABLE: "1",
      TF_IN_AUTOMATION: "1",
      TF_INPUT: "0",
      TF_CLI_ARGS: "-no-color",
      TF_CLI_CONFIG_FILE: settings,
      KUBE_CONFIG_PATH: kubeconfig,
      KUBECONFIG: kubeconfig,
    };
    const workspace: Workspace = {
      folder,
      terraform: (...args) => run(terraform, args, env, folder),
      shell: (script) =>
        run("sh", ["-ec", script], { ...env, PATH: `${dirname(terraform)}:${process.env["PATH"]}` }, folder),
    };
    outputOf(await workspace.terraform("init"));
    return await use(workspace);
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}
