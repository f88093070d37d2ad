import { join } from "node:path";
import { measure, OURS } from "./measure.js";
import { type Size, writeMonorepo } from "./monorepo.js";

const BASES: Readonly<Record<keyof Size, Size>> = {
  modules: { modules: 100, applications: 3, instances: 2 },
  applications: { modules: 1, applications: 200, instances: 0 },
  instances: { modules: 1, applications: 0, instances: 200 },
};

/** How the time grows with ten times the input, in each direction. */
export async function compareSizes(scratch: string): Promise<void> {
  console.log("\n| Ten times the | From | Time | Then | Ratio | Peak memory |\n| --- | --- | --- | --- | --- | --- |");
  for (const [direction, base] of Object.entries(BASES) as [keyof Size, Size][]) {
    const run = (factor: number): ReturnType<typeof measure> => {
      const folder = join(scratch, `${direction}-${factor}`);
      writeMonorepo(folder, { ...base, [direction]: base[direction] * factor });
      return measure(OURS, folder, { most: 3 });
    };
    const [small, large] = [await run(1), await run(10)];
    const ratio = (large.seconds / small.seconds).toFixed(1);
    console.log(
      `| ${direction} | ${base[direction]} | ${small.seconds.toFixed(2)} s | ${large.seconds.toFixed(2)} s | ${ratio}× | ${large.megabytes.toFixed(0)} MB |`,
    );
  }
}
