import { RangeIndex } from "../../files/range-index.js";
import { lineAround, type Range, textOf } from "../../files/source.js";
import type { Cluster } from "../../kubernetes/model/cluster.js";
import { perCluster } from "../../kubernetes/model/per-cluster.js";
import { isHclFile } from "../../terraform/load/file-names.js";
import { MASK } from "../../values/describe.js";
import type { StringValue, Value } from "../../values/value.js";
import { findSecrets, type FoundSecrets } from "./find.js";
import { credentialsInFile, credentialsInText } from "./in-text.js";
import { secretsInYaml, withoutInterpolations } from "./in-yaml.js";
import { ShortSecrets, SHORTEST_SEARCHED } from "./short-secrets.js";
import { rewrittenParts } from "./sources.js";
import { holdsWord, placesOf, placesOfWord, withMasksAt, withoutQuotes } from "./words.js";

/** Under `secretKey`, such a word names a key. It stands in our own messages too. */
const COMMON_WORD = /^(password|secret|credentials|username)$/;
const SHORTEST_ENCODED = 12;
const LONGEST_EXCERPT = 400;
/** Fields of a result that hold our own words or a path, or that `excerptOf` has masked. */
const NEVER_SECRET = new Set([
  "file",
  "rule",
  "level",
  "role",
  "kind",
  "reason",
  "excerpt",
  "root",
  "varFile",
  "varFiles",
  "workspaces",
  "units",
]);

/** A secret as a message may show it: whole or line by line, escaped, and in or out of base64. */
function formsOf(secret: string): string[] {
  const bare = withoutQuotes(secret);
  const decoded = /^([\w+/]{4})+([\w+/]{2}==|[\w+/]{3}=)?$/.test(bare) ? Buffer.from(bare, "base64").toString() : "";
  return [
    ...bare.split("\n").map((line) => line.trim()),
    JSON.stringify(bare).slice(1, -1),
    Buffer.from(bare).toString("base64").replace(/=+$/, ""),
    /^[ -~\n]+$/.test(decoded) ? decoded.trim() : "",
  ].filter((form) => form.length >= SHORTEST_SEARCHED && !COMMON_WORD.test(form));
}

/** Stars in the place of the secret stretches of a text. Quotes and line ends stay, and so do all columns. */
export function starred(line: Range, secrets: readonly Range[]): string {
  let text = textOf(line);
  for (const secret of secrets) {
    const from = Math.max(secret.start, line.start) - line.start;
    const to = Math.min(secret.end, line.end) - line.start;
    if (from < to) text = text.slice(0, from) + text.slice(from, to).replace(/(?!^"|"$)./g, "*") + text.slice(to);
  }
  return text;
}

/** The value in a line of an env file. A build may fail there before it is known to be that of a Secret. */
function assignedIn(line: Range): Range[] {
  const key = isHclFile(line.file.path) ? undefined : /^(export +)?[\w.-]+=/.exec(textOf(line))?.[0];
  return key ? withoutInterpolations(line.file, line.start + key.length, textOf(line).slice(key.length)) : [];
}

/** A number that is the same wherever a text goes on in the same way, and costs no new string. */
function startCode(text: string, index: number): number {
  return (
    ((text.charCodeAt(index) & 255) << 16) |
    ((text.charCodeAt(index + 2) & 255) << 8) |
    (text.charCodeAt(index + 5) & 255)
  );
}

function wholeOf(text: string): Range {
  return { file: { path: "", text }, start: 0, end: text.length };
}

/** The stretches of base64 whose text holds a secret, as `filebase64` of a values file gives, or a header with a login. */
function encodedSecrets(text: string, holdsSecret: (decoded: string) => boolean): { start: number; end: number }[] {
  return [...text.matchAll(/[A-Za-z\d+/]+=*/g)].flatMap(({ 0: encoded, index }) => {
    if (encoded.length < SHORTEST_ENCODED) return [];
    const decoded = Buffer.from(encoded, "base64").toString();
    return !decoded.includes("\uFFFD") && holdsSecret(decoded) ? { start: index, end: index + encoded.length } : [];
  });
}

