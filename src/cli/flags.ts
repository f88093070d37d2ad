import { FORMATS } from "../report/index.js";

export interface Flag {
  readonly type: "string" | "boolean";
  readonly describe: string;
  /** It may be given several times. */
  readonly repeats?: true;
  readonly choices?: readonly string[];
  readonly alias?: string;
}

export interface Command {
  /** The arguments after its name, for the help. */
  readonly positionals: string;
  readonly describe: string;
  readonly flags: Readonly<Record<string, Flag>>;
}

export const COMMON_FLAGS: Command["flags"] = {
  "no-cache": { type: "boolean", describe: "Neither read nor write the cache" },
  help: { type: "boolean", alias: "h", describe: "Show this help" },
  version: { type: "boolean", describe: "Show the version" },
};

const CONFIG: Flag = {
  type: "string",
  alias: "c",
  describe: "The config file [default: the nearest .tfkubelint.yaml or .json]",
};

const INPUT_FLAGS: Command["flags"] = {
  config: CONFIG,
  var: { type: "string", repeats: true, describe: "Set a variable of the root modules: NAME=VALUE" },
  "var-file": { type: "string", repeats: true, describe: "Read variables from a file" },
  workspace: { type: "string", repeats: true, describe: "Lint in this workspace [default: each that the code names]" },
  "kubernetes-version": {
    type: "string",
    describe: "The cluster's version, as X.Y [default: from the code, or the newest known]",
  },
  "provider-version": {
    type: "string",
    describe: "The Kubernetes provider's version, as X.Y.Z [default: from the lock file or the constraints]",
  },
  "helm-provider-version": { type: "string", describe: "The same for the Helm provider" },
  verbose: { type: "boolean", alias: "v", describe: "List what was inferred, and what was not checked and why" },
};

const CHART_FLAGS: Command["flags"] = {
  fetch: {
    type: "boolean",
    describe: "Download the modules and Helm charts that are missing, with terraform get and helm pull",
  },
  "chart-cache": {
    type: "string",
    describe: "The folder of downloaded charts [default: $TFKUBELINT_CHART_CACHE, or ~/.cache/tfkubelint/charts]",
  },
  "module-cache": {
    type: "string",
    describe: "The folder of downloaded modules [default: $TFKUBELINT_MODULE_CACHE, or ~/.cache/tfkubelint/modules]",
  },
};

const SPEED_FLAGS: Command["flags"] = {
  jobs: {
    type: "string",
    alias: "j",
    describe:
      "How many threads work at once [default: from 100 modules on, one for every 25, up to the number of cores]",
  },
  cache: { type: "boolean", describe: "Work only on the roots whose inputs changed since the last run [default]" },
  "cache-dir": {
    type: "string",
    describe: "The folder of the cache, outside the repository [default: ~/.cache/tfkubelint/results]",
  },
};

const PLAN: Flag = { type: "string", describe: "Take unknown values from this output of terraform show -json" };

const FAIL_ON: Flag = {
  type: "string",
  choices: ["error", "warning", "note", "never"],
  describe: "The lowest level that makes the exit code 1 [default: warning]",
};

const BASELINE: Flag = {
  type: "string",
  describe: "Leave out the findings that this file lists [default: from the config]",
};

const OUTPUT: Flag = { type: "string", alias: "o", describe: "Write to a file instead of standard output" };

/** `lint` is what runs when no command is named. */
export const COMMANDS = {
  lint: {
    positionals: "[paths..]",
    describe: "Lint folders (searched downwards) or files [default: .]",
    flags: {
      format: {
        type: "string",
        alias: "f",
        repeats: true,
        describe: `${[...FORMATS.keys()].join(", ")} [default: pretty]. NAME=FILE writes that format to a file. Can be repeated`,
      },
      output: OUTPUT,
      "fail-on": FAIL_ON,
      "fail-on-unchecked": {
        type: "boolean",
        describe: "Exit with 2 if anything could not be checked, such as a chart that is not downloaded",
      },
      fix: { type: "boolean", describe: "Apply the fixes that cannot change what a working configuration does" },
      "fix-unsafe": { type: "boolean", describe: "Apply all fixes, including those that you should review" },
      diff: { type: "boolean", describe: "Print the fixes as a patch, and write nothing" },
      since: { type: "string", describe: "Show only the findings that this git commit or branch does not have" },
      rule: { type: "string", repeats: true, describe: "Run only this rule. Can be repeated" },
      quiet: { type: "boolean", alias: "q", describe: "Show only errors" },
      baseline: BASELINE,
      "write-baseline": { type: "string", describe: "Accept today's findings: list them in this file" },
      ...SPEED_FLAGS,
      watch: { type: "boolean", alias: "w", describe: "Lint again whenever a file changes" },
      ...CHART_FLAGS,
      plan: PLAN,
      ...INPUT_FLAGS,
    },
  },
  diff: {
    positionals: "[commit] [paths..]",
    describe: "Say which objects the working tree adds, updates, replaces or deletes [default: against HEAD]",
    flags: {
      format: { type: "string", alias: "f", choices: ["pretty", "markdown", "json"], describe: "[default: pretty]" },
      output: OUTPUT,
      "fail-on": FAIL_ON,
      baseline: BASELINE,
      ...SPEED_FLAGS,
      ...CHART_FLAGS,
      ...INPUT_FLAGS,
    },
  },
  render: {
    positionals: "[paths..]",
    describe: "Print the Kubernetes objects as YAML or JSON",
    flags: {
      format: { type: "string", alias: "f", choices: ["yaml", "json"], describe: "[default: yaml]" },
      output: OUTPUT,
      ...SPEED_FLAGS,
      ...CHART_FLAGS,
      plan: PLAN,
      ...INPUT_FLAGS,
    },
  },
  migrate: {
    positionals: "[paths..]",
    describe: "Move resources to their versioned types, without destroying their objects",
    flags: {
      helm: { type: "boolean", describe: "Move from Helm provider 2 to 3 instead" },
      write: { type: "boolean", describe: "Change the files [default: print the patch]" },
      ...INPUT_FLAGS,
    },
  },
  explain: { positionals: "<rule>", describe: "Print a rule's page", flags: { config: CONFIG } },
  rules: { positionals: "", describe: "List the rules", flags: {} },
  lsp: {
    positionals: "",
    describe: "Run the language server, for an editor",
    flags: {
      stdio: { type: "boolean", describe: "Use standard input and output (always on; editors pass this flag)" },
      clientProcessId: { type: "string", describe: "End when this process ends" },
    },
  },
  completion: { positionals: "<shell>", describe: "Print a completion script for bash, zsh or fish", flags: {} },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;
