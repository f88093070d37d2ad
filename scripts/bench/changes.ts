import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { disk } from "../../src/files/file-system.js";
import { repositoryOf } from "../../src/files/paths.js";
import { typicalFile } from "./edited-files.js";
import { BUILT, measure } from "./measure.js";

const DIFF = [process.execPath, BUILT, "diff", "HEAD", "--format", "json"];
const LINT = [process.execPath, BUILT, "--format", "json"];

function commitAll(cwd: string): void {
  const author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false"];
  for (const command of [["init"], ["add", "."], ["commit", "--allow-empty", "-m", "before"]])
    execFileSync("git", [...author, ...command], { cwd, stdio: "ignore" });
}

function settings(name: string, value: string): string {
  return `resource "kubernetes_config_map_v1" "${name}" {\n  metadata { name = "${name}" }\n  data = { a = "${value}" }\n}\n`;
}

function pod(variables: number, value: string): string {
  const env = Array.from({ length: variables }, (_, index) => ({ name: `V${index}`, value }));
  const object = {
    apiVersion: "v1",
    kind: "PodTemplate",
    metadata: { name: "a" },
    template: { spec: { containers: [{ name: "a", image: "a", env }] } },
  };
  return `resource "kubernetes_manifest" "a" {\n  manifest = ${JSON.stringify(object)}\n}\n`;
}

const GROWTHS: readonly (readonly [name: string, text: (size: number, value: string) => string])[] = [
  ["objects", (size, value) => Array.from({ length: size }, (_, index) => settings(`a${index}`, value)).join("")],
  ["items of one list", pod],
];

/** A diff after an edit to one root of a folder, beside a lint. */
export async function compareDiff(original: string, scratch: string): Promise<void> {
  const [repository, copy] = [repositoryOf(disk, original, original), join(scratch, "diffed", original)];
  cpSync(repository, copy, { recursive: true, verbatimSymlinks: true });
  commitAll(copy);
  const folder = join(copy, relative(repository, original));
  const edited = typicalFile(folder);
  const text = readFileSync(join(folder, edited), "utf8");
  let edits = 0;
  const before = (): void => writeFileSync(join(folder, edited), `${text}\n${settings("bench", String((edits += 1)))}`);
  const env = { XDG_CACHE_HOME: join(scratch, "diffed-cache") };
  console.log("\n| Of | Lint | Diff | Ratio |\n| --- | --- | --- | --- |");
  for (const more of [[dirname(edited), "--no-cache"], [dirname(edited)], [".", "--no-cache"], ["."]]) {
    const lint = await measure([...LINT, ...more], folder, { most: 9, env, before });
    const diff = await measure([...DIFF, ...more], folder, { most: 9, env, before });
    const ratio = (diff.seconds / lint.seconds).toFixed(2);
    console.log(`| ${more.join(" ")} | ${lint.seconds.toFixed(3)} s | ${diff.seconds.toFixed(3)} s | ${ratio}× |`);
  }
}

/** How a diff grows with ten times as much that changes. */
export async function compareDiffSizes(scratch: string, size = 300): Promise<void> {
  console.log("\n| Ten times the changed | From | Takes | Beside a lint |\n| --- | --- | --- | --- |");
  for (const [index, [name, text]] of GROWTHS.entries()) {
    const seconds: number[] = [];
    for (const factor of [1, 10]) {
      const folder = join(scratch, `diff-growth-${index}-${factor}`);
      mkdirSync(folder);
      writeFileSync(join(folder, "main.tf"), text(size * factor, "1"));
      commitAll(folder);
      writeFileSync(join(folder, "main.tf"), text(size * factor, "2"));
      for (const command of [DIFF, LINT])
        seconds.push((await measure([...command, "--no-cache"], folder, { most: 3 })).seconds);
    }
    const [small = NaN, , large = NaN, lint = NaN] = seconds;
    console.log(`| ${name} | ${size} | ${(large / small).toFixed(1)}× | ${(large / lint).toFixed(1)}× |`);
  }
}
