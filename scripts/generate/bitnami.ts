// Writes data/platform/bitnami.json from a clone of bitnami/charts: npm run generate:bitnami -- CLONE
import { parse } from "yaml";
import { Clone } from "./clone.js";
import { writeData } from "./write-data.js";

/** The index has pointed into a registry since the middle of this month. */
const SURELY_AFTER_THE_MOVE = "2024-11-25T00:00Z";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name a clone of bitnami/charts.");
const clone = new Clone(folder);
const commit = clone.git("rev-list", "-1", "--first-parent", `--before=${SURELY_AFTER_THE_MOVE}`, "HEAD").trim();
const charts = clone.git("ls-tree", "--name-only", `${commit}:bitnami`).trim().split("\n");
const versions = charts.map((name) => {
  const { version } = parse(clone.text(`bitnami/${name}/Chart.yaml`, commit)) as { version: string };
  return [name, version] as const;
});
await writeData(
  "platform/bitnami.json",
  { source: `bitnami/charts ${commit.slice(0, 9)}`, versions: Object.fromEntries(versions) },
  2,
);
