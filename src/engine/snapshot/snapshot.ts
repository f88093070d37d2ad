import { relativePath } from "../../files/paths.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import type { Owner } from "../../kubernetes/model/owner.js";
import type { Release } from "../../kubernetes/releases/release.js";
import { withCredentialsMarked } from "../../values/credentials.js";
import { MASK } from "../../values/describe.js";
import { assumedNames, deepMarks } from "../../values/marks.js";
import type { Value } from "../../values/value.js";
import { namesOf } from "../environments/environment.js";
import { locationOf } from "../findings/locations.js";
import type { Location, Remark } from "../result.js";
import { inferredIn, notCheckedIn, remarkOf } from "../roots/not-checked.js";
import type { Root } from "../roots/root.js";
import { isGiven, isInFolders } from "../run/given-paths.js";
import type { Project } from "../run/project.js";
import { maskOf, withoutCredentials } from "../secrets/mask.js";
import { type FieldSnapshot, fieldSnapshot, type Masking, maskingIn } from "./fields.js";

/** What sends an object to the cluster, or installs a release. */
export interface OwnerSnapshot {
  readonly address: string;
  readonly location: Location;
}

export interface ThingSnapshot {
  readonly owner: OwnerSnapshot;
  readonly fields: FieldSnapshot;
  /** Whether it exists depends on something that is not known. */
  readonly isConditional: boolean;
  /** The variables whose defaults stand in it. */
  readonly assumptions: readonly string[];
}

export interface ObjectSnapshot extends ThingSnapshot {
  /** For an object of a Helm release: the file of the chart that gives it. */
  readonly template?: string;
}

/** What a root makes, as plain data that outlives it: it can come from another thread or the cache. */
export interface Snapshot {
  readonly root: string;
  readonly varFile?: string;
  readonly workspace?: string;
  readonly objects: readonly ObjectSnapshot[];
  readonly releases: readonly ThingSnapshot[];
  readonly errors: readonly Remark[];
  readonly skipped: readonly Remark[];
  readonly inferred: readonly Remark[];
}

/** With only what is at the project's given paths. */
export function snapshotOf(project: Project, root: Root): Snapshot {
  const { cwd } = project;
  const { directory, environment } = root;
  const cluster = root.cluster.whole;
  const mask = maskOf(cluster);
  const [varFile] = namesOf(environment, cwd).varFiles;
  const names = { root: relativePath(cwd, directory), varFile, workspace: environment?.workspace };
  const masked: Masking = (text, source) => mask.inValue(withoutCredentials(text), source);
  const isWanted = ({ header }: Owner, own = header): boolean =>
    isInFolders(project, directory) || [header, own].some(({ file }) => isGiven(project, file.path));
  const thingOf = (owner: Owner, value: Value, fields: FieldSnapshot): ThingSnapshot => ({
    owner: mask.inResult({ address: owner.address, location: locationOf(owner.header, cwd) }),
    fields,
    isConditional: owner.when.length > 0 || value.when !== undefined,
    assumptions: mask.inResult(assumedNames(deepMarks(value)?.assumed)),
  });
  const objectOf = ({ kind, owner, origin, root }: KubeObject): ObjectSnapshot => ({
    ...thingOf(
      owner,
      root.value,
      fieldSnapshot(
        kind === "CustomResourceDefinition" ? root.value : withCredentialsMarked(root.value),
        maskingIn(root, masked),
      ),
    ),
    template: origin.template?.document.template,
  });
  // Whatever stands before the host is a login, also a short one.
  const withoutLogin: Masking = (text, source) => masked(text, source).replace(/(?<=:\/\/)[^/"]*@/, `${MASK}@`);
  const releaseOf = ({ owner, root: { value }, summary }: Release): ThingSnapshot => {
    const entries = Object.entries(summary).map(
      ([key, member]) => [key, fieldSnapshot(withCredentialsMarked(member), withoutLogin)] as const,
    );
    return thingOf(owner, value, { kind: "map", entries, isOpen: false });
  };

  const objects = [...cluster.objects()]
    .filter(({ owner, root: { range } }) => isWanted(owner, owner.deployer && range))
    .map(objectOf);
  const releases = cluster.releases.filter(({ owner }) => isWanted(owner)).map(releaseOf);
  const { limits, skips } = notCheckedIn(root);
  const [errors = [], skipped = []] = [limits, skips].map((notices) =>
    notices.filter(({ lacks }) => !lacks).map((notice) => mask.inResult(remarkOf(notice, cwd))),
  );
  return {
    ...names,
    objects,
    releases,
    errors,
    skipped,
    inferred: inferredIn(root, cwd),
  };
}
