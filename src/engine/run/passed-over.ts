import path from "node:path";
import type { Discovery } from "../../terraform/load/discover.js";
import { startOf } from "../../terraform/load/loader.js";
import { locationOf } from "../findings/locations.js";
import type { Remark } from "../result.js";
import { unchecked, type UncheckedReason } from "../unchecked.js";

export function remarkOnFile(file: string, cwd: string, reason: UncheckedReason, message: string): Remark {
  return { ...unchecked(reason, message), location: locationOf(startOf(file), cwd) };
}

/** What the search for modules met, and no root will check. */
export function passedOverIn({ linksOutside, kustomizations, ignoredFiles }: Discovery, cwd: string): Remark[] {
  return [
    ...linksOutside.map((link) =>
      remarkOnFile(link, cwd, "link-outside", "this symlink is not checked: it leads out of the repository"),
    ),
    ...kustomizations.map((file) =>
      remarkOnFile(file, cwd, "kustomization", "the objects that this kustomization builds are not checked"),
    ),
    ...ignoredFiles.map((file) =>
      remarkOnFile(
        file,
        cwd,
        "ignored-folder",
        `the folder ${path.basename(path.dirname(file))} is not checked: .gitignore names it, and git cannot tell whether it is tracked`,
      ),
    ),
  ];
}
