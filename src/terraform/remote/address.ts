import { isCredentialKey } from "../../values/credential-names.js";

/** A package that Terraform downloads whole, and the folder in it that holds the module. */
export interface RemoteModule {
  readonly kind: "registry" | "git" | "other";
  /** As `host/path`, with no scheme, login or query. */
  readonly address: string;
  /** For a registry, a version constraint, and for git, the `ref`. "" stands for the newest. */
  readonly version: string;
  /** For other kinds: the parameters that may choose the content, without those that name a credential. */
  readonly query: string;
  /** The part after `//`. */
  readonly folder: string;
  /** The source without that part. It may hold a login or a token, so only a download gets it. */
  readonly request: string;
}

export const DEFAULT_REGISTRY = "registry.terraform.io";
const REGISTRY = /^(?:([\w-]+(?:\.[\w-]+)+(?::\d+)?)\/)?([\w-]+\/[\w-]+\/[a-z\d]+)$/i;
const GIT_HOSTS = /^(github\.com|bitbucket\.org)\/[^/]+\/[^/]+/;
/** The second form is a password that holds a slash, which is no valid URL and must still not be shown. */
const LOGIN = /^(?:[^/]*|[^/@]*:(?!\d+\/)[^@]*)@/;
const SIGNED_URL = /^(x-amz-|x-goog-|aws_|expires$|googleaccessid$|key$|auth$|s[epstv]$)/i;

/** As Terraform takes a source apart: `getter::scheme://login@place//folder?query`. */
function partsOf(source: string): Record<"getter" | "scheme" | "login" | "place" | "folder" | "query", string> {
  const [start = "", getter = "", scheme = ""] = /^(\w+::)?(\w+:\/\/)?/.exec(source) ?? [];
  const login = (scheme ? LOGIN : /^[^/]*@/).exec(source.slice(start.length))?.[0] ?? "";
  const [whole = "", query = ""] = source.slice(start.length + login.length).split(/(\?.*)/s);
  const [place = "", folder = ""] = whole.split(/\/\/(.*)/s);
  return { getter, scheme, login, place, folder, query };
}

function inRegistry(place: string, version: string, folder: string): RemoteModule | undefined {
  const [, host = DEFAULT_REGISTRY, name] = REGISTRY.exec(place) ?? [];
  const address = `${host}/${name}`.toLowerCase();
  return name ? { kind: "registry", address, version: version.trim(), query: "", folder, request: place } : undefined;
}

/** Nothing for a source that names no server. So a path on this machine is never copied. */
export function remoteModule(source: string, version = ""): RemoteModule | undefined {
  if (/\p{Cc}/u.test(source + version)) return undefined;
  const { getter, scheme, login, place, folder, query } = partsOf(source);
  const parameters = new URLSearchParams(query);
  // Terragrunt's way to name a module in a registry.
  if (scheme === "tfr://") return inRegistry(place.replace(/^\//, ""), parameters.get("version") ?? "", folder);
  const shorthand = scheme || login ? undefined : GIT_HOSTS.exec(place)?.[0];
  const isBare = !getter && !scheme && !login && !query && !shorthand;
  if (isBare && REGISTRY.test(place)) return inRegistry(place, version, folder);
  const namesServer = scheme || login ? /^[\w[]/.test(place) : /^[\w-]+(\.[\w-]+)+[:/]/.test(place);
  if (!namesServer || /^file:/i.test(getter) || /^file:/i.test(scheme)) return undefined;

  const repository = shorthand ?? place;
  const common = {
    // `git@host:path` has a colon where a URL has a slash.
    address: (scheme ? repository : repository.replace(":", "/")).replace(/\/+$/, ""),
    folder: [place.slice(repository.length + 1), folder].filter(Boolean).join("/"),
    request: getter + scheme + login + repository + query,
  };
  if (getter ? getter === "git::" : shorthand || (login && !scheme)) {
    const address = common.address.replace(/\.git$/, "");
    return { ...common, kind: "git", address, version: parameters.get("ref") ?? "", query: "" };
  }
  const plain = [...parameters].filter(([name]) => !isCredentialKey(name) && !SIGNED_URL.test(name));
  return { ...common, kind: "other", version: "", query: new URLSearchParams(plain.sort()).toString() };
}

/** The version that a constraint names, if it admits no other. */
export function exactVersion(constraint: string): string | undefined {
  const [, major, minor = "0", patch = "0", prerelease = ""] =
    /^=?\s*v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(-[\w.-]+)?(?:\+[\w.-]+)?$/.exec(constraint) ?? [];
  return major && `${major}.${minor}.${patch}${prerelease}`;
}

/** Whether every `terraform init` gets the same code. A git ref counts if it looks like a release or a commit. */
export function isPinned({ kind, version }: RemoteModule): boolean {
  if (kind === "registry") return exactVersion(version) !== undefined;
  return kind === "other" || /\d+\.\d+|^[\da-f]{7,}$/.test(version);
}

export function moduleName({ address }: RemoteModule): string {
  return address.startsWith(`${DEFAULT_REGISTRY}/`) ? address.slice(DEFAULT_REGISTRY.length + 1) : address;
}

/** For a message. */
export function describeModule(module: RemoteModule): string {
  return `${moduleName(module)} ${module.version}`.trim();
}

/** A program's message about a download, without the logins and queries of the URLs that it quotes. */
export function withoutLogins(message: string, { request }: RemoteModule): string {
  const { login, query } = partsOf(request);
  const own = [login, query].reduce((text, part) => (part ? text.replaceAll(part, "") : text), message);
  const password = login.slice(login.indexOf(":") + 1, -1);
  const bare = own.replace(/(?<=:\/\/)[^\s"']*@/g, "").replace(/\?[^\s"']+/g, "");
  return password && password !== "git" ? bare.replaceAll(password, "…") : bare;
}
