import { spawnSync } from "node:child_process";

/** What `kustomize build` prints, or nothing if it refuses. It runs without a network, so a remote base fails. */
export function kustomizeBuild(folder: string): { printed: string | undefined; error: string } {
  const { status, stdout, stderr, error } = spawnSync(
    "unshare",
    ["--map-root-user", "--net", "kustomize", "build", folder],
    {
      encoding: "utf8",
      maxBuffer: Infinity,
    },
  );
  if (error ?? /^unshare:/m.test(stderr)) throw new Error(`kustomize could not be run: ${error?.message ?? stderr}`);
  return { printed: status === 0 ? stdout : undefined, error: stderr };
}
