import path from "node:path";
import { positionOf } from "../../src/files/source.js";
import type { Loader } from "../../src/terraform/load/loader.js";
import { objectsIn, type Source, type Unread } from "../../src/kubernetes/model/cluster.js";
import { KubeObject } from "../../src/kubernetes/model/object.js";
import { plainOwner, type Owner } from "../../src/kubernetes/model/owner.js";
import { type Origin, plainOrigin } from "../../src/kubernetes/origins/origin.js";
import { filedDocuments, filesAt } from "../../src/kubernetes/sources/filed.js";
import { withSecretsMarked } from "../../src/kubernetes/sources/secret-fields.js";

/** As `kubectl apply` sends it. */
function applied(owner: Owner): Origin {
  return plainOrigin(owner, {
    isManifest: true,
    whenItExists: "overwrites",
    namespaceOf: (written) => written.or("default"),
  });
}

/** The objects in YAML and JSON files, and in folders of them. Each document is the owner of its object. */
export function yamlSource(loader: Loader, places: readonly string[], world = ""): Source {
  const { documents, problems } = filedDocuments(loader, places);
  const sent = documents
    .filter(({ isAbsent }) => !isAbsent)
    .map(({ value, range: header }) => {
      const { line } = positionOf(header.file, header.start);
      const names = { address: `${header.file.path}:${line}`, name: `${path.basename(header.file.path)}:${line}` };
      const owner = plainOwner({ ...names, header, world });
      return { origin: applied(owner), value: withSecretsMarked(value) };
    });
  const unread: Unread[] = [];
  return {
    all: objectsIn(sent, (origin, value) => new KubeObject(origin, value), unread),
    allReleases: [],
    unread,
    isWhole: problems.length === 0,
    files: places.flatMap((place) => filesAt(loader, place)).map((file) => ({ file: loader.source(file) })),
    objectsAt: () => [],
  };
}
