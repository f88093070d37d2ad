import path from "node:path";
import { isInside, relativePath } from "../../files/paths.js";
import type { SourceFile } from "../../files/source.js";
import type { FileAccess } from "../evaluate/run.js";
import type { Loader } from "../load/loader.js";
import type { ModuleTree } from "../load/module-tree.js";
import type { MountedPackage } from "../load/resolver.js";
import type { CopiedFiles } from "./wrapper.js";

/** Relative paths start at `root`, and none may leave the repository or the packages. What is read is added to `filesRead`. */
export function fileAccess(
  loader: Loader,
  root: string,
  repository: string,
  filesRead: Set<SourceFile>,
  packages: readonly MountedPackage[] = [],
): FileAccess {
  const { files } = loader;
  const inPackage = (file: string): string => {
    for (const { folder, mount } of packages) {
      const top = mount && path.join(root, mount);
      if (top && isInside(top, file)) return path.join(folder, path.relative(top, file));
    }
    return file;
  };
  return {
    files,
    readSource(file) {
      const source = loader.source(file);
      filesRead.add(source);
      return source;
    },
    readBytes: (file) => loader.bytes(file),
    isDownloaded: (file) => loader.isDownloaded(file),
    resolvePath(file) {
      if (file.startsWith("~") || file.includes("\0")) return undefined;
      const full = inPackage(path.resolve(root, file));
      // What does not exist is judged by the nearest folder that does, so that no answer tells of files outside.
      let existing = full;
      while (files.kind(existing) === undefined && existing !== path.dirname(existing))
        existing = path.dirname(existing);
      const real = path.join(files.realPath(existing), path.relative(existing, full));
      return isInside(repository, real) || packages.some(({ folder }) => isInside(folder, real)) ? real : undefined;
    },
  };
}

/** The module's folder as Terraform sees it, after a wrapper has copied and generated its files there. */
export function withCopiedFiles(access: FileAccess, tree: ModuleTree, copy: CopiedFiles): FileAccess {
  const root = tree.root.module.directory;
  return {
    files: copy.files,
    readSource: (file) => access.readSource(file),
    readBytes: (file) => access.readBytes(file),
    isDownloaded: (file) => access.isDownloaded(file),
    resolvePath(file) {
      // A called module is where its links lead, so the copy may hold it at another path than `path.module` says.
      const isOfCalled = (written: string): boolean =>
        written.startsWith("..") &&
        tree.nodes.some(({ module }) => `${written}/`.startsWith(`${relativePath(root, module.directory)}/`));
      const located = file.startsWith("~") || file.includes("\0") || isOfCalled(file) ? file : copy.locate(file);
      return located === undefined ? undefined : access.resolvePath(located);
    },
  };
}
