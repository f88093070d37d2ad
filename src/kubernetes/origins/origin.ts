import type { ChartDocument } from "../../helm/render/render.js";
import type { Field, FieldOwner } from "../model/field.js";
import type { Owner } from "../model/owner.js";
import type { ReleaseChart } from "../releases/release-chart.js";
import type { TypedSchema } from "../typed/schema.js";

/** How an object reaches the cluster. Rules ask it what a provider does, and never which provider it is. */
export interface Origin extends FieldOwner {
  /** One owner can send many objects. */
  readonly owner: Owner;
  /** For a typed resource: its arguments. */
  readonly schema?: TypedSchema;
  /** For an object of a Helm release: what rendered it. */
  readonly template?: { readonly chart: ReleaseChart; readonly document: ChartDocument };
  /** The provider builds the object from its own arguments: it fills in their defaults, and leaves out what is empty or does not apply. */
  readonly rebuildsObject: boolean;
  /** The user wrote it with the API's own field names, as a resource of its own. */
  readonly isManifest: boolean;
  /** A definition in a downloaded chart, whose schema none of the user's values shapes or turns on. */
  readonly hasStockSchema?: boolean;
  /** Of a downloaded chart, and none of the user's values shows in it or turns it on. A fault in it alone is never shown. */
  readonly isStock: boolean;
  /** The provider looks its kind up in the cluster while it plans. */
  readonly needsClusterToPlan: boolean;
  /** The provider refuses what only the server may write, and fails when the server stores another value than it sent. */
  readonly demandsExactCopy: boolean;
  /** A number or boolean becomes a string where the schema wants one, and the other way round. */
  readonly convertsScalars: boolean;
  /** The server merges it, and so refuses a list that has one key twice. */
  readonly isAppliedServerSide: boolean;
  /** What the apply does when another owner has made the object. "shares": it sets only its own fields, on purpose. */
  readonly whenItExists: "fails" | "overwrites" | "shares";
  /** The attribute of the resource that gives the object's name. Nothing if the resource does not stand for it alone. */
  readonly nameAttribute: string | undefined;
  /** Whether it adds keys to a Secret that are in no plan, and so not among the object's fields. */
  sendsWriteOnlyData(): boolean;
  /** What the resource's `id` is, in words, where that is not the object's name. */
  describeId(isNamespaced: boolean | undefined): string | undefined;
  /** Where an object of a namespaced kind goes, given its `metadata.namespace`. */
  namespaceOf(written: Field): Field;
  /** Whether a field that the schema lacks is lost without an error. Otherwise the object is refused. */
  dropsUnknownField(field: Field): boolean;
  /** How to make Terraform leave a field to others, in words that follow "or". */
  howToIgnore(path: readonly string[]): string | undefined;
}

/** An origin that sends an object as it is written, and has the server refuse all that is wrong with it, but for `changes`. */
export function plainOrigin(owner: Owner, changes: Partial<Origin>): Origin {
  const { header, when, instance } = owner;
  // All origins have one shape, and a spread would give each its own, which slows every rule that reads them.
  const plain: Origin = {
    owner,
    schema: undefined,
    template: undefined,
    hasStockSchema: false,
    isStock: false,
    header,
    when,
    instance,
    rebuildsObject: false,
    isManifest: false,
    needsClusterToPlan: false,
    demandsExactCopy: false,
    convertsScalars: false,
    isAppliedServerSide: false,
    whenItExists: "fails",
    nameAttribute: undefined,
    sendsWriteOnlyData: () => false,
    describeId: () => undefined,
    namespaceOf: (written) => written,
    dropsUnknownField: () => false,
    howToIgnore: () => undefined,
  };
  return Object.assign(plain, changes);
}

/** The chart and the document that a field of an object comes from, if a release rendered it. */
export function renderedBy({ owner }: Field): Origin["template"] {
  return (owner as Partial<Origin>).template;
}
