import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LAB_HOME } from "../lab/packages.js";

/** Keeps the JSON that a release gave in the lab's folder: a release never changes its answer. */
export async function cachedJson<T>(name: string, produce: () => Promise<string>): Promise<T> {
  const file = join(LAB_HOME, "answers", `${name}.json`);
  if (!existsSync(file)) {
    const content = await produce();
    await mkdir(join(LAB_HOME, "answers"), { recursive: true });
    await writeFile(file, content);
  }
  return JSON.parse(await readFile(file, "utf8")) as T;
}
