import manifest from "#package" with { type: "json" };

export function version(): string {
  return manifest.version;
}

/** A digest of the source and the data, which the build fills in. */
declare const BUILD_DIGEST: string | undefined;

/** Tells this program from any other, even from a build of another commit that has the same version. */
export function buildId(): string {
  return typeof BUILD_DIGEST === "string" ? BUILD_DIGEST : version();
}
