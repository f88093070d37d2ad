import type { Report } from "../../engine/rule.js";
import type { ProviderVersion } from "../../terraform/provider-version.js";
import { admission } from "./admission.js";

/** How a change that a release brought bears on a configuration. */
export interface Break extends Required<Pick<Report, "level" | "related">> {
  /** For a message: "3.0.2", or "3.0.0 or later, which this configuration admits,". */
  readonly releases: string;
}

/** Nothing if the configuration admits no release from `first` on. */
export function brokenFrom(version: ProviderVersion, first: string): Break | undefined {
  const share = version.share({ first });
  if (share === "none") return undefined;
  const { level, aside } = admission(version, share);
  return {
    level,
    releases: version.exact ?? `${first} or later${aside}`,
    related: version.written.slice(0, 1).map((range) => ({ at: { range }, label: "the provider's version" })),
  };
}
