import { main } from "./main.js";
import { StandardOutput } from "./standard-output.js";
import { AS_THREAD } from "./terminal.js";
import { serveAsThread } from "./threads.js";

// No stack is ever shown, and evaluating throws many errors.
Error.stackTraceLimit = 0;

const { env } = process;
const output = new StandardOutput();

if (process.argv[2] === AS_THREAD) serveAsThread();
else
  void main(process.argv.slice(2), {
    cwd: process.cwd(),
    program: process.argv[1],
    out: (text) => output.write(text),
    err: (text) => void process.stderr.write(text),
    get isInteractive() {
      return process.stderr.isTTY && env.TERM !== "dumb";
    },
    get colour() {
      return !env.NO_COLOR && (env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : output.isTerminal && env.TERM !== "dumb");
    },
  }).then((code) => {
    if (!output.isLost) process.exitCode = code;
    // All is written by then. Left to itself, Node would still free every object, one by one.
    process.once("beforeExit", () => process.exit());
  });