function showsCredential(text: string): boolean {
  return credentialsInText(wholeOf(text)).length > 0 || secretsInYaml(wholeOf(text)).length > 0;
}

/** A value may be a URL with a login, or a whole file of settings. */
export function withoutCredentials(text: string): string {
  return withMasksAt(text, [...credentialsInText(wholeOf(text)), ...encodedSecrets(text, showsCredential)]);
}

/**
 * The last step before text about a root leaves the program. Values carry a mark that hides them in messages; this
 * also searches for the secrets' text, so that no way around the mark can show one.
 */
class SecretMask {
  readonly ranges: FoundSecrets["ranges"];
  private readonly byStart = new Map<string, Set<string>>();
  private readonly starts = new Set<number>();
  private readonly maskedTexts = new Map<string, string>();
  private readonly indexes = new Map<string, RangeIndex<Range>>();
  private readonly verdicts = new Map<string, boolean>();
  private readonly hashes = new Set<string>();
  private readonly written: string;
  private short: ShortSecrets | undefined;

  constructor(private readonly cluster: Cluster) {
    const { ranges, texts, hashes, nameHashes } = findSecrets(cluster);
    const written = [...ranges.values()].flat().map(textOf);
    this.ranges = ranges;
    this.written = written.join("\n");
    for (const form of [...new Set([...written, ...texts])].flatMap(formsOf)) this.add(form);
    // A short secret can be guessed from its hash, and from the start of that.
    const short = texts
      .filter((text) => text !== "" && text.length < SHORTEST_SEARCHED)
      .flatMap((text) => [text, Buffer.from(text).toString("base64")]);
    for (const [hash, input] of hashes) {
      const isOfSecret = this.inText(input) !== input || short.some((text) => holdsWord(input, text));
      if (!isOfSecret && withoutCredentials(input) === input) continue;
      this.hashes.add(hash);
      this.add(hash);
      if (nameHashes?.has(hash)) this.verdicts.set(hash, false);
    }
  }

  private add(form: string): void {
    const start = form.slice(0, SHORTEST_SEARCHED);
    this.starts.add(startCode(form, 0));
    this.byStart.set(start, (this.byStart.get(start) ?? new Set<string>()).add(form));
  }

  /** The first line of a place, for a code frame. Nothing if it is very long. */
  excerptOf({ file, start }: Range): string | undefined {
    const line = lineAround(file, start);
    if (line.end - line.start > LONGEST_EXCERPT) return undefined;
    return this.inText(starred(line, [...this.secretsIn(line), ...assignedIn(line)]), (length) => "*".repeat(length));
  }

  inText(text: string, cover: (length: number) => string = () => MASK): string {
    let masked = "";
    let from = 0;
    for (let index = 0; this.byStart.size > 0 && index + SHORTEST_SEARCHED <= text.length; index += 1) {
      const length = this.starts.has(startCode(text, index)) ? this.secretAt(text, index) : 0;
      if (length === 0) continue;
      masked += text.slice(from, index) + cover(length);
      from = index + length;
      index = from - 1;
    }
    return masked + text.slice(from);
  }

  /** As `inText`, for the text of a value. Knowing what that was made from, it also masks the shortest secrets. */
  inValue(text: string, source: Value | undefined): string {
    if (!source || (this.byStart.size === 0 && this.ranges.size === 0)) return this.inText(text);
    const encoded = encodedSecrets(text, (decoded) => this.inPlainValue(decoded, source) !== decoded);
    const rewritten = rewrittenParts(source)
      .filter(({ part, original }) => !part.value.includes(original.value) && this.isSecret(original))
      .flatMap(({ part }) => placesOf(text, part.value).map((start) => ({ start, end: start + part.value.length })));
    return this.inPlainValue(withMasksAt(text, [...encoded, ...rewritten]), source);
  }

