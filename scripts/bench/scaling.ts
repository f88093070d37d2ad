import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { measure, UNCACHED } from "./measure.js";
import { type Size, writeMonorepo } from "./monorepo.js";
import { SHAPES } from "./shapes.js";

const BASES: Readonly<Record<keyof Size, Size>> = {
  modules: { modules: 100, applications: 3, instances: 2 },
  applications: { modules: 1, applications: 200, instances: 0 },
  instances: { modules: 1, applications: 0, instances: 200 },
};

type Growth = readonly [name: string, size: number, write: (folder: string, size: number) => void];

const GROWTHS: readonly Growth[] = [
  ...(Object.entries(BASES) as [keyof Size, Size][]).map(([direction, base]): Growth => [
    direction,
    base[direction],
    (folder, size) => writeMonorepo(folder, { ...base, [direction]: size }),
  ]),
  ...SHAPES.map(([name, base, shape]): Growth => [
    name,
    base,
    (folder, size) => {
      for (const [file, text] of Object.entries(shape(size))) {
        mkdirSync(dirname(join(folder, file)), { recursive: true });
        writeFileSync(join(folder, file), text);
      }
    },
  ]),
];

/** How the time grows with ten times the input, in each direction. */
export async function compareSizes(scratch: string): Promise<void> {
  console.log("\n| Ten times the | From | Time | Then | Ratio | Peak memory |\n| --- | --- | --- | --- | --- | --- |");
  for (const [index, [name, size, write]] of GROWTHS.entries()) {
    const run = (factor: number): ReturnType<typeof measure> => {
      const folder = join(scratch, `growth-${index}-${factor}`);
      write(folder, size * factor);
      return measure(UNCACHED, folder, { most: 3 });
    };
    const [small, large] = [await run(1), await run(10)];
    const ratio = (large.seconds / small.seconds).toFixed(1);
    console.log(
      `| ${name} | ${size} | ${small.seconds.toFixed(2)} s | ${large.seconds.toFixed(2)} s | ${ratio}× | ${large.megabytes.toFixed(0)} MB |`,
    );
  }
}
