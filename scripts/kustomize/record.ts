// Writes what kustomize makes of seeded kustomizations: record.ts FOLDER COUNT lays them out for prove.ts, and with no
// arguments it renews the answers that the tests hold our builds against.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Dice } from "../fuzz/hcl-text.js";
import { kustomizeBuild } from "./oracle.js";
import { randomKustomization } from "./random.js";
import { RECORDED, recordedInputs } from "./recorded.js";

function write(folder: string, files: Readonly<Record<string, string>>): void {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
}

const [given, count] = process.argv.slice(2);
if (given) {
  const dice = new Dice(2);
  for (let index = 0; index < Number(count); index += 1)
    write(path.join(given, String(index)), randomKustomization(dice));
} else {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "kustomize-"));
  const answers = recordedInputs().map(([name, files], index) => {
    write(path.join(scratch, String(index)), files);
    return [name, kustomizeBuild(path.join(scratch, String(index), "overlay")).printed ?? null];
  });
  fs.rmSync(scratch, { recursive: true });
  fs.writeFileSync(RECORDED, `${JSON.stringify(Object.fromEntries(answers), null, 1)}\n`);
}
