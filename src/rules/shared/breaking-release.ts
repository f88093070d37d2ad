import type { ProviderVersion } from "../../terraform/provider-version.js";
import type { Report } from "../api.js";
import { severityOf } from "./release-severity.js";

/** What a breaking change in a provider release means for a configuration. */
export interface Break extends Required<Pick<Report, "level" | "related">> {
  /** For a message: "3.0.2", or "3.0.0 or later (which no version constraint here rules out)". */
  readonly releases: string;
}

/** Nothing if the constraints allow no release from `first` on. */
export function brokenFrom(version: ProviderVersion, first: string): Break | undefined {
  const share = version.share({ first });
  if (share === "none") return undefined;
  const { level, aside } = severityOf(version, share);
  const [cause = version.written[0]] = version.forcing({ first });
  return {
    level,
    releases: version.exact ?? `${first} or later${aside}`,
    related: cause ? [{ at: { range: cause }, label: "the provider's version" }] : [],
  };
}
