import type { Value } from "../../values/value.js";
import { type Data, Dict, dict, type Method, TemplateFailure, Unknown } from "../data/data.js";
import { plain } from "../data/inspect.js";
import { traced, traceOf, unknownFrom } from "../data/trace.js";
import { compareVersions, parseVersion, satisfies, type Version } from "../versions.js";
import { computing, type Family } from "./define.js";

function versionIn(text: string): Version {
  const version = parseVersion(text);
  if (!version) throw new TemplateFailure("needs a version such as 1.2.3", undefined, "shape");
  return version;
}

const COMPARISONS: Readonly<Record<string, (order: number) => Data>> = {
  Compare: BigInt,
  Equal: (order) => order === 0,
  LessThan: (order) => order < 0,
  LessThanEqual: (order) => order <= 0,
  GreaterThan: (order) => order > 0,
  GreaterThanEqual: (order) => order >= 0,
};

/** Any method that is not here gives an unknown. */
function versionObject(original: string): Data {
  const version = versionIn(original);
  const [major = 0, minor = 0, patch = 0] = version.numbers;
  const { prerelease, metadata } = version;
  const text = `${major}.${minor}.${patch}${prerelease && `-${prerelease}`}${metadata && `+${metadata}`}`;
  const object = dict({
    Major: BigInt(major),
    Minor: BigInt(minor),
    Patch: BigInt(patch),
    Prerelease: prerelease,
    Metadata: metadata,
    Original: original,
    String: text,
  });
  const trace = (...others: Data[]): Value | undefined => traceOf([object, ...others]);
  const comparing =
    (result: (order: number) => Data): Method =>
    ([other]) => {
      const otherText = other instanceof Dict ? plain(other.get("Original")) : undefined;
      if (typeof otherText !== "string") return unknownFrom([object, other]);
      return traced(result(compareVersions(version, versionIn(otherText))), trace(other));
    };
  const printed = (): Data => traced(text, trace());
  const methods = new Map(Object.entries(COMPARISONS).map(([name, result]) => [name, comparing(result)]));
  object.type = { name: "*semver.Version", isStruct: true, text: printed, encoded: printed, methods };
  return object;
}

export const SEMVER: Family = {
  semver: computing("s", versionObject),
  semverCompare: computing("ss", (constraint, text) => satisfies(versionIn(text), constraint) ?? new Unknown()),
};
