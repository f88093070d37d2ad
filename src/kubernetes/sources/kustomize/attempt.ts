import path from "node:path";
import { KUSTOMIZATION_NAMES } from "../../../files/kustomization-names.js";
import { contains, type Range, startKey } from "../../../files/source.js";
import type { IdlePatch } from "../../../kustomize/accumulation.js";
import type { Build } from "../../../kustomize/build.js";
import { BuildFailure, BuildGap } from "../../../kustomize/errors.js";
import { textAt } from "../../../kustomize/nodes.js";
import { documentsInFile } from "../../../kustomize/yaml.js";
import { LimitError } from "../../../support/limits.js";
import { nearest, slipOf } from "../../../support/nearest.js";
import type { Configuration } from "../../../terraform/instances/configuration.js";
import { isInSubmodule, mayBeCommitted, nearestPath } from "../../../terraform/missing-files.js";
import type { Field } from "../../model/field.js";
import type { Handover, HandoverGap } from "../../model/handover.js";
import type { Owner } from "../../model/owner.js";
import { builderOf } from "./builder.js";

function isInComponent({ file }: Range): boolean {
  if (!KUSTOMIZATION_NAMES.includes(path.basename(file.path))) return false;
  return textAt(documentsInFile(file, "kubernetes")[0], "kind") === "Component";
}

/** One owner's try at getting its objects. It notes what stops it, as a fault or as something that is not checked. */
export class Attempt {
  /** The fields that say which files are meant. A fault rests on their defaults. */
  evidence: readonly Field[] = [];
  /** Whether a place is in what a fault may be blamed on. */
  mayBlame: (at: Range) => boolean = () => true;
  /** Whether a file that is missing may be there when a person builds. */
  mayAppear: (file: string) => boolean = () => false;

  constructor(
    readonly configuration: Configuration,
    readonly handover: Handover,
    readonly owner: Owner,
  ) {}

  /** Nothing if the work was stopped. */
  run<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      const { owner } = this;
      if (error instanceof BuildFailure) this.fail(error);
      else if (error instanceof BuildGap) this.skip(error.reason, error.message, error.at);
      else if (!(error instanceof LimitError)) throw error;
      else {
        this.noteUnseen("it is past a limit");
        this.handover.limits.push({
          at: owner.header,
          message: `what ${owner.name} deploys is not checked: ${error.message}`,
        });
      }
      return undefined;
    }
  }

  skip(reason: HandoverGap["reason"], cause: string, at?: Range, isPart = false): void {
    const { owner } = this;
    const whole = `${isPart ? "a part of what" : "what"} ${owner.name} deploys is not checked: ${cause}`;
    this.handover.gaps.push({ reason, at: at ?? owner.header, cause: whole, owner });
    this.noteUnseen(cause);
  }

  /** Notes what a build has met on its way. */
  noted(build: Build): Build {
    const { handover } = this;
    for (const { reason, message, at } of build.gaps) this.skip(reason, message, at, true);
    for (const secret of build.secrets) handover.secrets.add(secret);
    for (const [hash, input] of build.hashes) handover.hashes.set(hash, input);
    for (const target of build.usedTargets) handover.usedTargets.add(startKey(target));
    for (const patch of build.idlePatches) this.noteIdle(patch);
    return build;
  }

  fail({ message, at = this.owner.header, help, details: { missing, related } }: BuildFailure): void {
    const { loader, repository } = this.configuration;
    const { owner, evidence } = this;
    if (!this.mayBlame(at)) return this.skip("other-revision", `${message} today, and it reads another revision`, at);
    if (missing !== undefined && isInSubmodule(loader.files, repository, missing))
      return this.skip("unknown-build", `${message}, and may be in a submodule that is not checked out`, at);
    if (missing !== undefined && (this.mayAppear(missing) || mayBeCommitted(this.configuration, missing)))
      return this.skip("unknown-build", `${message} yet, and some step may write it`, at);
    const meant = missing && (nearestPath(loader.files, missing) ?? nearestPath(loader.files, missing, "directory"));
    const isOwn = evidence.some(({ range }) => contains(range, at));
    this.noteUnseen("its files do not build");
    this.handover.faults.push({
      kind: missing === undefined ? "failure" : "missing path",
      at: evidence.find(({ range }) => range === at) ?? { range: at },
      message,
      help: meant ? `did you mean ${builderOf(this.configuration).files.nameOf(meant)}?` : help,
      because: evidence,
      related: [
        ...(related?.at ? [{ at: { range: related.at }, label: related.label }] : []),
        ...(isOwn ? [] : [{ at: { range: owner.header }, label: `so ${owner.name} deploys nothing` }]),
      ],
    });
  }

  private noteUnseen(cause: string): void {
    const { deployer } = this.owner;
    if (deployer) this.handover.unseen.set(deployer.id, cause);
  }

  private noteIdle({ target, names, kinds }: IdlePatch): void {
    const { at } = target;
    if (!at || !this.mayBlame(at)) return;
    const [name, kind] = [textAt(target, "name"), textAt(target, "kind")];
    const meantKind = kind && !kinds.includes(kind) ? slipOf(kind, kinds) : undefined;
    const meant = meantKind ?? (name && !names.includes(name) ? nearest(name, names) : undefined);
    const isThere = name !== undefined && names.includes(name);
    this.handover.faults.push({
      kind: "idle patch",
      at: { range: at },
      message: `no ${kind || "object"} fits the target of this patch${name ? `, "${name}"` : ""}, so the patch has no effect`,
      help: meant
        ? `did you mean "${meant}"?`
        : isThere
          ? "one has that name: check the target's namespace, group, version and selectors"
          : "correct the target, or remove the patch",
      // A patch for all objects of a kind, or one in a component, is often there just in case.
      isMinor: !meantKind && (!name || isInComponent(at)),
      because: this.evidence,
      related: [{ at: { range: this.owner.header }, label: `built for ${this.owner.name}` }],
    });
  }
}
