import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Editor } from "../../test/support/editor.js";
import { mostSharedFile, typicalFile } from "./edited-files.js";
import { BUILT, measure, percentile, UNCACHED } from "./measure.js";

const EDITS = 100;
const FULL_RUNS = 5;
const MISTAKE =
  '\nresource "kubernetes_namespace_v1" "typed_just_now" {\n  metadata {\n    name = "Not valid"\n  }\n}\n';

/** Times edits that add a mistake and take it away in turn. Each is sent as soon as the last one is answered. */
async function timeEdits(
  editor: Editor,
  name: string,
  text: string,
  edits: number,
  waitsForAll: boolean,
): Promise<number[]> {
  const times: number[] = [];
  for (let edit = 1; edit <= edits; edit += 1) {
    const hasMistake = edit % 2 === 1;
    const start = performance.now();
    const diagnostics = await editor.type(name, hasMistake ? text + MISTAKE : `${text}\n# ${edit}\n`);
    if (waitsForAll) await editor.settled();
    times.push(performance.now() - start);
    if (diagnostics.some(({ message }) => message.includes("Not valid")) !== hasMistake)
      throw new Error(`the answer to an edit to ${name} is not for that edit`);
  }
  return times;
}

/** From an edit to its diagnostics, with the whole folder as the workspace, beside a cold run on one module. */
export async function compareEditor(folder: string): Promise<void> {
  const [typical, shared] = [typicalFile(folder), mostSharedFile(folder)];
  const cold = (await measure([...UNCACHED, dirname(typical)], folder)).seconds * 1000;
  const editor = await new Editor(folder, [BUILT, "lsp"]).start();
  const row = (name: string, times: readonly number[]): void => {
    const cells = [0.5, 0.95].map((share) => percentile(times, share));
    console.log(
      `| ${name} | ${cells.map((time) => `${time.toFixed(0)} ms, ${(time / cold).toFixed(2)}×`).join(" | ")} |`,
    );
  };
  const opened = async (name: string): Promise<string> => {
    const text = readFileSync(join(folder, name), "utf8");
    await editor.open(name, text);
    return text;
  };
  console.log(`\n| Editor, beside ${cold.toFixed(0)} ms cold | Median | 95th percentile |\n| --- | --- | --- |`);
  row(typical, await timeEdits(editor, typical, await opened(typical), EDITS, false));
  if (shared) {
    const { name, callers } = shared;
    const text = await opened(name);
    row(`${name}, with ${callers} callers`, await timeEdits(editor, name, text, EDITS, false));
    row("The same, until all callers are linted", await timeEdits(editor, name, text, FULL_RUNS, true));
  }
  await editor.stop();
}
