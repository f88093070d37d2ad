// Holds units to `terragrunt render`. With no argument, it records the answers for the units in test/fixtures/terragrunt.
// With the folders of repositories, it compares those of their units that reach no command, cloud or other state.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { disk } from "../../src/files/file-system.js";
import { relativePath } from "../../src/files/paths.js";
import { isSet } from "../../src/terraform/blocks.js";
import { Loader } from "../../src/terraform/load/loader.js";
import type { Unit } from "../../src/terragrunt/unit.js";
import { type Answer, compareUnit, type Comparison, unitsOf } from "./answers.js";

const FIXTURES = "test/fixtures/terragrunt";
const REACHES_OUT = /\b(run_cmd|sops_decrypt_file|get_aws_\w+|get_working_dir)\s*\(|^\s*(iam_\w+\s*=|engine\s*\{)/m;

function staysLocal(unit: Unit): boolean {
  unit.filesUsed();
  const readsState = [...unit.files.values()]
    .flatMap(({ blocks }) => blocks)
    .some((block) => block.type === "dependency" && !isSet(block, "skip_outputs", true));
  const reachesOut = [...unit.files.values()].some(({ file }) => REACHES_OUT.test(file.text));
  return !readsState && !reachesOut && !unit.address.stack && ["local", "own files"].includes(unit.source.kind);
}

function rendered({ address }: Unit): Answer | undefined {
  const { status, stdout, error, signal } = spawnSync("terragrunt", ["render", "--json", "--config", address.file], {
    cwd: address.directory,
    env: { PATH: process.env.PATH, HOME: tmpdir(), CHECKPOINT_DISABLE: "1", TG_TF_PATH: "terraform" },
    encoding: "utf8",
    timeout: 30_000,
  });
  // Without the program, every unit would count as refused and nothing would be compared.
  if (error && !signal) throw error;
  if (status !== 0) return undefined;
  const { terraform, inputs } = JSON.parse(stdout) as Partial<Answer> & { terraform?: Partial<Answer> | null };
  return { source: terraform?.source ?? null, inputs: inputs ?? {} };
}

/** Terragrunt runs in a copy, because it may write files. */
function answersIn(folder: string): { repository: string; answers: Map<string, Answer>; failures: string[] } {
  const repository = realpathSync(mkdtempSync(path.join(tmpdir(), "units-")));
  try {
    cpSync(folder, repository, {
      recursive: true,
      filter: (file) => path.basename(file) !== ".git",
      verbatimSymlinks: true,
    });
    execFileSync("git", ["init", "--quiet"], { cwd: repository });
    const units = unitsOf({ loader: new Loader(disk), repository });
    const tally: Comparison = { equal: 0, unknown: 0, differences: [] };
    const answers = new Map<string, Answer>();
    const refused: string[] = [];
    for (const unit of units.filter(staysLocal)) {
      const [name, answer] = [relativePath(repository, unit.address.directory), rendered(unit)];
      if (answer) compareUnit(unit, answer, tally);
      if (answer) answers.set(name, answer);
      else refused.push(name);
    }
    const local = units.filter(({ source }) => !["not downloaded", "downloaded"].includes(source.kind));
    const roots = local.filter(({ whyNotChecked }) => whyNotChecked === undefined);
    console.log(
      `${folder}: ${roots.length} of ${local.length} units without a remote source are roots. Terragrunt rendered ${answers.size}` +
        ` and refused ${refused.length} (${refused.slice(0, 5).join(", ")}): ${tally.equal} values are equal, ${tally.unknown} unknown, ${tally.differences.length} different`,
    );
    return { repository, answers, failures: tally.differences };
  } finally {
    rmSync(repository, { recursive: true });
  }
}

const folders = process.argv.slice(2);
for (const folder of folders.length > 0 ? folders : [`${FIXTURES}/repository`]) {
  const { repository, answers, failures } = answersIn(folder);
  const text = JSON.stringify(Object.fromEntries(answers), undefined, 2).replaceAll(repository, "/project");
  if (folders.length === 0) writeFileSync(`${FIXTURES}/answers.json`, `${text}\n`);
  for (const failure of failures) console.error(failure);
  if (failures.length > 0) process.exitCode = 1;
}
