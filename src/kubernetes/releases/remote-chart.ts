import { posix } from "node:path";

/** A chart in a repository or a registry, or an archive at a URL. */
export interface RemoteChart {
  readonly kind: "repository" | "registry" | "archive";
  /** A URL without a password, a query or a slash at its end. For an archive, that of its folder. */
  readonly repository: string;
  /** For an archive, the last step of its URL. */
  readonly name: string;
  /** A version, a constraint, or "" for the newest. */
  readonly version: string;
  /** As `sha256:…`, where it names a chart in a registry. */
  readonly digest?: string;
  /** The URL's query with its `?`, or "". It may hold a token, so only a download gets it. */
  readonly query: string;
}

const URL_START = /^[a-z][a-z0-9+]*:\/\//;

export function isUrl(text: string): boolean {
  return URL_START.test(text);
}

export function isArchiveName(name: string): boolean {
  return /\.(tgz|tar\.gz)$/.test(name);
}

/** Whether every install gets the same chart. */
export function isPinned({ kind, digest, version }: RemoteChart): boolean {
  return kind === "archive" || digest !== undefined || /^=? *v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/.test(version);
}

/** Not `new URL`, which would change the spelling that the cache's folders are named by. */
function splitUrl(url: string): { address: string; query: string } {
  const [, address = "", query = ""] = /^([^?#]*)(\?[^#]*)?/.exec(url.replace(/(?<=^[^/]*\/\/)[^/]*@/, "")) ?? [];
  return { address: address.replace(/\/+$/, ""), query };
}

function inRegistry(address: string, version: string): RemoteChart {
  const [reference = "", digest] = posix.basename(address).split("@");
  const [name = "", tag] = reference.split(":");
  return { kind: "registry", repository: posix.dirname(address), name, version: tag ?? version, digest, query: "" };
}

/** Nothing if neither `repository` nor `chart` is the URL of a server. */
export function remoteChart(repository: string, chart: string, version: string): RemoteChart | undefined {
  const url = isUrl(chart) ? chart : repository;
  if (!isUrl(url) || url.startsWith("file:")) return undefined;
  const { address, query } = splitUrl(url);
  if (url.startsWith("oci://"))
    return inRegistry(url === chart ? address : address + posix.join("/", chart), version.trim());
  if (url !== chart) return { kind: "repository", repository: address, name: chart, version: version.trim(), query };
  const slash = address.lastIndexOf("/");
  return { kind: "archive", repository: address.slice(0, slash), name: address.slice(slash + 1), version: "", query };
}

/** For a message. */
export function describeRemote({ repository, name, version, digest }: RemoteChart): string {
  return `${repository}/${name}${digest ? `@${digest}` : ""} ${version}`.trim();
}
