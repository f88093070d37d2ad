import { appendFileSync, cpSync, mkdtempSync } from "node:fs";
import { join, relative } from "node:path";
import { disk } from "../../src/files/file-system.js";
import { repositoryOf } from "../../src/files/paths.js";
import { program } from "../lab/packages.js";
import { measureCached } from "./cached.js";
import { typicalFile } from "./edited-files.js";
import { measure, type Measure, oursOn, type Runtime } from "./measure.js";

const PEERS = [
  { name: "tflint", version: "0.62.1", args: ["--recursive", "--force", "--format", "json"] },
  {
    name: "trivy",
    version: "0.70.0",
    args: [
      "config",
      "--skip-check-update",
      "--skip-version-check",
      "--disable-telemetry",
      "--misconfig-scanners",
      "terraform",
      "--quiet",
      "--format",
      "json",
      "--timeout",
      "1h",
      ".",
    ],
  },
  {
    name: "checkov",
    version: "3.2.489",
    args: ["--directory", ".", "--framework", "terraform", "--skip-download", "--soft-fail", "--output", "json"],
  },
];

/** A network namespace of its own keeps a peer from fetching modules or checks. */
const OFFLINE = ["unshare", "--map-root-user", "--net"];

/** Runs the built command, bare Node and each peer on one folder, in a copy of its repository. */
export async function comparePeers(
  original: string,
  runtimes: readonly Runtime[],
  cap: number,
  scratch: string,
): Promise<void> {
  const own = mkdtempSync(join(scratch, "peers-"));
  const [repository, copy] = [repositoryOf(disk, original, original), join(own, "repository")];
  cpSync(repository, copy, { recursive: true, verbatimSymlinks: true });
  const folder = join(copy, relative(repository, original));
  const edited = typicalFile(folder);
  const peers: Measure[] = [];
  const commands: string[][] = [];
  for (const { name, version, args } of PEERS) commands.push([...OFFLINE, await program(name, name, version), ...args]);
  for (const command of commands) peers.push(await measure(command, folder, { cap }));
  const quick = peers.findIndex(({ seconds }) => seconds < 1);
  const beside = commands[quick];

  const bound = ({ isCut }: Measure): string => (isCut ? "> " : "");
  const row = (name: string, { seconds, megabytes, ratio }: Measure): void => {
    const ratios = peers.map(
      (peer, index) => `${bound(peer)}${(index === quick && ratio ? ratio : peer.seconds / seconds).toFixed(2)}×`,
    );
    console.log(`| ${name} | ${seconds.toFixed(3)} s | ${megabytes.toFixed(0)} MB | ${ratios.join(" | ")} |`);
  };
  const heads = PEERS.map(({ name, version }) => `${name} ${version}`);
  console.log(`\n${original}, with edits to ${edited}\n\n| | Time | Peak memory | ${heads.join(" | ")} |`);
  console.log(`|${" --- |".repeat(3 + PEERS.length)}`);
  console.log(`| The peers | | | ${peers.map((peer) => `${bound(peer)}${peer.seconds.toFixed(3)} s`).join(" | ")} |`);
  for (const { name, node } of runtimes) {
    const edit = (): void => appendFileSync(join(folder, edited), "\n# edited\n");
    const { empty, afterEdit } = await measureCached(oursOn(node), folder, join(own, "cache"), edit, { beside });
    row(`${name}, after an edit`, afterEdit);
    row(`${name}, empty cache`, empty);
    row(`${name}, --no-cache`, await measure([...oursOn(node), "--no-cache"], folder, { beside }));
    row(`${name}, node -e 0`, await measure([node, "-e", "0"], folder));
  }
}
