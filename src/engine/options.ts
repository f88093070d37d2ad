import type { FileSystem } from "../files/file-system.js";
import type { Assignment } from "../terraform/instances/inputs.js";
import type { ParseCache } from "../terraform/load/loader.js";

export interface LintOptions {
  /** Folders, searched downwards, or files. Default: the working directory. */
  readonly paths?: readonly string[];
  /** What relative paths start from, in the options and in the result. Default: the process's. */
  readonly cwd?: string;
  /** A config file, or false for none. Default: the nearest one at or above the paths. */
  readonly config?: string | false;
  /** As `1.33`. Default: that of the cluster in a root's code, or else the newest that this release knows. */
  readonly kubernetesVersion?: string;
  /** The release of the Kubernetes provider, as `2.38.0`. Default: the lock file's, else any that the constraints allow. */
  readonly providerVersion?: string;
  /** The same for the Helm provider. */
  readonly helmProviderVersion?: string;
  /** As `--var`. */
  readonly variables?: Readonly<Record<string, string>>;
  /** As `--var-file`. */
  readonly varFiles?: readonly string[];
  /** Variables and variable files in one list, where a later one wins. They win over `variables` and `varFiles`. */
  readonly inputs?: readonly Assignment[];
  /** As `--plan`: a file with the output of `terraform show -json`, whose values fill the unknowns of its root. */
  readonly plan?: string;
  /** As `--workspace`: each root is linted once in each. Default: the config's, or else those that a root's code names. */
  readonly workspaces?: readonly string[];
  /** A file that `baselineOf` or `--write-baseline` made. The findings that it lists are left out. Default: the config's; false for none. */
  readonly baseline?: string | false;
  /** As `--since`: a commit. Only the findings that it does not have are given. */
  readonly since?: string;
  /** As `--rule`: the ids of the rules to run. Default: all. */
  readonly rules?: readonly string[];
  /** As `--quiet`: only errors are given. */
  readonly quiet?: boolean;
  /** As `--fail-on-unchecked`: whatever was not checked is listed in `errors` too. Default: the config's. */
  readonly failOnUnchecked?: boolean;
  /** The folder of downloaded charts. Default: `TFKUBELINT_CHART_CACHE`, or `tfkubelint/charts` in the user's cache folder. */
  readonly chartCache?: string;
  /** The same for modules. Default: `TFKUBELINT_MODULE_CACHE`, or `tfkubelint/modules` in the user's cache folder. */
  readonly moduleCache?: string;
  /** `--fetch` has just run, so a chart or module that the cache still lacks could not be downloaded. */
  readonly hasFetched?: boolean;
  /** True for the cache of the command, or a folder as `--cache-dir`. Default: false, so nothing is written. */
  readonly resultCache?: boolean | string;
  /** Default: the disk. */
  readonly fileSystem?: FileSystem;
  /** Give the same map to several runs, and only files that changed are parsed again. */
  readonly cache?: ParseCache;
  /** Whether HashiCorp's parser, which is slow to load, confirms each syntax error in its own words. Default: true. */
  readonly confirmSyntaxErrors?: boolean;
  /** Called with the absolute path of each file that is read, perhaps more than once. */
  readonly onRead?: (file: string) => void;
  /** Called after each root module. */
  readonly onProgress?: (done: number, total: number) => void;
}
