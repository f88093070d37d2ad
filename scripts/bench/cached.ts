import { rmSync } from "node:fs";
import { measure, type Measure, type MeasureOptions } from "./measure.js";

export interface CachedMeasures {
  readonly empty: Measure;
  readonly afterEdit: Measure;
}

/** Runs a command with `home` as the user's cache folder: once that is empty, and after an edit. */
export async function measureCached(
  command: readonly string[],
  cwd: string,
  home: string,
  edit: () => void,
  options: Pick<MeasureOptions, "most" | "beside"> = {},
): Promise<CachedMeasures> {
  const env = { XDG_CACHE_HOME: home };
  const empty = (): void => rmSync(home, { recursive: true, force: true });
  return {
    empty: await measure(command, cwd, { ...options, env, before: empty }),
    afterEdit: await measure(command, cwd, { ...options, env, before: edit }),
  };
}
