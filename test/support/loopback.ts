import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { onTestFinished } from "vitest";
import type { LintResult } from "../../src/index.js";
import { archive, type Files } from "../helm/support.js";
import { COMMAND, committed, git, repositoryWith } from "./command.js";

export const has = (program: string) =>
  spawnSync(program, ["version"], { env: { PATH: process.env.PATH, CHECKPOINT_DISABLE: "1" } }).status === 0;

/** As an answer: the request is left open. */
export const NEVER = 0;

/** A module registry, a git server and a chart repository on one port. It is also the proxy, and forwards nothing. */
export async function loopback(program = "terraform") {
  const answers = new Map<string, string | Buffer | number | { get: string }>();
  const requests: string[] = [];
  const waiting = new Set<http.ServerResponse>();
  const server = http.createServer(({ url = "", method, headers }, response) => {
    const address = decodeURIComponent(url.replace(/\?.*/, ""));
    if (method === "GET") requests.push(address);
    const answer = address.startsWith("/private/") && !headers.authorization ? 401 : (answers.get(address) ?? 404);
    if (answer === NEVER) waiting.add(response.on("close", () => waiting.delete(response)));
    else if (typeof answer === "number") response.writeHead(answer, { "WWW-Authenticate": 'Basic realm="a"' }).end();
    else if (typeof answer === "object" && "get" in answer)
      response.writeHead(204, { "X-Terraform-Get": answer.get }).end();
    else response.end(answer);
  });
  server.listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `http://${host}`;
  const hostBlock = (name: string) => `host "${name}" {\n  services = { "modules.v1" = "${url}/v1/" }\n}\n`;
  const hosts = ["registry.terraform.io", "registry.opentofu.org", "registry.test"];
  const home = repositoryWith({ "cli.tfrc": hosts.map(hostBlock).join(""), "tmp/.keep": "" });
  const caches = { chartCache: path.join(home, "cache/charts"), moduleCache: path.join(home, "cache/modules") };
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: path.join(home, "tmp"),
    TF_CLI_CONFIG_FILE: path.join(home, "cli.tfrc"),
    TFKUBELINT_TERRAFORM: program,
    TFKUBELINT_CHART_CACHE: caches.chartCache,
    TFKUBELINT_MODULE_CACHE: caches.moduleCache,
    ...Object.fromEntries(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"].map((name) => [name, url])),
    no_proxy: "127.0.0.1",
    GIT_ALLOW_PROTOCOL: "http",
  };

  function run(cwd: string, flags: string[], more: Record<string, string> = {}) {
    return new Promise<{ stdout: string; stderr: string }>((resolve) =>
      execFile(process.execPath, [COMMAND, ...flags], { cwd, env: { ...env, ...more } }, (_, stdout, stderr) =>
        resolve({ stdout, stderr }),
      ),
    );
  }

  return {
    host,
    url,
    home,
    caches,
    answers,
    requests,
    waiting,
    env,
    run,
    /** Each finding as `file:line level: message; help`. */
    async lint(cwd: string, flags = ["--fetch"]) {
      const { stdout, stderr } = await run(cwd, [...flags, "--format", "json"]);
      const result = JSON.parse(stdout) as LintResult;
      const lines = result.findings.map(
        ({ location, level, message, help }) => `${location.file}:${location.line} ${level}: ${message}; ${help}`,
      );
      return { ...result, lines, stdout, stderr };
    },
    /** `inner` is the folder of the archive that the registry names as the module. */
    publishModule(name: string, versions: Record<string, Files>, inner = "") {
      const list = Object.keys(versions).map((version) => ({ version }));
      answers.set(`/v1/${name}/versions`, JSON.stringify({ modules: [{ versions: list }] }));
      for (const [version, files] of Object.entries(versions)) {
        answers.set(`/v1/${name}/${version}/download`, {
          get: `${url}/${name}/${version}.tgz${inner && `//${inner}`}`,
        });
        answers.set(`/${name}/${version}.tgz`, archive(files));
      }
    },
    publishRepository(name: string, files: Files, tags: string[], prepare?: (folder: string) => void) {
      const folder = committed(files);
      prepare?.(folder);
      git(folder, "add", ".");
      git(folder, "commit", "--allow-empty", "-m", "second");
      for (const tag of tags) git(folder, "tag", tag);
      git(folder, "update-server-info");
      for (const file of filesUnder(path.join(folder, ".git")))
        answers.set(`/${name}.git/${file}`, fs.readFileSync(path.join(folder, ".git", file)));
    },
    publishChart(name: string, versions: Record<string, Buffer>) {
      const entry = (version: string) => ({ name, version, apiVersion: "v2", urls: [`${name}-${version}.tgz`] });
      const entries = { [name]: Object.keys(versions).map(entry) };
      answers.set("/index.yaml", JSON.stringify({ apiVersion: "v1", entries }));
      for (const [version, bytes] of Object.entries(versions)) answers.set(`/${name}-${version}.tgz`, bytes);
    },
  };
}

export function filesUnder(folder: string) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return names.filter((name) => !fs.lstatSync(path.join(folder, name)).isDirectory()).sort();
}
