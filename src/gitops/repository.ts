import path from "node:path";
import semver from "semver";
import type { FileSystem } from "../files/file-system.js";
import type { Field } from "../kubernetes/model/field.js";
import { knownEnds } from "../values/equality.js";

/** The part that all spellings of an address share: over HTTPS or SSH, with or without a login, a port and `.git`. */
export function plainAddressOf(address: string): string {
  const url = address.trim().replace(/^git::|^git\+/, "");
  const spelt = url.includes("://") ? url : `ssh://${url.replace(/^([^/:]*):\/?/, "$1/")}`;
  if (!URL.canParse(spelt)) return url;
  const { hostname, pathname } = new URL(spelt);
  // Azure DevOps and Bitbucket Server have other paths for SSH than for HTTPS.
  const steps = pathname
    .split("/")
    .filter((step, index) => step !== "" && step !== "_git" && !(index === 1 && /^(v3|scm)$/.test(step)));
  return [hostname.replace(/^(ssh|altssh|www)\./i, ""), ...steps]
    .join("/")
    .replace(/\.git$/, "")
    .toLowerCase();
}

const USUAL_REVISIONS = ["", "HEAD", "main", "master"];

/** The checkout that is linted. Git is not run: the cache must see each file that an answer rests on. */
export class Repository {
  private readonly addresses: readonly string[];
  private readonly branches: readonly string[];

  /** `given` are further addresses, from the config. */
  constructor(files: FileSystem, top: string, given: readonly string[]) {
    const read = (folder: string, name: string): string => {
      const file = path.join(folder, name);
      return files.kind(file) === "file" ? Buffer.from(files.read(file)).toString() : "";
    };
    // A worktree or a submodule has a file there, which names the folder.
    const own = path.resolve(top, /^gitdir: (.*\S)/.exec(read(top, ".git"))?.[1] ?? ".git");
    const common = path.resolve(own, read(own, "commondir").trim());
    const sections = read(common, "config").split(/^\s*(?=\[)/m);
    const remotes = sections
      .filter((section) => section.startsWith("[remote "))
      .flatMap((section) => [...section.matchAll(/^\s*(?:push)?url\s*=\s*"?([^"\s]+)/gim)]);
    this.addresses = [...remotes.map(([, url = ""]) => url), ...given].map(plainAddressOf);
    const heads = [read(own, "HEAD"), read(common, "refs/remotes/origin/HEAD")];
    this.branches = [
      ...USUAL_REVISIONS,
      ...heads.flatMap((head) => /^ref: refs\/(?:heads|remotes\/origin)\/(\S+)/.exec(head)?.[1] ?? []),
    ];
  }

  /** Whether an address is that of this repository. Nothing if that cannot be told. */
  isAt(url: Field): boolean | undefined {
    if (this.addresses.length === 0) return undefined;
    if (url.text !== undefined) return this.addresses.includes(plainAddressOf(url.text));
    const name = /\/([^/]+?)(\.git)?\/?$/.exec(knownEnds(url.value).suffix)?.[1]?.toLowerCase();
    return name && !this.addresses.some((address) => address.endsWith(`/${name}`)) ? false : undefined;
  }

  /** A branch or tag without `refs/heads/`. It is "" for what is checked out, or what a change here is merged into. */
  revisionOf(written: string): string {
    const name = written.replace(/^refs\/heads\//, "");
    return this.branches.includes(name) ? "" : name;
  }
}

/** A tag or a commit, as far as its name tells. */
export function isFixedRevision(revision: string): boolean {
  return /^([\da-f]{7,40}|refs\/tags\/.*)$/.test(revision) || (revision !== "" && semver.validRange(revision) !== null);
}
