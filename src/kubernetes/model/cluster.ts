import type { SourceFile } from "../../files/source.js";
import type { ParsedFile } from "../../hcl/ast.js";
import { groupBy } from "../../support/group-by.js";
import type { Loader } from "../../terraform/load/loader.js";
import { followFrom } from "../../values/conditions.js";
import { symbolOf } from "../../values/symbols.js";
import { describe } from "../../values/describe.js";
import type { Value } from "../../values/value.js";
import type { Origin } from "../origins/origin.js";
import type { ReleaseChart } from "../releases/release-chart.js";
import type { Release } from "../releases/release.js";
import { filedDocuments, type FiledDocuments, type FiledSources } from "../sources/filed.js";
import { Field } from "./field.js";
import type { KubeObject } from "./object.js";
import { NameIndex } from "./name-index.js";
import type { Owner } from "./owner.js";

/** What should be an object, but whose kind could not be told. */
export interface Unread {
  readonly owner: Owner;
  readonly reason: string;
}

/** A file of the user's that objects are made from. */
export interface RootFile {
  readonly file: SourceFile;
  /** For Terraform and Terragrunt code. */
  readonly parsed?: ParsedFile;
}

/** Where objects come from, such as a Terraform root or a folder of YAML. */
export interface Source<T extends KubeObject = KubeObject, R extends Release = Release> {
  /** Those that are only looked up included. */
  readonly all: readonly T[];
  /** Those that only render their chart included. */
  readonly allReleases: readonly R[];
  readonly unread: readonly Unread[];
  /** Every file could be read and parsed, so what is not declared here is not declared at all. */
  readonly isWhole: boolean;
  /** An Application or Kustomization could not be followed, and may deploy anything. */
  readonly hasUnseenParts?: boolean;
  /** It grows as more is evaluated. */
  readonly files: readonly RootFile[];
  /** The objects of the owner that a value's `read` names. */
  objectsAt(address: string): readonly T[];
}

/** Something that looks for objects in its own world, and by default in its own namespace. */
export type Referrer = Pick<KubeObject, "world" | "namespace">;

/** An attribute of an object, as a reference read it. */
export interface ObjectRead<T> {
  readonly object: T;
  /** `metadata.name`, `id`, `spec.selector`: as written, without indexes and without a manifest's `object.`. */
  readonly attribute: string;
}

/** A key that only equal scalars share; nothing if one of them is merely unknown. */
export function identityOf(...fields: readonly Field[]): string | undefined {
  const symbols = fields.map((field) =>
    field.text === undefined ? symbolOf(field.value) : JSON.stringify(field.text),
  );
  return symbols.includes(undefined) ? undefined : symbols.join(" ");
}

/** The one value that a text is made of, as in `join("", service[*].name)`. */
function solePiece(value: Value): Value | undefined {
  const pieces = value.kind === "string" ? value.spans?.filter(({ length }) => length > 0) : undefined;
  const piece = pieces?.length === 1 ? pieces[0]?.value : undefined;
  return piece?.kind === "string" && value.kind === "string" && piece.value === value.value ? piece : undefined;
}

function whyUnread({ value }: Field): string {
  if (value.kind !== "unknown") return "it has no kind";
  return (
    value.reason ??
    (value.symbol && !value.marks?.sensitive ? `it comes from ${describe(value)}` : "its content is not known")
  );
}

/** A value that is one of several gives an object for each, under its condition. What has no kind is added to `unread`. */
export function objectsIn<T extends KubeObject>(
  sent: readonly { readonly origin: Origin; readonly value: Value }[],
  make: (origin: Origin, value: Value) => T,
  unread: Unread[],
): T[] {
  return sent.flatMap(({ origin, value }) =>
    new Field(value, origin).sides().flatMap((side) => {
      const object = make(origin, side.value);
      if (object.kind) return object;
      unread.push({ owner: origin.owner, reason: whyUnread(side.value.kind === "object" ? side.get("kind") : side) });
      return [];
    }),
  );
}

/**
 * The objects and Helm releases of one root, from all its sources. Charts that are not at hand, remote modules and
 * other states make objects too, so it proves nothing that an object is not here.
 */
export class Cluster<T extends KubeObject = KubeObject, R extends Release = Release> implements Source<T, R> {
  readonly all: readonly T[];
  readonly allReleases: readonly R[];
  /** Those that install their chart. */
  readonly releases: readonly R[];
  /** The charts of all releases, whether or not they are at hand. */
  readonly charts: readonly ReleaseChart[];
  readonly unread: readonly Unread[];
  readonly isWhole: boolean;
  readonly hasUnseenParts: boolean;
  readonly memos = new Map<object, unknown>();
  /** The cluster that it is a part of, or itself. */
  whole: Cluster = this;
  private readonly sent: readonly T[];
  private readonly byKind: Map<string, T[]>;
  private readonly sentByKind: Map<string, T[]>;
  private readonly byIdentity: Map<string, T[]>;
  private readonly namesByKind = new Map<string, NameIndex>();

