import semver from "semver";
import { fail } from "../evaluation.js";
import type { CelTypes } from "../values.js";
import { type Overload, overload } from "./overload.js";

/** Drops a `v` and leading zeros, and fills in a missing minor and patch. */
function normalized(text: string): string {
  const [major = "", minor, ...rest] = text.replace(/^v/, "").split(".");
  // A short version takes no prerelease or build, and with the zeros after it, such a one is no version.
  if (rest.length === 0 && /[+-]/.test(text)) return "";
  return [major, minor ?? "0", rest.length > 0 ? rest.join(".") : "0"]
    .map((part) => part.replace(/^0+(?=\d)/, ""))
    .join(".");
}

function parseVersion(written: string, normalizes = false): CelTypes["semver"] | undefined {
  const text = normalizes ? normalized(written) : written;
  // The library also takes a `v` and spaces around the version.
  const value = /^\d\S*$/.test(text) ? semver.valid(text) : null;
  return value === null ? undefined : { type: "semver", value };
}

function versionFrom(text: string, normalizes = false): CelTypes["semver"] {
  return parseVersion(text, normalizes) ?? fail("a text is no semantic version");
}

export const VERSIONS: readonly Overload[] = [
  overload("semver", ["string"], versionFrom),
  overload("semver", ["string", "bool"], versionFrom),
  overload("isSemver", ["string"], (text) => parseVersion(text) !== undefined),
  overload("isSemver", ["string", "bool"], (text, normalizes) => parseVersion(text, normalizes) !== undefined),
  overload(".compareTo", ["semver", "semver"], (a, b) => BigInt(semver.compare(a.value, b.value))),
  overload(".isLessThan", ["semver", "semver"], (a, b) => semver.lt(a.value, b.value)),
  overload(".isGreaterThan", ["semver", "semver"], (a, b) => semver.gt(a.value, b.value)),
  ...(["major", "minor", "patch"] as const).map((part) =>
    overload(`.${part}`, ["semver"], ({ value }) => BigInt(semver[part](value))),
  ),
];
