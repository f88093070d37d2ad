import { isAscii, isUtf8 } from "node:buffer";

/** Stands for bytes that are not UTF-8. No valid text holds half a surrogate pair, so YAML refuses it as Helm does. */
const INVALID_BYTES = "\udc80";

/** The kind of UTF-16 that a byte order mark announces. Helm's YAML parser reads it, and its templates do not. */
export function utf16In([first, second]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : undefined;
}

export function decodedText(bytes: Uint8Array): string {
  if (isAscii(bytes)) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  const utf16 = utf16In(bytes);
  const text = new TextDecoder(utf16).decode(bytes);
  return utf16 || isUtf8(bytes) ? text : text.replaceAll("\ufffd", INVALID_BYTES);
}
