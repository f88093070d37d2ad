import { sourceOf } from "../../../files/file-system.js";
import { SealedFileError } from "../../../files/sealed.js";
import type { SourceFile } from "../../../files/source.js";
import { Builder } from "../../../kustomize/build.js";
import { type FileReader, RepositoryFiles } from "../../../kustomize/files.js";
import { isEncryptedBySops } from "../../../kustomize/yaml.js";
import type { Configuration } from "../../../terraform/instances/configuration.js";
import type { Loader } from "../../../terraform/load/loader.js";

/** SOPS leaves the keys of a file open, and they are worth checking. */
function readerOf(loader: Loader): FileReader {
  const opened = new Map<string, SourceFile>();
  const bytes = (file: string): Uint8Array => {
    try {
      return loader.bytes(file);
    } catch (error) {
      const raw = error instanceof SealedFileError ? loader.files.read(file) : undefined;
      if (raw && isEncryptedBySops(Buffer.from(raw).toString())) return raw;
      throw error;
    }
  };
  const source = (file: string): SourceFile => {
    try {
      return opened.get(file) ?? loader.source(file);
    } catch (error) {
      if (!(error instanceof SealedFileError)) throw error;
      const text = sourceOf(file, bytes(file));
      opened.set(file, text);
      return text;
    }
  };
  return { files: loader.files, bytes, source };
}

const builders = new WeakMap<Configuration, Builder>();

/** One for all that a root hands over, so that a base is built once. */
export function builderOf(configuration: Configuration): Builder {
  const { loader, repository, filesRead } = configuration;
  const builder =
    builders.get(configuration) ??
    new Builder(new RepositoryFiles(readerOf(loader), repository, (file) => filesRead.add(file)));
  builders.set(configuration, builder);
  return builder;
}
