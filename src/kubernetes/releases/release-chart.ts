import { type Absence, readAbsence } from "../../files/absence.js";
import { causeOf } from "../../files/file-system.js";
import { isInside } from "../../files/paths.js";
import { SealedFileError } from "../../files/sealed.js";
import type { Range, SourceFile } from "../../files/source.js";
import type { Chart } from "../../helm/chart/chart.js";
import { ChartError } from "../../helm/chart/files.js";
import { type ChartNode, nodesOf } from "../../helm/chart/tree.js";
import { type UnreadValue, unreadValues } from "../../helm/reads/unread.js";
import type { Target } from "../../helm/render/capabilities.js";
import { renderChart, type Rendering } from "../../helm/render/render.js";
import { TemplateSyntaxError } from "../../helm/template/scanner.js";
import type { Step } from "../../helm/values/set-parser.js";
import { parseVersion, satisfies } from "../../helm/versions.js";
import { LimitError } from "../../support/limits.js";
import { marked } from "../../values/marks.js";
import type { Marks } from "../../values/value.js";
import type { Field } from "../model/field.js";
import { absenceFileOf, cachedArchive } from "./chart-cache.js";
import { chartAt, type ChartLocation, type ChartSettings } from "./chart-store.js";
import type { Release } from "./release.js";
import { isPinned, type RemoteChart } from "./remote-chart.js";
import { otherTargetsOf, targetOf } from "./target.js";

/** Helm cannot load the chart. */
export interface ChartFault {
  readonly message: string;
  readonly isNoChart?: boolean;
  /** In a file of the chart. */
  readonly at?: Range;
}

/** Why we could not go on with a chart that may well be fine. */
export interface ChartStop {
  readonly code: "damaged-cache" | "sealed-file" | "unreadable-chart" | "limit" | "bug";
  readonly cause: string;
}

const OWN_FILE = /[\\/]((templates|crds)[\\/].*|(Chart|requirements)\.(yaml|lock)|\.helmignore)$/;

/** The chart of one release, as far as it is at hand, and what it makes of the release's values. */
export class ReleaseChart {
  /** The argument that names the chart. A finding goes here if it has no other place in the user's files. */
  readonly at: Field;
  /** What the choice of chart rests on. */
  readonly marks: Marks | undefined;
  readonly tree: ChartNode | undefined;
  readonly target: Target | undefined;
  readonly rendering: Rendering | undefined;
  fault: ChartFault | undefined;
  stop: ChartStop | undefined;
  /** What its post-renderer makes of its objects could not be worked out. */
  isReworkUnknown = false;
  private unreadPaths: ReadonlySet<string> | undefined;
  private unread: readonly UnreadValue[] | undefined;

  constructor(
    readonly release: Release,
    private readonly settings: ChartSettings,
  ) {
    const {
      host,
      chartName: { chart },
      name,
      namespace,
    } = release;
    this.marks = release.sourceMarks;
    this.at = chart.with(marked(chart.value, this.marks));
    const location = this.locate(settings);
    const tree = location === undefined ? undefined : this.guarded(() => chartAt(host.loader, location, settings));
    const target = targetOf(release, settings);
    [this.tree, this.target] = [tree, target];
    if (!tree || !target) return;
    const isEditable = (one: Chart): boolean => this.isEditable(one);
    const installation = {
      name: name.value,
      namespace: namespace.value,
      values: release.values.values,
      at: chart.range,
      needsTexts: !release.installs,
    };
    this.rendering = this.guarded(() => {
      // So that comments in a template can suppress a finding, and its Secrets are masked.
      for (const { chart: own } of nodesOf(tree).filter((node) => isEditable(node.chart)))
        for (const template of own.templateNames) host.filesRead.add(own.source(template));
      return renderChart(tree, {
        ...installation,
        target,
        otherTargets: () => otherTargetsOf(release, settings),
        isEditable,
      });
    });
  }

  /** Whether the install gets the very chart that was read. */
  get isPinned(): boolean {
    const { source } = this.release;
    return source.kind !== "remote" || isPinned(source.chart);
  }

  /** What its repository told `--fetch` of a chart that is not in the cache. */
  absenceOf(remote: RemoteChart): Absence | undefined {
    return readAbsence(this.release.host.loader.files, absenceFileOf(this.settings.cache, remote));
  }

  /** Whether a chart's files are the user's own code. */
  isEditable(chart = this.tree?.chart): boolean {
    const file = chart?.files.get("Chart.yaml");
    return file !== undefined && file.isLoose && !this.release.host.loader.isDownloaded(file.path);
  }

