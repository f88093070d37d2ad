import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { groupBy } from "../../src/support/group-by.js";
import type { Block } from "../../src/hcl/ast.js";
import { parseFile } from "../../src/hcl/parser.js";
import { type Finding, lint, overlay } from "../../src/index.js";
import { typedSchema } from "../../src/kubernetes/typed/schema.js";
import { type ApiServer, DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import { withStatusUpdates } from "../lab/status-updates.js";
import { DEFAULT_PROVIDER, withWorkspace, type Workspace } from "../lab/terraform.js";
import { builtInOriginals, COMMON_KINDS, LEAST_SHARE } from "./mutations.js";
import { FIXTURES } from "./object-suites.js";
import type { Proof } from "./proof.js";
import { judgeTrials } from "./rejections.js";
import { posterTo, sampleOf } from "./sent-objects.js";
import { typedMutantsOf } from "./typed-mutants.js";

const SAMPLE = 600;
/** A change that crashes the provider takes the rest of its apply with it. */
const BATCH = 60;
/** Other failures are about the state of the cluster, such as a port that another mutant has. */
const REJECTION = / is invalid: |cannot be handled as/;
const TAKEN = /already allocated/;

interface Diagnostic {
  readonly severity: string;
  readonly summary: string;
  readonly range?: { readonly filename: string };
}

interface ApplyEvent {
  readonly type: string;
  readonly diagnostic?: Diagnostic;
  readonly hook?: { readonly resource: { readonly resource_name: string } };
}

/** Those of the common kinds that refer to no other resource. */
export function typedOriginals(): Block[] {
  const folder = join(FIXTURES, "current");
  return readdirSync(folder)
    .flatMap((name) => parseFile({ path: name, text: readFileSync(join(folder, name), "utf8") }).blocks)
    .filter(({ labels, file, start, end }) => {
      const schema = typedSchema("resource", labels[0]?.text ?? "");
      return (
        schema && COMMON_KINDS.has(schema.kind) && !schema.adopts && !/= kubernetes_/.test(file.text.slice(start, end))
      );
    });
}

/** By the mutant's name: why the server refused it, or nothing if it took it. Others never got that far. */
async function applyAll(
  { folder, terraform }: Workspace,
  texts: readonly (readonly [string, string])[],
): Promise<Map<string, string | undefined>> {
  const remove = (file: string): void => rmSync(join(folder, file), { force: true });
  for (const [name, text] of texts) writeFileSync(join(folder, `${name}.tf`), text);
  const { diagnostics } = JSON.parse((await terraform("validate", "-json")).stdout) as { diagnostics: Diagnostic[] };
  for (const { severity, range } of diagnostics) if (severity === "error" && range) remove(range.filename);
  const { stdout } = await terraform("apply", "-auto-approve", "-json", "-parallelism=30");
  const answers = new Map<string, string | undefined>();
  for (const line of stdout.split("\n").filter(Boolean)) {
    const { type, hook, diagnostic } = JSON.parse(line) as ApplyEvent;
    if (type === "apply_complete" && hook) answers.set(hook.resource.resource_name, undefined);
    if (diagnostic?.range && REJECTION.test(diagnostic.summary) && !TAKEN.test(diagnostic.summary))
      answers.set(diagnostic.range.filename.replace(/\.tf$/, ""), diagnostic.summary);
  }
  [...texts.map(([name]) => `${name}.tf`), "terraform.tfstate"].forEach(remove);
  return answers;
}

async function findingsFor(texts: readonly (readonly [string, string])[]): Promise<Finding[]> {
  const files = new Map(texts.map(([name, text]) => [`/mutants/${name}/main.tf`, text]));
  const kubernetesVersion = DEFAULT_KUBERNETES.replace(/\.\d+$/, "");
  const { findings, errors } = await lint({
    cwd: "/mutants",
    fileSystem: overlay(files),
    kubernetesVersion,
    providerVersion: DEFAULT_PROVIDER,
  });
  if (errors.length > 0) throw new Error(JSON.stringify(errors.slice(0, 3)));
  return [...findings];
}

async function measure(server: ApiServer, workspace: Workspace): Promise<string[]> {
  // This also creates what admission looks up for a pod.
  await builtInOriginals(posterTo(server));
  const all = typedOriginals().flatMap((resource) => [...typedMutantsOf(resource)]);
  const mutants = sampleOf(all, SAMPLE);
  const texts = mutants.map((mutant, index) => [`m${index}`, mutant.textAs(`m${index}`)] as const);
  const findings = groupBy(await findingsFor(texts), ({ location }) => dirname(location.file));
  const answers = new Map<string, string | undefined>();
  for (let start = 0; start < texts.length; start += BATCH) {
    const batch = await withStatusUpdates(server, applyAll(workspace, texts.slice(start, start + BATCH)));
    batch.forEach((answer, name) => answers.set(name, answer));
  }
  console.log(
    `${mutants.length} of ${all.length} changes to typed resources, of which ${answers.size} got past Terraform and the provider.`,
  );
  const trials = mutants.flatMap(({ change }, index) =>
    answers.has(`m${index}`)
      ? { change, refusal: answers.get(`m${index}`), findings: findings.get(`m${index}`) ?? [] }
      : [],
  );
  return judgeTrials(trials, LEAST_SHARE);
}

/** Changes typed resources one argument at a time, applies them with the real provider, and compares with what we report. */
export const proveTypedMutations: Proof = () =>
  withServer(DEFAULT_KUBERNETES, (server) =>
    withWorkspace({ releases: { kubernetes: DEFAULT_PROVIDER }, server }, (workspace) => measure(server, workspace)),
  );
