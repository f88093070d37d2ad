import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** Some tests drive the built command. It must not touch the cache of whoever runs them. */
export default function setup() {
  const caches = mkdtempSync(path.join(tmpdir(), "tfkubelint-caches-"));
  process.env.XDG_CACHE_HOME = caches;
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts", "--no-types"], { stdio: "inherit" });
  return () => rmSync(caches, { recursive: true, force: true });
}