  private isSecret(text: StringValue): boolean {
    return this.inValue(text.value, text) === MASK;
  }

  private inPlainValue(text: string, source: Value): string {
    const short = (this.short ??= new ShortSecrets(
      [...this.ranges.values()].flat(),
      (range) => this.secretsIn(range),
      (secret) => this.isPublic(secret),
    ));
    return this.inText(text)
      .split(MASK)
      .map((part) => short.masked(part, source))
      .join(MASK);
  }

  /** A copy of a part of the result, with every text in it masked. */
  inResult<T>(data: T): T {
    return this.byStart.size === 0 ? data : (this.masked(data) as T);
  }

  private secretsIn(range: Range): Range[] {
    const { path } = range.file;
    // A finding may point into a file that Terraform does not read, such as a chart's values.yaml.
    const secrets = (): readonly Range[] =>
      this.ranges.get(path) ?? (isHclFile(path) ? [] : credentialsInFile(range.file));
    const index = this.indexes.get(path) ?? new RangeIndex(secrets(), (secret) => secret);
    this.indexes.set(path, index);
    return index.overlapping(range.start, range.end);
  }

  private masked(data: unknown): unknown {
    if (typeof data === "string") {
      // The findings of one rule share most of their texts.
      const masked = this.maskedTexts.get(data) ?? this.inText(data);
      this.maskedTexts.set(data, masked);
      return masked;
    }
    if (Array.isArray(data)) return data.map((item) => this.masked(item));
    if (typeof data !== "object" || data === null) return data;
    const copy: Record<string, unknown> = { ...data };
    for (const key in copy) if (!NEVER_SECRET.has(key)) copy[key] = this.masked(copy[key]);
    return copy;
  }

  /** The length of the longest secret that starts here. A message may cut a long value short with "…". */
  private secretAt(text: string, index: number): number {
    let longest = 0;
    for (const secret of this.byStart.get(text.slice(index, index + SHORTEST_SEARCHED)) ?? []) {
      let length = SHORTEST_SEARCHED;
      while (length < secret.length && text[index + length] === secret[length]) length += 1;
      const isShown = length === secret.length || text[index + length] === "…" || this.hashes.has(secret);
      if (isShown && length > longest && !this.isPublic(secret)) longest = length;
    }
    return longest;
  }

  /** A Secret often holds plain things too, such as the name of an application, which stand in the open elsewhere. */
  private isPublic(text: string): boolean {
    const verdict = this.verdicts.get(text) ?? (this.isInName(text) || this.isWrittenOpenly(text));
    this.verdicts.set(text, verdict);
    return verdict;
  }

  private isInName(text: string): boolean {
    const { all, releases } = this.cluster;
    const isIn = (name: string): boolean =>
      text.length < SHORTEST_SEARCHED ? holdsWord(name, text) : name.includes(text);
    return (
      /^[a-z0-9.-]+$/.test(text) &&
      [...all, ...releases].some(({ name, namespace }) =>
        [name, namespace].some((field) => !field.marks?.sensitive && isIn(field.text ?? "")),
      )
    );
  }

  private isWrittenOpenly(text: string): boolean {
    // Where we lost track of a secret's source, the place that shows it may be that source.
    if (!this.written.includes(text)) return false;
    const placesIn = text.length < SHORTEST_SEARCHED ? placesOfWord : placesOf;
    return this.cluster.files.some(({ file }) =>
      placesIn(file.text, text).some((start) => this.secretsIn({ file, start, end: start + text.length }).length === 0),
    );
  }
}

/** Ask only when all is evaluated: the secrets are searched for once. */
const maskOfWhole = perCluster((cluster) => new SecretMask(cluster));

export function maskOf(cluster: Cluster): SecretMask {
  return maskOfWhole(cluster.whole);
}