  constructor(
    readonly sources: readonly Source<T, R>[],
    readonly loader: Loader,
    private readonly filedSources: FiledSources = { crds: [], policies: [] },
  ) {
    for (const source of sources) if (source instanceof Cluster) source.whole = this;
    this.all = sources.flatMap(({ all }) => all);
    this.allReleases = sources.flatMap(({ allReleases }) => allReleases);
    this.releases = this.allReleases.filter(({ installs }) => installs);
    this.charts = this.allReleases.flatMap(({ chart }) => chart ?? []);
    this.unread = sources.flatMap(({ unread }) => unread);
    this.isWhole = sources.every(({ isWhole }) => isWhole);
    this.hasUnseenParts = sources.some(({ hasUnseenParts }) => hasUnseenParts);
    this.byKind = groupBy(this.all, ({ qualifiedKind }) => qualifiedKind);
    this.sent = this.all.filter(({ owner }) => owner.mode !== "reads");
    this.sentByKind = groupBy(this.sent, ({ qualifiedKind }) => qualifiedKind);
    this.byIdentity = groupBy(this.sent, (object) => {
      const identity = identityOf(object.name);
      return identity && `${object.world} ${object.qualifiedKind} ${identity} ${identityOf(object.namespace)}`;
    });
  }

  /**
   * The objects that are sent, without those that are only looked up: all, or those of some kinds.
   * A custom kind goes with its group: `HTTPRoute.gateway.networking.k8s.io`.
   */
  objects(...kinds: readonly string[]): readonly T[] {
    const [kind, other] = kinds;
    if (kind === undefined) return this.sent;
    return other === undefined ? (this.sentByKind.get(kind) ?? []) : kinds.flatMap((each) => this.objects(each));
  }

  objectsAt(address: string): readonly T[] {
    return this.sources.flatMap((source) => source.objectsAt(address));
  }

  get files(): readonly RootFile[] {
    return this.sources.flatMap(({ files }) => files);
  }

  /** The documents that the config names under one of its keys. */
  filed(key: keyof FiledSources): FiledDocuments {
    return filedDocuments(this.loader, this.filedSources[key]);
  }

  /** The objects that a value was read from on its way here, the nearest first. */
  reads(field: Field): ObjectRead<T>[] {
    const reads: ObjectRead<T>[] = [];
    for (let value: Value | undefined = field.value; value; value = value.from ?? solePiece(value)) {
      const [object, other] = value.read ? this.objectsAt(value.read.address) : [];
      if (!value.read || !object?.origin.nameAttribute || other) continue;
      const attribute = value.read.path
        .filter((step) => !/^\d+$/.test(step))
        .join(".")
        .replace(/^(object|manifest)\./, "");
      if (reads.at(-1)?.object !== object) reads.push({ object, attribute });
    }
    return reads;
  }

  /** The object of this kind whose name the field was taken from. */
  referenced(name: Field, kind: string): T | undefined {
    const read = this.reads(name).find(({ object }) => object.qualifiedKind === kind);
    return read && ["metadata.name", "name"].includes(read.attribute) ? read.object : undefined;
  }

  /** The managed objects of a kind that certainly have this name and namespace. */
  named(from: Referrer, kind: string, name: Field, namespace = from.namespace): T[] {
    const found = this.byIdentity.get(`${from.world} ${kind} ${identityOf(name)} ${identityOf(namespace)}`) ?? [];
    return found.filter((object) => object.isNamespaced === false || object.namespace.compare(namespace) === "same");
  }

  /** The one managed object that a name leads to, by a reference or by being its name. */
  resolve(from: Referrer, kind: string, name: Field, namespace = from.namespace): T | undefined {
    const [only, other] = this.named(from, kind, name, namespace);
    if (other) return undefined;
    const referenced = only ?? this.referenced(name, kind);
    const fits =
      referenced?.isCreated && referenced.world === from.world && referenced.namespace.compare(namespace) === "same";
    return fits ? referenced : undefined;
  }

  /** The fields that show that a name means this object. None if it is a reference, or if both names have one source. */
  evidenceOfMatch(name: Field, target: KubeObject): Field[] {
    if (this.referenced(name, target.qualifiedKind) === target) return [];
    const { marks, when } = target.name;
    return marks === name.marks && followFrom(when, name.when) ? [] : [name, target.name];
  }

  /** Whether anything here, a data source too, may be the object of this name and namespace. */
  mayHave(kind: string, name: Field, namespace: Field): boolean {
    if (!this.isWhole) return true;
    const index = this.namesByKind.get(kind) ?? new NameIndex(this.byKind.get(kind) ?? []);
    this.namesByKind.set(kind, index);
    return index.mayHave({ name, namespace });
  }
}
