import { gunzipSync } from "node:zlib";
import { Parser } from "tar/parse";
import { type Allowance, ChartError, type ChartFile, type ChartFiles } from "./files.js";
import type { Memo } from "./memo.js";

function unzipped(bytes: Uint8Array, allowance: Allowance): Buffer {
  try {
    // A gzip file ends with its unpacked size. With room for that, the parts need not be joined.
    const stated = new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(bytes.length - 4, true);
    const chunkSize = Math.max(Math.min(stated, allowance.bytesLeft) + 1, 1 << 14);
    return gunzipSync(bytes, { maxOutputLength: allowance.bytesLeft + 1, chunkSize });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") allowance.addBytes(Infinity);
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

/** The files of a packaged chart. None is written to disk. */
export function archiveFiles(bytes: Uint8Array, archive: string, allowance: Allowance, memo?: Memo): ChartFiles {
  const tar = unzipped(bytes, allowance);
  allowance.addBytes(tar.length);
  const entries = memo ? memo.kept("entries", () => entriesOf(tar)) : entriesOf(tar);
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
    const read = (): Uint8Array => tar.subarray(start, start + size);
    if (inner === "") throw new ChartError(`the archive holds ${name} outside the chart's folder`);
    files.set(inner, { path: `${archive}/${inner}`, isLoose: false, read, isLargerThan: (most) => size > most });
  }
  return files;
}
