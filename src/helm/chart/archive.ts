import { gunzipSync } from "node:zlib";
import { Parser } from "tar/parse";
import { type Allowance, ChartError, type ChartFile, type ChartFiles } from "./files.js";

function unzipped(bytes: Uint8Array, allowance: Allowance): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: allowance.bytesLeft + 1, chunkSize: 1 << 18 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") allowance.addBytes(Infinity);
    throw new ChartError("it is not a gzipped archive");
  }
}

/** The files of a packaged chart. Nothing is written to disk. */
export function archiveFiles(bytes: Uint8Array, archive: string, allowance: Allowance): ChartFiles {
  const tar = unzipped(bytes, allowance);
  allowance.addBytes(tar.length);
  // The parser would unpack a second layer of compression itself, with no bound.
  if (tar.toString("latin1", 257, 262) !== "ustar") throw new ChartError("it is not a tar archive");
  const entries: { name: string; type: string; chunks: Buffer[] }[] = [];
  let isDamaged = tar[0] === 0x1f;
  const parser = new Parser({
    strict: true,
    brotli: false,
    zstd: false,
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      entries.push({ name: entry.path.replaceAll("\\", "/"), type: entry.type, chunks });
      entry.on("data", (chunk: Buffer) => chunks.push(chunk));
    },
  });
  parser.on("error", () => (isDamaged = true));
  if (!isDamaged) parser.end(tar);
  if (isDamaged) throw new ChartError("the archive is damaged");

  const files = new Map<string, ChartFile>();
  for (const { name, type, chunks } of entries) {
    if (type === "Directory") continue;
    allowance.addFile();
    const [, ...parts] = name.split("/");
    if (!/^(Old|Contiguous)?File$/.test(type))
      throw new ChartError(`the archive holds a link or a device, ${name}`, undefined, true);
    if (name.startsWith("/") || name.split("/").includes(".."))
      throw new ChartError(`the archive holds ${name}, which leads out of the chart`, undefined, true);
    const inner = parts.filter((part) => part !== "." && part !== "").join("/");
    const read = (): Uint8Array => (chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));
    if (inner === "") throw new ChartError(`the archive holds ${name} outside the chart's folder`);
    const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    files.set(inner, { path: `${archive}/${inner}`, isLoose: false, read, isLargerThan: (most) => size > most });
  }
  return files;
}
