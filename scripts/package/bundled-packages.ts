import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Metafile } from "esbuild";

/** The licences of what the bundled data was made from. */
export const DATA_NOTICE = "data/custom-kinds/NOTICE.txt";

function packagesIn(metafiles: readonly Metafile[]): string[] {
  const inputs = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...folders].sort();
}

/** Throws if a bundle holds a package that `npm audit --omit=dev` would not look at. */
export function checkAuditable(metafiles: readonly Metafile[]): void {
  const hidden = packagesIn(metafiles).filter((folder) => {
    const start = folder.indexOf("node_modules/");
    const { packages } = JSON.parse(readFileSync(`${folder.slice(0, start)}package-lock.json`, "utf8")) as {
      packages: Record<string, { dev?: boolean } | undefined>;
    };
    const entry = packages[folder.slice(start)];
    return !entry || entry.dev;
  });
  if (hidden.length > 0) throw new Error(`These ship in a bundle, so they must be dependencies: ${hidden.join(", ")}`);
}

/** The licences of the packages whose code is in some bundles. */
export function noticesFor(metafiles: readonly Metafile[]): string {
  const notices = packagesIn(metafiles).map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8")) as Record<
      string,
      string
    >;
    const texts = readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => readFileSync(path.join(folder, file), "utf8").trim());
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return `${["The bundles in this folder hold code from these packages.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