  /** Whether a place is in a file of the chart that the user can edit. */
  holds({ file }: Range): boolean {
    const { source, host } = this.release;
    const folders = source.kind === "local" ? [source.path, source.copy?.overlayOf(source.path)] : [];
    const folder = folders.find((one) => one !== undefined && isInside(one, file.path));
    if (folder === undefined || host.loader.isDownloaded(file.path)) return false;
    // A chart's folder may also hold the files that `values` reads, and archives.
    const isOwn = OWN_FILE.test(file.path.slice(folder.length));
    return isOwn && host.loader.files.kind(file.path) === "file";
  }

  /** The chart's `kubeVersion`, if no patch release that the target may be meets it. */
  get excludedTarget(): string | undefined {
    const { tree, target } = this;
    const constraint = tree?.chart.kubeVersion;
    if (!constraint || !target) return undefined;
    const [major = 1, minor = 0] = target.kubernetes.split(".").map(Number);
    const given = parseVersion(target.gitVersion ?? "")?.numbers.slice(2);
    const patches = given ?? [0, ...(constraint.match(/\d+/g) ?? []).map(Number), 999];
    const fails = (patch: number): boolean =>
      satisfies({ numbers: [major, minor, patch], prerelease: "", metadata: "" }, constraint) === false;
    return patches.every(fails) ? constraint : undefined;
  }

  get isSeenInFull(): boolean {
    const { rendering, tree, release } = this;
    const isWhole = tree?.missing.length === 0 && release.postRenderer.isEmpty && !this.isReworkUnknown;
    return isWhole && rendering?.failures.length === 0 && rendering.gaps.length === 0;
  }

  get unreadValues(): readonly UnreadValue[] {
    const { tree, rendering } = this;
    return (this.unread ??= (tree && rendering && this.guarded(() => unreadValues(tree, this.release.values))) ?? []);
  }

  /** Whether a path of values, or one that leads to it, is among the unread ones. */
  leavesUnread(path: readonly Step[]): boolean {
    const unread = (this.unreadPaths ??= new Set(this.unreadValues.map((one) => JSON.stringify(one.path))));
    return path.some((_, index) => unread.has(JSON.stringify(path.slice(0, index + 1))));
  }

  /** For a message: `chart redis 19.0.1`. A local chart is shown without its version. */
  toString(): string {
    const chart = this.tree?.chart;
    return `chart ${chart?.name ?? this.at}${chart && !this.isEditable() ? ` ${chart.version}` : ""}`;
  }

  private locate({ cache }: ChartSettings): ChartLocation | undefined {
    const { source, host } = this.release;
    if (source.kind === "local") return source;
    const { files } = host.loader;
    const archive = source.kind === "remote" ? cachedArchive(files, cache, source.chart) : undefined;
    return archive === undefined ? undefined : { path: archive };
  }

  /** Ends a step that cannot go on, as a fault of the chart or as the reason why it is not checked. */
  private guarded<T>(step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      const fault = faultOf(error);
      if (!fault) {
        this.stop = stopOf(error);
        const reason = `${this} is not checked: ${this.stop.cause}`;
        if (this.stop.code !== "sealed-file")
          this.release.host.skips.push({ at: this.at.range, reason, isLimit: true });
      } else if (this.release.source.kind === "remote") {
        // Others install a published chart, so the fault is in the cached copy, or it needs a newer Helm than we know.
        this.stop = { code: "damaged-cache", cause: `its copy in the cache cannot be read: ${fault.message}` };
      } else this.fault = fault;
      return undefined;
    } finally {
      this.tree?.chart.memo?.save();
    }
  }
}

function faultOf(error: unknown): ChartFault | undefined {
  if (error instanceof TemplateSyntaxError)
    return { message: `${templateName(error.at.file)} does not parse: ${error.message}`, at: error.at };
  return error instanceof ChartError && !error.isOurs ? error : undefined;
}

function stopOf(error: unknown): ChartStop {
  if (error instanceof LimitError) return { code: "limit", cause: error.message };
  if (error instanceof ChartError)
    return { code: error.cause instanceof SealedFileError ? "sealed-file" : "unreadable-chart", cause: error.message };
  // Includes and blocks may each stay within their limit, and together still fill the stack.
  if (error instanceof RangeError)
    return { code: "limit", cause: "the nesting of its templates is past the limit of the call stack" };
  return { code: "bug", cause: `reading it failed, which is a bug in tfkubelint: ${causeOf(error)}` };
}

/** As `templates/service.yaml`. */
export function templateName({ path }: SourceFile): string {
  const whole = path.replaceAll("\\", "/");
  return whole.slice(whole.lastIndexOf("/templates/") + 1);
}
