import bitnami from "#data/platform/bitnami.json" with { type: "json" };
import { gt, valid } from "semver";
import type { RemoteChart } from "../../kubernetes/releases/remote-chart.js";
import {
  defineRule,
  type Field,
  HOLE,
  pattern,
  podsOf,
  type ProviderVersions,
  type Release,
  type Report,
} from "../api.js";
import { RETIRED_CHARTS, RETIRED_IMAGES } from "./retirements.js";

const BITNAMI_INDEX = /^https?:\/\/charts\.bitnami\.com\/bitnami$/;

/** As the container runtime reads it. */
function withRegistry(image: string): string {
  const name = image.replace(/^(index|registry-1)\.docker\.io\//, "docker.io/");
  return /^[\w-]+\//.test(name) ? `docker.io/${name}` : name;
}

function pulls(container: Field): boolean {
  return container.get("imagePullPolicy").text !== "Never";
}

/** Whether the unknown parts of an image's tag could make it "latest". */
function mayBeLatest(image: string): boolean {
  const [start = "", ...rest] = image.slice(image.lastIndexOf(":") + 1).split(HOLE);
  return rest.length > 0 && "latest".startsWith(start) && "latest".endsWith(rest.at(-1) ?? "");
}

/** Bitnami kept the images of Sealed Secrets. */
function takesRetiredImages(release: Release, { name }: RemoteChart): boolean {
  const places = ["image.repository", "image.registry", "global.imageRegistry"];
  return name !== "sealed-secrets" && places.every((place) => release.chartValue(place).isAbsent);
}

/** For a later version, the index has only an address in a registry. */
function isOnlyInRegistry({ name, version }: RemoteChart): boolean {
  const last = new Map(Object.entries(bitnami.versions)).get(name);
  return last !== undefined && (version === "" || (valid(version) !== null && gt(version, last)));
}

function bitnamiIndex(chart: RemoteChart, versions: ProviderVersions | undefined): Omit<Report, "at"> | undefined {
  if (!BITNAMI_INDEX.test(chart.repository)) return undefined;
  const help =
    'use repository = "oci://registry-1.docker.io/bitnamicharts" and set the images yourself, or use another publisher\'s chart';
  return versions?.helm.share({ next: "3.0.0" }) === "all" && isOnlyInRegistry(chart)
    ? {
        help,
        level: "warning",
        message: `since November 2024 that index points into a registry, which Helm provider 2 cannot follow: the download fails with "invalid tag"`,
      }
    : {
        help,
        level: "note",
        message: "Bitnami took the images that its charts name out of docker.io/bitnami in September 2025",
      };
}

function chartFault(release: Release, versions: ProviderVersions | undefined): Report | undefined {
  const { source, chartName } = release;
  if (source.kind !== "remote") return undefined;
  const { repository, name } = source.chart;
  const retired = RETIRED_CHARTS.find(({ of }) => of.test(`${repository}/${name}`));
  const found = retired
    ? { level: retired.level, message: retired.fate, help: retired.help }
    : bitnamiIndex(source.chart, versions);
  // Where the chart is at hand, its images tell more.
  const isOnImages = !retired && found?.level === "note";
  if (!found || (isOnImages && (release.chart?.rendering || !takesRetiredImages(release, source.chart))))
    return undefined;
  return {
    ...found,
    at: chartName.repository.isEmpty ? chartName.chart : chartName.repository,
    because: found.level === "warning" ? [chartName.version] : [],
    message: `${release} comes from ${repository}, and ${found.message}`,
  };
}

export default defineRule({
  id: "retired-source",
  summary: "Images and charts should not come from a place that has closed",
  level: "warning",
  check({ cluster, terraform, report }) {
    const told = new Set<Release | undefined>();
    for (const release of cluster.releases) {
      // Only Terraform's own releases go through its provider.
      const found = chartFault(release, release.owner.instance && terraform?.versions);
      if (!found) continue;
      report(found);
      told.add(release);
    }
    for (const { object, containers } of podsOf(cluster))
      for (const image of containers.filter(pulls).flatMap((container) => container.get("image").sides())) {
        const name = withRegistry(pattern(image.value));
        const retired = RETIRED_IMAGES.find(({ of }) => of.test(name));
        if (!retired || (retired.level !== "note" && mayBeLatest(name))) continue;
        if (retired.level === "note" && told.has(object.origin.template?.chart.release)) continue;
        report({
          at: image,
          level: retired.level,
          isCausedByCluster: retired.level !== "note",
          mistake: { name: retired.fate, of: "many places" },
          message: `${object} uses the image ${image}, but ${retired.fate}`,
          help: retired.help,
        });
      }
  },
});
