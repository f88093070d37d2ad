import { spawnSync } from "node:child_process";

/** The path and type of every field in some JSON, as `findings[].location.line: number`. */
export function fieldsOf(data: unknown, at = ""): string[] {
  if (Array.isArray(data)) return [...new Set(data.flatMap((item) => fieldsOf(item, `${at}[]`)))];
  if (typeof data !== "object" || data === null) return [`${at}: ${typeof data}`];
  return Object.entries(data).flatMap(([key, value]) => fieldsOf(value, at ? `${at}.${key}` : key));
}

/** What a build of the command offers to scripts. The `interface.json` in the fixtures of a release is this, of that release. */
export function interfaceOf(command: string, cwd: string) {
  const output = (...args: string[]) =>
    spawnSync(process.execPath, [command, ...args], { cwd, env: {}, encoding: "utf8", maxBuffer: 1 << 26 }).stdout;
  const matches = (text: string, pattern: RegExp) => [...new Set(text.match(pattern))].sort();
  const commands = ["lint", "render", "migrate", "explain", "rules", "lsp", "completion"];
  const report = JSON.parse(output("-f", "json"));
  const places = (report.findings as { rule: string; level: string; location: { file: string; line: number } }[]).map(
    ({ rule, level, location }) => `${location.file}:${location.line} ${level} ${rule}`,
  );
  return {
    flags: commands.flatMap((name) =>
      matches(output(name, "--help"), /(?<=^ +)(-\w, )?--[\w-]+/gm).map((flag) => `${name} ${flag}`),
    ),
    rules: matches(output("rules"), /^\S+/gm),
    findings: [...places, `${report.summary.suppressed} suppressed`],
    json: fieldsOf(report),
    sarif: fieldsOf(JSON.parse(output("-f", "sarif"))),
    gitlab: fieldsOf(JSON.parse(output("-f", "gitlab"))),
    junit: matches(output("-f", "junit"), /<\w+| \w+(?==")/g),
    github: matches(output("-f", "github"), /^::\w+|(?<=^::[^:]*[ ,])\w+=/gm),
    compact: matches(output("-f", "compact"), /^[^:]+:\d+:\d+: \w+:|\[[a-z-]+\]$/gm),
  };
}
