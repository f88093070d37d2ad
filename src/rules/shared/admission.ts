import type { Level } from "../../engine/result.js";
import type { ProviderVersion } from "../../terraform/provider-version.js";

/** How grave it is that these admitted releases have a fault, and the words to follow their name in a message. */
export function admission({ unreadCall }: ProviderVersion, share: "all" | "some"): { level: Level; aside: string } {
  if (share === "all") return { level: "error", aside: "" };
  return unreadCall
    ? { level: "note", aside: `, which this configuration admits unless module "${unreadCall.name}" rules it out,` }
    : { level: "warning", aside: ", which this configuration admits," };
}
