import { execFileSync } from "node:child_process";

/** A git repository that facts are read from. */
export class Clone {
  constructor(private readonly folder: string) {}

  git(...args: string[]): string {
    return execFileSync("git", ["-C", this.folder, ...args], { encoding: "utf8", maxBuffer: 2 ** 28 });
  }

  text(file: string, commit = "HEAD"): string {
    return this.git("show", `${commit}:${file}`);
  }

  /** The Go files under a path that hold a text, without tests. */
  goFilesWith(text: string, path: string): string[] {
    const found = this.git("grep", "-lF", text, "HEAD", "--", path).trim().split("\n");
    return found.map((file) => file.slice("HEAD:".length)).filter((file) => /(?<!_test)\.go$/.test(file));
  }
}
