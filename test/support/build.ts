import { execFileSync } from "node:child_process";

/** Some tests drive the built command. */
export default function setup() {
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts", "--no-types"], { stdio: "inherit" });
}
