import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { archive, chartYaml, configMap, release } from "../helm/support.js";
import { COMMAND, committed, repositoryWith, writeFiles } from "../support/command.js";
import { filesUnder, has, loopback, NEVER } from "../support/loopback.js";
import { call, QUOTA } from "../support/modules.js";

const BAD = 'memory = "16GB"';
const NO_QUANTITY = expect.stringMatching(/^main.tf:3 error: .*"16GB", which is not a quantity/);
const chart = (version: string) =>
  archive({
    "web/Chart.yaml": chartYaml().replace("1.0.0", version),
    "web/templates/a.yaml": configMap("a: {{ .Values.replicas | quote }}"),
  });

describe.for(["terraform", "tofu"])("--fetch with %s, and servers on loopback", (program) => {
  const it = test.skipIf(!has(program) || !has("helm"));

  it("follows modules to modules to charts, gets each once, and later runs need no network", async () => {
    const servers = await loopback(program);
    const installs = release(
      "values = [yamlencode(var.values)]",
      `chart = "web"\nrepository = "${servers.url}"\nversion = "1.0.0"`,
    );
    servers.publishChart("web", { "1.0.0": chart("1.0.0") });
    servers.publishModule("team/addon/helm", { "1.0.0": { "main.tf": `variable "values" {}\n${installs}` } });
    const passesOn = call("team/addon/helm", 'version = "1.0.0"\nvalues = var.web');
    servers.publishModule("team/addons/aws", { "2.0.0": { "main.tf": `variable "web" {}\n${passesOn}` } });
    const root = call("team/addons/aws", 'version = "2.0.0"\n  web = {\n    replica = 2\n  }');
    const cwd = repositoryWith({ "a/main.tf": root, "b/main.tf": root.replace("replica", "replicas") });

    expect((await servers.run(cwd, [])).stdout).toContain("2 modules not downloaded (--fetch downloads modules)");
    expect(servers.requests).toEqual([]);
    const before = filesUnder(cwd);
    const { lines, skipped, stderr } = await servers.lint(cwd, ["--fetch", "--verbose"]);
    expect([lines, skipped]).toEqual([[expect.stringMatching(/^a\/main.tf:5 warning: .* never reads replica,/)], []]);
    expect(stderr.match(/downloading .*/g)).toEqual([
      "downloading 1 of 1: module team/addons/aws 2.0.0",
      "downloading 2 of 2: module team/addon/helm 1.0.0",
      `downloading 3 of 3: ${servers.url}/web 1.0.0`,
    ]);
    expect(filesUnder(servers.caches.moduleCache)).toEqual([
      "registry.terraform.io/team/addon/helm@1.0.0/main.tf",
      "registry.terraform.io/team/addons/aws@2.0.0/main.tf",
    ]);
    expect([filesUnder(cwd), fs.readdirSync(path.join(servers.home, "tmp"))]).toEqual([before, [".keep"]]);
    servers.requests.length = 0;
    for (const flags of [[], ["--fetch"], ["--jobs", "2"]])
      expect((await servers.lint(cwd, flags)).lines).toEqual(lines);
    expect(servers.requests).toEqual([]);
  });

  it("takes the newest version of a range, and the folder that the registry names", async () => {
    const servers = await loopback(program);
    const versions = { "1.0.0": {}, "1.2.0": { "top/modules/quota/main.tf": QUOTA }, "2.0.0": {} };
    servers.publishModule("team/app/kubernetes", versions, "top");
    const source = "registry.test/team/app/kubernetes//modules/quota";
    const { lines } = await servers.lint(repositoryWith({ "main.tf": call(source, `${BAD}\nversion = "~> 1.0"`) }));
    expect(lines).toEqual([expect.stringMatching(/^main.tf:3 warning: .*no pinned version, and 1.2.0 was read/)]);
  });

  it("gets git repositories and archives, and keeps their logins out of every path, file and message", async () => {
    const servers = await loopback(program);
    servers.publishRepository("private/repo", { "quota/main.tf": QUOTA }, ["v1.0.0"], (folder) => {
      fs.symlinkSync("main.tf", path.join(folder, "quota/inside"));
      fs.symlinkSync(path.join(servers.home, "cli.tfrc"), path.join(folder, "quota/outside.tf"));
    });
    servers.answers.set("/files/app.tgz", archive({ "app-1/main.tf": QUOTA }));
    const login = `http://me:hunter2@${servers.host}`;
    const cwd = repositoryWith({
      "git/main.tf": call(`git::${login}/private/repo.git//quota?ref=v1.0.0`, BAD),
      "ref/main.tf": call(`git::${login}/private/repo.git//quota?ref=1.0.0`, BAD),
      "archive/main.tf": call(`${servers.url}/files/app.tgz//*?token=hunter2`, BAD),
      "gone/main.tf": call(`${login}/files/gone.tgz?other=hunter2`) + call(`git::${login}/gone.git`, "", "b"),
    });
    const { lines, stdout, stderr } = await servers.lint(cwd, ["--fetch", "--verbose"]);
    expect(lines).toEqual([
      expect.stringMatching(/^archive\/main.tf:3 error: .*not a quantity/),
      expect.stringMatching(/^git\/main.tf:3 error: .*not a quantity/),
      expect.stringMatching(
        /^ref\/main.tf:2 error: .*has no tag or branch "1.0.0"; the nearest that exists is "v1.0.0"/,
      ),
    ]);
    expect(stderr.match(/could not be downloaded: .*/g)).toEqual([
      expect.stringContaining("404"),
      expect.stringContaining("not found"),
      expect.stringContaining("1.0.0"),
    ]);
    const folder = servers.host.replace(":", "_");
    expect(filesUnder(servers.caches.moduleCache)).toEqual([
      `${folder}/files/app.tgz@latest/app-1/main.tf`,
      `${folder}/private/repo@1.0.0.absent.json`,
      `${folder}/private/repo@v1.0.0/quota/inside`,
      `${folder}/private/repo@v1.0.0/quota/main.tf`,
    ]);
    const written = filesUnder(servers.home).map(
      (file) => file + fs.readFileSync(path.join(servers.home, file), "latin1"),
    );
    expect([stdout, stderr, ...written].join()).not.toContain("hunter2");
  });

  it("reports what a registry says does not exist, also offline, until a later answer differs", async () => {
    const servers = await loopback(program);
    const versions = Object.fromEntries(["1.2.0", "1.3.1", "2.0.0"].map((it) => [it, { "quota/main.tf": QUOTA }]));
    servers.publishModule("team/app/kubernetes", versions);
    servers.answers.set("/v1/team/locked/kubernetes/versions", 401);
    const cwd = repositoryWith({
      "folder/main.tf": call("team/app/kubernetes//quotas", 'version = "2.0.0"'),
      "locked/main.tf": call("team/locked/kubernetes"),
      "name/main.tf": call("team/ap/kubernetes"),
      "private/main.tf": call("registry.test/team/ap/kubernetes"),
      "version/main.tf": call("team/app/kubernetes//quota", 'version = "1.3.7"\nmemory = "1Gi"'),
    });
    const { lines, stderr } = await servers.lint(cwd);
    expect(lines).toEqual([
      expect.stringMatching(/^folder\/main.tf:2 error: .* has no folder "quotas"; did you mean "quota"/),
      expect.stringMatching(/^name\/main.tf:2 error: the registry has no module team\/ap\/kubernetes;/),
      expect.stringMatching(/^private\/main.tf:2 warning: .* if it is there, log in/),
      expect.stringMatching(/^version\/main.tf:3 error: .*fits "1.3.7"; the nearest that exists is "1.3.1"/),
    ]);
    expect(stderr.trimEnd().split("\n")).toHaveLength(4);
    expect(stderr).toMatch(/module team\/locked\/kubernetes could not be downloaded: .*401/);
    expect((await servers.lint(cwd, [])).lines).toEqual(lines);

    servers.publishModule("team/app/kubernetes", { ...versions, "1.3.7": { "quota/main.tf": QUOTA } });
    servers.answers.set("/v1/team/ap/kubernetes/versions", 403);
    expect((await servers.lint(cwd)).lines).toEqual([lines[0]]);
  });

  it("gets the sources of Terragrunt units, and the modules that those call", async () => {
    const servers = await loopback(program);
    servers.publishModule("team/quota/kubernetes", { "1.0.0": { "main.tf": QUOTA } });
    const wraps = `variable "memory" {}\n${call("team/quota/kubernetes", 'version = "1.0.0"\nmemory = var.memory')}`;
    servers.publishRepository("repo", { "app/main.tf": wraps }, ["v1.0.0"]);
    const unit = (source: string) => `terraform {\n  source = "${source}"\n}\ninputs = {\n  ${BAD}\n}\n`;
    const { lines } = await servers.lint(
      repositoryWith({
        "a/terragrunt.hcl": unit(`git::${servers.url}/repo.git//app?ref=v1.0.0`),
        "b/terragrunt.hcl": unit("tfr:///team/quota/kubernetes?version=1.0.0"),
        "c/terragrunt.hcl": unit(`git::${servers.url}/repo.git//app?ref=v1.1.0`),
      }),
    );
    expect(lines).toEqual([
      expect.stringMatching(/^a\/terragrunt.hcl:5 error: .*not a quantity/),
      expect.stringMatching(/^b\/terragrunt.hcl:5 error: .*not a quantity/),
      expect.stringMatching(/^c\/terragrunt.hcl:2 error: .*the nearest that exists is "v1.0.0"/),
    ]);
  });

  it("with --since, gets the commit's version too, so a bump is blamed only for what it brings", async () => {
    const servers = await loopback(program);
    const stricter = `${QUOTA}resource "kubernetes_namespace_v1" "a" {\n  metadata {\n    name = "Bad"\n  }\n}\n`;
    servers.publishModule("team/app/kubernetes", {
      "1.0.0": { "main.tf": QUOTA },
      "1.1.0": { "main.tf": `\n${stricter}` },
    });
    const at = (version: string) => ({ "main.tf": call("team/app/kubernetes", `${BAD}\nversion = "${version}"`) });
    const cwd = committed(at("1.0.0"));
    writeFiles(cwd, at("1.1.0"));
    const { lines, since } = await servers.lint(cwd, ["--fetch", "--since", "HEAD"]);
    expect([lines, since?.matched]).toEqual([[expect.stringMatching(/^main.tf:1 error: .*"Bad"/)], 1]);
  });

  it("gets a module that the program itself could not load", async () => {
    const servers = await loopback(program);
    const demands = `terraform {\n  required_version = "< 0.12"\n}\n${call("team/gone/aws")}${QUOTA}`;
    servers.publishModule("team/app/kubernetes", { "1.0.0": { "main.tf": "{", "inner/main.tf": demands } });
    servers.publishRepository("repo", { "main.tf": demands }, ["v1.0.0"]);
    for (const text of [
      call("team/app/kubernetes//inner", `${BAD}\nversion = "1.0.0"`),
      call(`git::${servers.url}/repo.git?ref=v1.0.0`, BAD),
    ]) {
      const { lines } = await servers.lint(repositoryWith({ "main.tf": text }));
      expect(lines).toEqual([
        expect.stringMatching(/^main.tf:1 error: the registry has no module team\/gone/),
        NO_QUANTITY,
      ]);
    }
  });

  it("an interruption ends the download, and leaves neither the stub nor a part of the module", async () => {
    const servers = await loopback(program);
    servers.answers.set("/app.tgz", NEVER);
    const cwd = repositoryWith({ "main.tf": call(`${servers.url}/app.tgz?token=hunter2`) });
    const child = spawn(process.execPath, [COMMAND, "--fetch"], { cwd, env: servers.env });
    await vi.waitUntil(() => servers.waiting.size > 0, { timeout: 60_000 });
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    await vi.waitUntil(() => servers.waiting.size === 0, { timeout: 60_000 });
    expect([fs.readdirSync(servers.env.TMPDIR), filesUnder(servers.caches.moduleCache)]).toEqual([[".keep"], []]);
  });

  it("an interruption ends Helm too, and leaves no part of the chart", async () => {
    const servers = await loopback(program);
    servers.answers.set("/web-1.0.0.tgz", NEVER);
    const cwd = repositoryWith({ "main.tf": release("", `chart = "${servers.url}/web-1.0.0.tgz"`) });
    const child = spawn(process.execPath, [COMMAND, "--fetch"], { cwd, env: servers.env });
    await vi.waitUntil(() => servers.waiting.size > 0, { timeout: 60_000 });
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    await vi.waitUntil(() => servers.waiting.size === 0, { timeout: 20_000 });
    expect(fs.readdirSync(servers.caches.chartCache, { recursive: true }).join()).not.toContain(".download-");
  });

  it("passes a source on as data", async () => {
    const servers = await loopback(program);
    servers.answers.set("/a${b};$(id).tgz", archive({ "main.tf": QUOTA }));
    const cwd = repositoryWith({ "main.tf": call(`${servers.url}/a$\${b};$(id).tgz?x=\\"%%{y}`, BAD) });
    const { lines } = await servers.lint(cwd);
    expect(servers.requests).toEqual(["/a${b};$(id).tgz"]);
    expect(lines).toEqual([NO_QUANTITY]);
  });
});

