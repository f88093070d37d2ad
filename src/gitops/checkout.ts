import type { Range } from "../files/source.js";
import type { Field } from "../kubernetes/model/field.js";
import { BuildFailure } from "../kustomize/errors.js";
import type { Deployment } from "./deployment.js";
import { apart, type Scope } from "./scope.js";

/** Where a deployment takes its files from. */
export interface GitSource {
  readonly url: Field;
  /** Absent for the default branch. */
  readonly revision: Field;
  /** Its files may be more than those of the repository. */
  readonly hasMoreFiles?: boolean;
}

/** A source that is, or may be, the repository that is linted. */
export class Checkout {
  /** That of what is read from it. */
  readonly scope: Scope;
  /** It is another revision than the one that names it, so today's files say little about the two together. */
  readonly isOtherRevision: boolean;
  private readonly isThisRepository: boolean | undefined;

  constructor(
    private readonly deployment: Deployment,
    private readonly source: GitSource,
  ) {
    const { scope, context } = deployment;
    const written = source.revision.or("").text;
    const revision = written === undefined ? scope.revision : context.repository.revisionOf(written);
    this.isOtherRevision = revision !== scope.revision;
    this.scope = this.isOtherRevision ? { ...apart(scope, revision), revision } : scope;
    this.isThisRepository = context.repository.isAt(source.url);
  }

  get isElsewhere(): boolean {
    return this.isThisRepository === false;
  }

  /** A start by hand may read another branch throughout. */
  private get isToday(): boolean {
    return !this.isOtherRevision && this.scope.revision === "";
  }

  /** What is missing here is missing there. */
  get isCertain(): boolean {
    const { revision, hasMoreFiles } = this.source;
    return this.isThisRepository === true && this.isToday && revision.or("").text !== undefined && !hasMoreFiles;
  }

  /** The file or folder at a path from the top of the source. If there is none, it notes why and gives nothing. */
  locate(written: Field, name = written.or(".").text): string | undefined {
    const { attempt, context } = this.deployment;
    const { files } = context.builder;
    const { url, revision } = this.source;
    const skip = (reason: "other-repository" | "unknown-deployment" | "other-revision", cause: string): undefined =>
      void attempt.skip(reason, cause);
    if (this.isElsewhere) return skip("other-repository", "its source is another repository");
    if (name === undefined) return skip("unknown-deployment", `its ${written.name} is not known`);
    if (this.isOtherRevision) context.handover.pinned.add(this.deployment.deployer.id);
    const place = files.resolve(files.repository, name.replace(/^\/+/, ""), written.range);
    // Every repository has a top folder, so that one is no sign that this is the right one.
    if (files.kind(place) && (this.isThisRepository || place !== files.repository)) return place;
    if (!this.isToday) return skip("other-revision", `it reads ${revision}, and today there is no ${name}`);
    if (!this.isCertain)
      return skip("unknown-deployment", `${name} is not here, and it is not known which files its source has`);
    if (this.deployment.mayBeUnselected)
      return skip("unknown-deployment", `${name} is not here, and it is not known whether a selector chooses it`);
    attempt.evidence = [written, ...[url, revision].map(({ marks }) => written.with({ kind: "null", marks }))];
    attempt.fail(
      new BuildFailure(
        `${files.nameOf(place)} does not exist, so ${attempt.owner.name} deploys nothing`,
        written.range,
        "correct the path, or add it to git",
        { missing: place },
      ),
    );
    return undefined;
  }

  /** Whether a failure at a place is sure to happen, given where the deployment itself is written. */
  mayBlame(at: Range): boolean {
    return !this.isOtherRevision || at.file !== this.deployment.declaration.range.file;
  }
}
