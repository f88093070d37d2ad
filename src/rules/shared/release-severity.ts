import type { ProviderVersion } from "../../terraform/provider-version.js";
import type { Level } from "../api.js";

/** The level of a fault that all or some of the allowed provider releases have, and words to follow their name. */
export function severityOf(
  { unreadCall, hasUnseenCaller }: ProviderVersion,
  share: "all" | "some",
): { level: Level; aside: string } {
  if (share === "all") return { level: "error", aside: "" };
  if (hasUnseenCaller && !unreadCall)
    return {
      level: "note",
      aside: " (allowed here, unless the code that calls this folder has a stricter constraint)",
    };
  return unreadCall
    ? { level: "note", aside: ` (allowed here, unless module "${unreadCall.name}" has a stricter constraint)` }
    : { level: "warning", aside: " (which no version constraint here rules out)" };
}
