// Replays the small fixes of a GitOps repository, and prints what the commit before each has that the fix ends:
// history.ts GIT-FOLDER URL[,FORMER-URL…] [COUNT]
import { execFileSync } from "node:child_process";
import path from "node:path";
import { overlay } from "../../src/files/memory-file-system.js";
import { type Finding, lint } from "../../src/index.js";

const [gitFolder = "", url = "", count = "150"] = process.argv.slice(2);
const TOP = path.resolve("/replayed");
const MOST_LINES = 6;
const LARGEST_FILE = 2_000_000;
const NOT_READ = /\.(md|png|jpe?g|gif|svg|pdf|zip|ico|woff2?|ttf|mp4|webp|excalidraw|drawio)$/i;

function git(args: readonly string[], input?: string): Buffer {
  return execFileSync("git", ["--git-dir", gitFolder, ...args], { input, maxBuffer: Infinity });
}

/** The newest commits that call themselves a fix, and change a few lines of YAML and nothing else. */
function smallFixes(): { commit: string; subject: string }[] {
  const log = git(["log", "--no-merges", "--format=%H %s"]).toString().split("\n");
  const fixes: { commit: string; subject: string }[] = [];
  for (const line of log) {
    const [commit, subject] = [line.slice(0, 40), line.slice(41)];
    if (!/\bfix|\btypo/i.test(subject) || /\b(deps|container|helm|github-\w+)\)|update .* to v?\d/i.test(subject))
      continue;
    const names = git(["diff-tree", "-r", "--name-only", "--no-commit-id", commit]).toString().trim().split("\n");
    if (names.length > MOST_LINES || !names.every((name) => /^[^.].*\.ya?ml$/.test(name))) continue;
    const counts =
      git(["show", "--numstat", "--format=", commit])
        .toString()
        .match(/^\d+|(?<=\t)\d+(?=\t)/gm) ?? [];
    if (counts.reduce((sum, lines) => sum + Number(lines), 0) <= MOST_LINES) fixes.push({ commit, subject });
    if (fixes.length === Number(count)) break;
  }
  return fixes;
}

const texts = new Map<string, string>();

function filesAt(commit: string): Map<string, string> {
  const rows = git(["ls-tree", "-r", "-z", commit])
    .toString()
    .split("\0")
    .filter((row) => row.startsWith("100") && !NOT_READ.test(row));
  const entries = rows.map((row) => [path.join(TOP, row.slice(53)), row.slice(12, 52)] as const);
  const wanted = [...new Set(entries.map(([, blob]) => blob))].filter((blob) => !texts.has(blob));
  const output = git(["cat-file", "--batch"], wanted.map((blob) => `${blob}\n`).join(""));
  for (let offset = 0; offset < output.length;) {
    const start = output.indexOf("\n", offset) + 1;
    const [blob = "", , size] = output.toString("utf8", offset, start - 1).split(" ");
    texts.set(blob, Number(size) < LARGEST_FILE ? output.toString("utf8", start, start + Number(size)) : "");
    offset = size === undefined ? start : start + Number(size) + 1;
  }
  const files = new Map(entries.map(([file, blob]) => [file, texts.get(blob) ?? ""]));
  const branch = git(["symbolic-ref", "HEAD"]).toString();
  return files
    .set(path.join(TOP, ".git/config"), `[remote "origin"]\nurl = ${url.replaceAll(",", "\nurl = ")}\n`)
    .set(path.join(TOP, ".git/HEAD"), `ref: ${branch}`);
}

async function findingsAt(commit: string): Promise<Map<string, Finding>> {
  const { findings } = await lint({
    cwd: TOP,
    fileSystem: overlay(filesAt(commit)),
    resultCache: false,
    confirmSyntaxErrors: false,
  });
  return new Map(findings.map((finding) => [`${finding.rule} ${finding.location.file} ${finding.message}`, finding]));
}

for (const { commit, subject } of smallFixes()) {
  console.log(`${commit.slice(0, 9)} ${subject}`);
  try {
    const [before, after] = [await findingsAt(`${commit}^`), await findingsAt(commit)];
    for (const [key, { level }] of before) if (!after.has(key)) console.log(`  ends ${level} ${key}`);
    for (const [key, { level }] of after) if (!before.has(key)) console.log(`  brings ${level} ${key}`);
  } catch (error) {
    console.log(`  not linted: ${String(error)}`);
  }
}
