import { createHash } from "node:crypto";
import { string, type Value } from "../../values/value.js";
import type { Arguments, Builtin, Family } from "./builtin.js";

function digest(algorithm: string, data: string | Uint8Array): Buffer {
  return createHash(algorithm).update(data).digest();
}

/** Each of these exists for a string and, with `file` before its name, for a file. */
export const DIGESTS: ReadonlyMap<string, (data: string | Uint8Array) => string> = new Map([
  ...["md5", "sha1", "sha256", "sha512"].map(
    (name) => [name, (data: string | Uint8Array) => digest(name, data).toString("hex")] as const,
  ),
  ...["sha256", "sha512"].map(
    (name) => [`base64${name}`, (data: string | Uint8Array) => digest(name, data).toString("base64")] as const,
  ),
]);

/** From RFC 4122, appendix C. */
const NAMESPACES = new Map(
  [
    ["dns", "0"],
    ["url", "1"],
    ["oid", "2"],
    ["x500", "4"],
  ].map(([name, digit]) => [name, `6ba7b81${digit}-9dad-11d1-80b4-00c04fd430c8`]),
);

function uuidv5(args: Arguments): Value | undefined {
  const namespace = NAMESPACES.get(args.text(0)) ?? args.text(0);
  if (!/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(namespace)) return undefined;
  const bytes = digest(
    "sha1",
    Buffer.concat([Buffer.from(namespace.replaceAll("-", ""), "hex"), Buffer.from(args.text(1))]),
  );
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return string(bytes.toString("hex", 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"));
}

function hashing(hash: (text: string) => string): Builtin {
  const run: Builtin["run"] = (args, context) => {
    const result = hash(args.text(0));
    context.noteHash(result, args.text(0));
    return string(result);
  };
  return { arity: [1, 1], returns: "string", run };
}

export const HASHES: Family = {
  ...Object.fromEntries([...DIGESTS].map(([name, hash]) => [name, hashing(hash)])),
  // A linter has no business decrypting secrets.
  rsadecrypt: { arity: [2, 2], returns: "string", run: () => undefined },
  uuidv5: { arity: [2, 2], returns: "string", run: uuidv5 },
};
