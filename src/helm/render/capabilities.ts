import { namedCondition } from "../../values/conditions.js";
import { testOf } from "../../values/symbols.js";
import { type Data, type Dict, dict, type Method, Opaque, Unknown } from "../data/data.js";
import { withName } from "../functions/define.js";

export interface Target {
  /** As `1.34`. */
  readonly kubernetes: string;
  /** As `v1.34.3`. Without it, the first release of the minor version stands in. */
  readonly gitVersion?: string;
  /** Whether the cluster serves `group/version` or `group/version/Kind`; nothing if that is not known. */
  serves(api: string): boolean | undefined;
}

/** `.Capabilities`. It calls `onRead` whenever a template asks about the cluster. */
export function capabilitiesObject(target: Target, onRead: () => void): Dict {
  const version = target.gitVersion ?? `v${target.kubernetes}.0`;
  const [major = "", minor = ""] = target.kubernetes.split(".");
  const has = withName((api) => target.serves(api) ?? new Unknown(testOf(namedCondition(`serves(${api})`, "cluster"))));
  const opaque = { isStruct: true, encoded: () => new Unknown() };
  const ofCluster: Record<string, Data> = {
    KubeVersion: dict(
      { Version: version, GitVersion: version, String: version, Major: major, Minor: minor },
      { ...opaque, name: "chartutil.KubeVersion" },
    ),
    APIVersions: new Opaque(new Map([["Has", has]])),
  };
  const methods = new Map(
    Object.entries(ofCluster).map(([name, data]): [string, Method] => [
      name,
      () => {
        onRead();
        return data;
      },
    ]),
  );
  // The provider's own copy of Helm decides, and its releases differ.
  const members = { ...ofCluster, HelmVersion: dict({}, { ...opaque, name: "version.BuildInfo" }) };
  return dict(members, { ...opaque, name: "*chartutil.Capabilities", methods });
}
