import type { Field } from "../../kubernetes/model/field.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import { Checkout } from "../checkout.js";
import type { Deployment } from "../deployment.js";

const GENERATOR = "ArtifactGenerator.source.extensions.fluxcd.io";

/** The source that a reference names, from the namespace of `user`. Of several, the one that was applied last. */
export function sourceNamed(
  { context, scope }: Deployment,
  reference: Field,
  user: KubeObject,
): KubeObject | undefined {
  const namespace = reference.get("namespace");
  const kind = `${reference.get("kind").text}.source.toolkit.fluxcd.io`;
  return context.registry
    .named(scope, kind, reference.get("name"), namespace.isEmpty ? user.namespace : namespace)
    .at(-1);
}

/** The generator's source that an ExternalArtifact is a part of. It is "rearranged" unless each file keeps its path. */
function copiedFrom(
  { context, scope }: Deployment,
  name: Field,
): { reference: Field; user: KubeObject } | "rearranged" | undefined {
  for (const user of context.registry.all(scope, GENERATOR)) {
    const artifact = user
      .get("spec", "artifacts")
      .items()
      .find((one) => one.get("name").compare(name) === "same");
    if (!artifact) continue;
    const aliases = artifact
      .get("copy")
      .items()
      .map((copy) => {
        const [, alias, folder = ""] = /^@([^/]+)\/(.*?)\*\*$/.exec(copy.get("from").text ?? "") ?? [];
        return copy.get("to").text === `@artifact/${folder}` ? alias : undefined;
      });
    const reference = user
      .get("spec", "sources")
      .items()
      .find((one) => aliases.every((alias) => alias === one.get("alias").text));
    return reference ? { reference, user } : "rearranged";
  }
  return undefined;
}

export interface FluxSource {
  /** Nothing for a source that is no git repository. */
  readonly checkout: Checkout | undefined;
  /** Patterns as in .gitignore. */
  readonly ignored: string;
  readonly isFound: boolean;
}

/** Where the files of a `sourceRef` come from. */
export function filesOf(deployment: Deployment, written: Field, writer = deployment.object): FluxSource {
  const copied =
    written.get("kind").text === "ExternalArtifact" ? copiedFrom(deployment, written.get("name")) : undefined;
  const { reference, user } = typeof copied === "object" ? copied : { reference: written, user: writer };
  const kind = reference.get("kind").text;
  const spec = sourceNamed(deployment, reference, user)?.get("spec");
  const unknown = written.with({ kind: "unknown" });
  const [url, ref] = [spec?.get("url") ?? unknown, spec?.get("ref") ?? unknown];
  if (copied === "rearranged" || kind === "OCIRepository" || kind === "Bucket") {
    // Only the config can say that an artifact is made from this repository, and not what it leaves out or adds.
    const isOfHere = copied !== "rearranged" && deployment.context.repository.isAt(url) === true;
    const checkout = isOfHere ? new Checkout(deployment, { url, revision: unknown, hasMoreFiles: true }) : undefined;
    return { checkout, ignored: "", isFound: copied === "rearranged" || spec !== undefined };
  }
  const revision =
    ["commit", "name", "semver", "tag", "branch"].map((name) => ref.get(name)).find(({ isEmpty }) => !isEmpty) ??
    ref.get("branch");
  const checkout = new Checkout(deployment, { url, revision, hasMoreFiles: spec && !spec.get("include").isEmpty });
  return { checkout, ignored: spec?.get("ignore").text ?? "", isFound: spec !== undefined };
}
