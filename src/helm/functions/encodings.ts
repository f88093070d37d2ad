import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { type Data, Dict, dict, Text, Unknown } from "../data/data.js";
import { dataOf } from "../data/from-value.js";
import { plain, sortedKeys, visit } from "../data/inspect.js";
import { printed } from "../data/print.js";
import { checkCharacters, hole, joinTexts, mapText, piecesOf, stringOf, TextBuilder } from "../data/text.js";
import { keySourceOf, sourceOf, unknownFrom } from "../data/trace.js";
import { YamlError } from "../yaml/errors.js";
import { readYaml } from "../yaml/read.js";
import { writeYaml } from "../yaml/write.js";
import { type Builtin, computing, type Family, passing } from "./define.js";

function jsonString(text: string | Text, unsafe: RegExp): string | Text {
  const escaped = (part: string): string =>
    JSON.stringify(part)
      .slice(1, -1)
      .replace(unsafe, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return joinTexts(['"', mapText(text, escaped), '"']);
}

function json(unsafe: RegExp, indent = ""): Builtin {
  return passing("d", (whole) => {
    const builder = new TextBuilder();
    const write = (data: Data, depth: number): void => {
      visit(depth);
      if (data instanceof Dict && data.type?.encoded) return write(data.type.encoded(), depth);
      const known = data instanceof Text ? data : plain(data);
      if (known instanceof Text || typeof known === "string") builder.add(jsonString(known, unsafe));
      else if (known instanceof Unknown) builder.add(hole(known));
      else if (known instanceof Dict && !known.isExact) builder.add(hole(unknownFrom([known])));
      else if (known instanceof Dict || Array.isArray(known)) {
        const keys = known instanceof Dict ? sortedKeys(known) : undefined;
        const members = known instanceof Dict ? (keys ?? []).map((key) => known.get(key)) : known;
        builder.add(keys ? "{" : "[", sourceOf(known));
        for (const [index, member] of members.entries()) {
          builder.add(`${index > 0 ? "," : ""}${indent && `\n${indent.repeat(depth + 1)}`}`);
          if (keys) builder.add(jsonString(keys[index] ?? "", unsafe), keySourceOf(member)).add(indent ? ": " : ":");
          write(member, depth + 1);
        }
        builder.add(`${indent && members.length > 0 ? `\n${indent.repeat(depth)}` : ""}${keys ? "}" : "]"}`);
      } else builder.add(String(known ?? null), sourceOf(data));
    };
    write(whole, 0);
    return builder.build();
  });
}

/** Helm's decoders do not fail: they give the words of Go's error, which we do not know. */
function decoder(wantsList: boolean, isJson: boolean): Builtin {
  return passing("t", (text, call) => {
    call.spend(stringOf(text).length / 16);
    try {
      if (isJson && typeof plain(text) === "string") JSON.parse(stringOf(text));
      // Without places in templates, only what shows a user's value keeps a source.
      const data = dataOf(readYaml(new Text(piecesOf(text).map((piece) => ({ ...piece, at: undefined })))));
      if (plain(data) === null) return wantsList ? [] : new Dict();
      if (data instanceof Dict) data.madeUnder = call.uncertainty;
      if (data instanceof Unknown || (wantsList ? Array.isArray(data) : data instanceof Dict)) return data;
    } catch (error) {
      if (!(error instanceof YamlError || error instanceof SyntaxError)) throw error;
      if (error instanceof YamlError && !error.isCertain) return unknownFrom([text]);
    }
    const message = new Unknown({ kind: "unknown", type: "string" }, true);
    return wantsList ? [message] : dict({ Error: message });
  });
}

function digest(algorithm: string): Builtin {
  return computing("s", (text, call) => {
    call.spend(text.length / 256);
    const hash = createHash(algorithm).update(text).digest("hex");
    call.hashes.set(hash, text);
    return hash;
  });
}

const adler32 = computing("s", (text, call) => {
  call.spend(text.length / 64);
  // A zlib stream ends with this sum of its input.
  const stream = deflateSync(text, { level: 0 });
  const sum = String(stream.readUInt32BE(stream.length - 4));
  call.hashes.set(sum, text);
  return sum;
});

const encodeBase64 = computing("s", (text) => {
  checkCharacters(text.length * 1.34);
  return Buffer.from(text).toString("base64");
});

const binaryContents = new WeakMap<Unknown, Uint8Array>();

/** A file that is not text is an unknown string, which only `b64enc` can read. */
export function textOfBytes(bytes: Uint8Array): Data {
  if (isUtf8(bytes)) return Buffer.from(bytes).toString();
  const text = new Unknown({ kind: "unknown", type: "string" }, true);
  binaryContents.set(text, bytes);
  return text;
}

const UNSAFE_IN_HTML = /[<>&\u2028\u2029]/g;

export const ENCODINGS: Family = {
  toYaml: passing("d", writeYaml),
  toJson: json(UNSAFE_IN_HTML),
  toPrettyJson: json(UNSAFE_IN_HTML, "  "),
  toRawJson: json(/[\u2028\u2029]/g),
  fromYaml: decoder(false, false),
  fromYamlArray: decoder(true, false),
  fromJson: decoder(false, true),
  fromJsonArray: decoder(true, true),
  b64enc(args, call) {
    const bytes = args[0] instanceof Unknown && binaryContents.get(args[0]);
    return bytes ? Buffer.from(bytes).toString("base64") : encodeBase64(args, call);
  },
  b64dec: computing("s", (text) => {
    const bytes = Buffer.from(text, "base64");
    return bytes.toString("base64") === text.replace(/[\r\n]/g, "") ? textOfBytes(bytes) : new Unknown();
  }),
  adler32sum: adler32,
  sha1sum: digest("sha1"),
  sha256sum: digest("sha256"),
  sha512sum: digest("sha512"),
  urlquery: computing("w", (data) =>
    [...Buffer.from(stringOf(printed(data)))]
      .map((byte) => [String.fromCharCode(byte), `%${byte.toString(16).toUpperCase().padStart(2, "0")}`] as const)
      .map(([character, escaped]) => (/[\w.~-]/.test(character) ? character : character === " " ? "+" : escaped))
      .join(""),
  ),
  urlParse: computing("s", (url) => {
    const parts = /^(?:([a-z][a-z\d+.-]*):\/\/(([\w.-]*)(?::\d+)?))?((?:\/[\w.~/-]*)?)(?:\?([^#\s]*))?$/.exec(url);
    if (!parts) return new Unknown();
    const [, scheme = "", host = "", hostname = "", path = "", query = ""] = parts;
    return dict({ scheme, host, hostname, path, query, opaque: "", fragment: "", userinfo: "" });
  }),
};
