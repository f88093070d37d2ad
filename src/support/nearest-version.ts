import semverCoerce from "semver/functions/coerce.js";
import semverCompare from "semver/functions/compare.js";
import { nearest } from "./nearest.js";

/** The version that a missing one most likely means: the same with or without a `v`, else a close release. */
export function nearestVersion(wanted: string, versions: readonly string[]): string | undefined {
  const bare = (version: string): string => version.replace(/^v/, "");
  const respelt = versions.find((version) => bare(version) === bare(wanted));
  if (respelt !== undefined) return respelt;
  const target = semverCoerce(wanted);
  if (wanted && !target) return nearest(wanted, versions);
  // In a repository of several modules, a tag starts with the name of one.
  const seriesOf = (version: string): string => /^[a-z][\w/-]*?[-/_](?=v?\d)/i.exec(version)?.[0] ?? "";
  const releases = versions
    .filter((version) => seriesOf(version) === seriesOf(wanted) && /\d\.\d+$/.test(version))
    .flatMap((name) => {
      const version = semverCoerce(name.slice(seriesOf(name).length));
      return version ? { name, version } : [];
    })
    .sort((a, b) => semverCompare(a.version, b.version));
  const own = semverCoerce(wanted.slice(seriesOf(wanted).length));
  if (!own) return releases.at(-1)?.name ?? versions[0];
  const sameMajor = releases.filter(({ version }) => version.major === own.major);
  const sameMinor = sameMajor.filter(({ version }) => version.minor === own.minor);
  const close = [sameMinor, sameMajor].find(({ length }) => length > 0) ?? releases;
  return (close.findLast(({ version }) => semverCompare(version, own) <= 0) ?? close[0])?.name;
}
