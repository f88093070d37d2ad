import { causeOf } from "../terraform/file-system.js";
import { main } from "./main.js";
import { EXIT } from "./terminal.js";
import { AS_THREAD, serveAsThread } from "./threads.js";

const { env } = process;
let isOutputLost = false;

function out(text: string): void {
  if (process.stdout.listenerCount("error") === 0) {
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      // A reader such as `head` may leave early; that changes nothing about the findings.
      if (error.code === "EPIPE") return;
      process.stderr.write(`tfkubelint: standard output cannot be written: ${causeOf(error)}\n`);
      isOutputLost = true;
      process.exitCode = EXIT.incomplete;
    });
  }
  process.stdout.write(text);
}

if (process.argv[2] === AS_THREAD) serveAsThread();
else
  void main(process.argv.slice(2), {
    cwd: process.cwd(),
    program: process.argv[1],
    out,
    err: (text) => void process.stderr.write(text),
    get isInteractive() {
      return process.stderr.isTTY && env.TERM !== "dumb";
    },
    get colour() {
      return !env.NO_COLOR && (env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : process.stdout.isTTY && env.TERM !== "dumb");
    },
  }).then((code) => {
    if (!isOutputLost) process.exitCode = code;
  });