test("without either program, one line says so, and the rest is linted", async () => {
  const servers = await loopback("");
  const cwd = repositoryWith({
    "main.tf": call("./quota", BAD) + call("team/a/kubernetes", "", "a") + call("team/b/kubernetes", "", "b"),
    "quota/main.tf": QUOTA,
  });
  const { stdout, stderr } = await servers.run(cwd, ["--fetch"], { PATH: cwd });
  expect(stderr).toBe("tfkubelint: --fetch needs terraform or tofu on the PATH, to download modules\n");
  expect(stdout).toMatch(/not a quantity[^]*2 modules not downloaded \(the download failed/);
});

test.skipIf(!has("helm"))("a chart repository's index says which charts and versions do not exist", async () => {
  const servers = await loopback();
  servers.publishChart("webapp", { "v1.3.1": chart("v1.3.1"), "2.0.0": chart("2.0.0") });
  const root = (name: string, version: string, at = servers.url) =>
    release("", `chart = "${name}"\n  repository = "${at}"\n  version = "${version}"`);
  const cwd = repositoryWith({
    "locked/main.tf": root("webapp", "1.0.0", `${servers.url}/private`),
    "name/main.tf": root("web-app", "2.0.0"),
    "respelt/main.tf": root("webapp", "1.3.1"),
    "version/main.tf": root("webapp", "1.3.2"),
  });
  const { lines } = await servers.lint(cwd);
  expect(lines).toEqual([
    expect.stringMatching(/^name\/main.tf:3 error: .* has no chart "web-app"; the nearest that exists is "webapp"/),
    expect.stringMatching(/^version\/main.tf:5 error: .* no version "1.3.2" of webapp; the nearest .* "v1.3.1"/),
  ]);
  expect((await servers.lint(cwd, [])).lines).toEqual(lines);
  servers.answers.set("/index.yaml", 401);
  expect((await servers.lint(cwd)).lines).toEqual([]);
});
