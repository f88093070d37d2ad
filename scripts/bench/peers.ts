import { program } from "../lab/packages.js";
import { type Measure, measure, OURS } from "./measure.js";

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

function row(name: string, { seconds, megabytes, isCut }: Measure, ours: Measure): string {
  const bound = isCut ? "> " : "";
  return `| ${name} | ${bound}${seconds.toFixed(3)} s | ${bound}${(seconds / ours.seconds).toFixed(2)}× | ${isCut ? "" : `${megabytes.toFixed(0)} MB`} |`;
}

/** Runs the built command, bare Node and each peer on one folder. */
export async function comparePeers(folder: string, cap: number): Promise<void> {
  const ours = await measure(OURS, folder);
  console.log(
    `\n${folder}\n\n| | Time | To ours | Peak memory |\n| --- | --- | --- | --- |\n${row("tfkubelint", ours, ours)}`,
  );
  console.log(row("node -e 0", await measure([process.execPath, "-e", "0"], folder), ours));
  for (const { name, version, args } of PEERS) {
    console.log(
      row(
        `${name} ${version}`,
        await measure([...OFFLINE, await program(name, name, version), ...args], folder, { cap }),
        ours,
      ),
    );
  }
}
