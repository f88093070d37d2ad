import ipaddr from "ipaddr.js";
import { isJson } from "../../support/is-json.js";

interface Syntax {
  /** For a message. */
  readonly expected: string;
  fits(text: string): boolean;
}

const DURATION = /^[-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|\u00b5s|\u03bcs|ms|s|m|h))+)$/;
const INTEGER = /^[-+]?\d+$/;

function matching(form: RegExp, expected: string): Syntax {
  return { expected, fits: (text) => form.test(text) };
}

export function listIn(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** Each takes all that the controllers' own parsers take. */
export const FORMS = {
  bool: matching(/^([01tTfF]|true|True|TRUE|false|False|FALSE)$/, '"true" or "false"'),
  integer: matching(INTEGER, "a whole number, without a unit"),
  duration: matching(DURATION, 'a duration in h, m or s, such as "2160h"'),
  "seconds or duration": {
    expected: 'seconds, or a duration in h, m or s, such as "5m"',
    fits: (text) => INTEGER.test(text) || DURATION.test(text),
  },
  size: matching(/^ *\d[\d ]*([bkmg] *)?$/i, 'a size with k, m or g, such as "50m"'),
  json: { expected: "JSON", fits: isJson },
  pairs: {
    expected: "KEY=VALUE pairs, with commas between them",
    fits: (text) => listIn(text.replace(/\\./gs, "x")).every((pair) => pair.indexOf("=") > 0),
  },
  networks: {
    expected: "addresses or CIDR ranges, with commas between them",
    fits: (text) => listIn(text).every((one) => ipaddr.isValid(one) || ipaddr.isValidCIDR(one)),
  },
  middlewares: {
    expected: "names that end in their provider, such as NAMESPACE-NAME@kubernetescrd",
    fits: (text) => listIn(text).every((name) => name.includes("@")),
  },
  "namespace/name": matching(/^[^/]*\/[^/]+$/, "NAMESPACE/NAME"),
  email: matching(/.@./, "the email address of a Google service account"),
  "role ARN": matching(/^\s*arn:[\w-]+:iam::[^:]+:role\/./, "the ARN of an IAM role"),
} satisfies Record<string, Syntax>;

export type Form = keyof typeof FORMS;
