import { gunzipSync } from "node:zlib";
import { Parser } from "tar/parse";
import { type Allowance, ChartError, type ChartFile, type ChartFiles, tooLarge } from "./files.js";
import type { Memo } from "./memo.js";

/** A larger file is unpacked sooner than it is read back from the cache at each run. */
const LARGEST_KEPT = 256 * 1024;

function unzipped(bytes: Uint8Array, mostBytes: number): Buffer {
  try {
    // A gzip file ends with its unpacked size. With room for that, the parts need not be joined.
    const stated = new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(bytes.length - 4, true);
    const chunkSize = Math.max(Math.min(stated, mostBytes) + 1, 1 << 14);
    return gunzipSync(bytes, { maxOutputLength: mostBytes + 1, chunkSize });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge();
    throw new ChartError("it is not a gzipped archive");
  }
}

interface Entry {
  readonly name: string;
  readonly type: string;
  /** Where its bytes are in the tar. */
  start: number;
  size: number;
}

function entriesOf(tar: Buffer): Entry[] {
  // The parser would unpack a second layer of compression itself, with no bound.
  if (tar.toString("latin1", 257, 262) !== "ustar") throw new ChartError("it is not a tar archive");
  const entries: Entry[] = [];
  let isDamaged = tar[0] === 0x1f;
  const parser = new Parser({
    strict: true,
    brotli: false,
    zstd: false,
    onReadEntry(read) {
      const entry = { name: read.path.replaceAll("\\", "/"), type: read.type, start: 0, size: 0 };
      entries.push(entry);
      // It gets the whole tar at once, and so hands out views of it.
      read.on("data", (chunk: Buffer) => {
        if (entry.size === 0) entry.start = chunk.byteOffset - tar.byteOffset;
        isDamaged ||= chunk.buffer !== tar.buffer;
        entry.size += chunk.length;
      });
    },
  });
  parser.on("error", () => (isDamaged = true));
  if (!isDamaged) parser.end(tar);
  if (isDamaged) throw new ChartError("the archive is damaged");
  return entries;
}

interface Index {
  readonly tarBytes: number;
  readonly entries: readonly Entry[];
}

/**
 * The files of a packaged chart. None is unpacked to disk. The first run on an archive reads nearly all of them, and later
 * runs the same few. So the `memo` gets the index from the first run and those few from the second, and the third unpacks nothing.
 */
export function archiveFiles(bytes: () => Uint8Array, archive: string, allowance: Allowance, memo?: Memo): ChartFiles {
  const { bytesLeft } = allowance;
  let unpacked: Buffer | undefined;
  const tar = (): Buffer => (unpacked ??= unzipped(bytes(), bytesLeft));
  const known = memo?.get<Index>("index");
  const tarBytes = known?.tarBytes ?? tar().length;
  allowance.addBytes(tarBytes);
  const entries = known?.entries ?? entriesOf(tar());
  if (!known) memo?.set("index", { tarBytes, entries } satisfies Index);
  const files = new Map<string, ChartFile>();
  for (const { name, type, start, size } of entries) {
    if (type === "Directory") continue;
    allowance.addFile();
    const [, ...parts] = name.split("/");
    if (!/^(Old|Contiguous)?File$/.test(type))
      throw new ChartError(`the archive holds a link or a device, ${name}`, undefined, true);
    if (name.startsWith("/") || name.split("/").includes(".."))
      throw new ChartError(`the archive holds ${name}, which leads out of the chart`, undefined, true);
    const inner = parts.filter((part) => part !== "." && part !== "").join("/");
    const cut = (): Uint8Array => tar().subarray(start, start + size);
    const read = memo && known && size <= LARGEST_KEPT ? (): Uint8Array => memo.kept(`file ${start}`, cut) : cut;
    if (inner === "") throw new ChartError(`the archive holds ${name} outside the chart's folder`);
    files.set(inner, { path: `${archive}/${inner}`, isLoose: false, read, isLargerThan: (most) => size > most });
  }
  return files;
}
