import path from "node:path";
import type { FileSystem } from "../../files/file-system.js";
import { nearest } from "../../support/nearest.js";
import type { CopiedFiles } from "../../terraform/instances/wrapper.js";
import type { Field } from "../model/field.js";
import type { RemoteChart } from "./remote-chart.js";

/** Where Helm finds the chart of a release. Paths are absolute, and `written` is the path as the release gives it. */
export type ChartSource =
  | {
      readonly kind: "local";
      readonly path: string;
      readonly written: string;
      readonly hides?: RemoteChart;
      /** Helm reads it from the copy that Terragrunt makes. */
      readonly copy?: CopiedFiles;
    }
  | { readonly kind: "remote"; readonly chart: RemoteChart }
  | { readonly kind: "missing"; readonly path: string; readonly written: string; readonly isLeftOut: boolean }
  | { readonly kind: "alias"; readonly alias: string; readonly name: string }
  | { readonly kind: "folder as repository"; readonly isFileUrl: boolean }
  | { readonly kind: "outside" | "generated" }
  | { readonly kind: "unknown" | "secret"; readonly argument: string; readonly field: Field };

/** The folder whose name is like the first step of a path that does not exist. */
export function nearestFolder(files: FileSystem, missing: string): string | undefined {
  const parent = path.dirname(missing);
  if (files.kind(parent) !== "directory") return nearestFolder(files, parent);
  const folders = files.list(parent).filter(({ kind }) => kind === "directory");
  return nearest(
    path.basename(missing),
    folders.map(({ name }) => name),
  );
}
