/** Bounds on input, far above what real code brings. docs/limits.md lists them. */
export const LIMITS = {
  fileBytes: 16 * 1024 * 1024,
  planBytes: 500 * 1024 * 1024,
  nesting: 200,
  /** Expressions inside expressions, through references too. */
  evaluationDepth: 500,
  moduleDepth: 32,
  moduleInstances: 10_000,
  /** Of those that are inferred for one root. */
  environments: 200,
  /** Roots whose outputs come from the states of further roots. */
  stateDepth: 3,
  instancesPerBlock: 20_000,
  /** A value's members, nested ones included, plus a unit for every 16 characters. */
  valueSize: 1_000_000,
  /** Of all objects that the Terraform of one root sends. The rules take time and memory for each. */
  sentFields: 1_000_000,
  yamlAliases: 1_000,
  stepsPerValue: 5_000_000,
  stepsPerRoot: 30_000_000,
  /** Of one CEL expression on one object: fields read, and rounds of loops. */
  celSteps: 1_000_000,
  /** A chart's files, unpacked, with those of its subcharts. */
  chartBytes: 100 * 1024 * 1024,
  chartFiles: 20_000,
  subchartDepth: 16,
  downloadSeconds: 120,
  /** Of one module while it is downloaded, with its git history. */
  downloadBytes: 1024 * 1024 * 1024,
  downloadFiles: 100_000,
  downloads: 1_000,
  includeDepth: 100,
  templateSteps: 2_000_000,
  /** Of one text that a chart's template makes. */
  templateCharacters: 32 * 1024 * 1024,
  templateListItems: 100_000,
  /** Bases and components inside each other. */
  kustomizationDepth: 64,
  /** Of one kustomization, with its bases. */
  builtObjects: 20_000,
  /** Of one kustomization: an object that a transformer looks at is a step. */
  buildSteps: 5_000_000,
  /** Applications and Kustomizations that deploy further ones. */
  deploymentDepth: 16,
  /** Of one ApplicationSet. */
  generatedApplications: 2_000,
  /** Applications, Kustomizations and releases under one root, and the objects that they deploy. */
  deployments: 10_000,
  deployedObjects: 100_000,
  deployedFields: 5_000_000,
} as const;

/** Input went past a bound. The message names the bound; whoever catches it adds the place. */
export class LimitError extends Error {
  constructor(what: string, limit: number) {
    super(`${what} is past the limit of ${limit}`);
  }
}
