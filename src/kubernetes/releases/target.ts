import type { Target } from "../../helm/render/capabilities.js";
import { parseVersion } from "../../helm/versions.js";
import { builtInApis, groupOf, isBuiltInGroup, NEWEST_KUBERNETES } from "../api/kinds.js";
import { minorOf } from "../api/versions.js";
import type { ChartSettings } from "./chart-store.js";
import type { Release } from "./release.js";

/** Without `validate`, `helm_template` asks no cluster, and Helm's library assumes this version. */
const VERSION_WITHOUT_CLUSTER = "1.20";
/** Where no version is given, the cluster may be as old as this. */
const OLDEST_LIKELY_MINOR = 24;
const LATE_PATCH = 99;
/** Charts look for these in the version of a managed cluster. After a `+`, they change no comparison. */
const VENDORS = "+v-eks-0-gke.0-aliyun.0.k3s1.rke2r1";

/**
 * Whether a cluster serves `group/version` or `group/version/Kind`. It is not known for a custom group, or for an
 * alpha or beta version that a cluster's owner has to turn on.
 */
export function servesApi(api: string, kubernetes: string): boolean | undefined {
  const [, apiVersion = api, kind] = /^(.*)\/([A-Z]\w*)$/.exec(api) ?? [];
  if (!/^v\d/.test(apiVersion) && !(apiVersion.includes("/") && isBuiltInGroup(groupOf(apiVersion)))) return undefined;
  const minor = minorOf(kubernetes);
  const served = builtInApis(apiVersion, kind).filter(
    ({ introduced = "1.0", removed }) => minorOf(introduced) <= minor && !(removed && minorOf(removed) <= minor),
  );
  if (served.length === 0) return false;
  // Beta versions that came with 1.24 or later are off by default.
  const isOptional = ({ introduced = "1.0" }): boolean =>
    apiVersion.includes("alpha") || (apiVersion.includes("beta") && minorOf(introduced) >= 24);
  return served.every(isOptional) ? undefined : true;
}

function clusterOf(kubernetes: string, patch: string | undefined): Target {
  return { kubernetes, gitVersion: patch && `v${kubernetes}.${patch}`, serves: (api) => servesApi(api, kubernetes) };
}

/** The cluster that a release's templates see. Nothing if the release chooses it in a way that is not known. */
export function targetOf(release: Release, settings: ChartSettings): Target | undefined {
  const { asksCluster, version: given, apis } = release.capabilities;
  if (asksCluster.text === "true") return clusterOf(settings.kubernetes ?? NEWEST_KUBERNETES, settings.kubernetesPatch);
  const version = parseVersion(given.or(VERSION_WITHOUT_CLUSTER).text ?? "");
  if (!version || asksCluster.text === undefined) return undefined;
  const {
    numbers: [major, minor = 0, patch = 0],
    prerelease,
    metadata,
  } = version;
  const listed = apis.items();
  return {
    kubernetes: `${major}.${minor}`,
    gitVersion: `v${major}.${minor}.${patch}${prerelease && `-${prerelease}`}${metadata && `+${metadata}`}`,
    serves: (api) => listed.some(({ text, value }) => text === api && !value.when) || undefined,
  };
}

/** What else the cluster may be, newest first: its vendor is never known, and its patch release or version may not be. */
export function otherTargetsOf(release: Release, { kubernetes, kubernetesPatch }: ChartSettings): Target[] {
  if (release.capabilities.asksCluster.text !== "true") return [];
  const patch = `${kubernetesPatch ?? LATE_PATCH}${VENDORS}`;
  if (kubernetes !== undefined) return [clusterOf(kubernetes, patch)];
  const newest = minorOf(NEWEST_KUBERNETES);
  return Array.from({ length: newest - OLDEST_LIKELY_MINOR + 1 }, (_, age) => clusterOf(`1.${newest - age}`, patch));
}
