import { compact } from "./compact.js";
import type { Format } from "./format.js";
import { github } from "./github.js";
import { gitlab } from "./gitlab.js";
import { json } from "./json.js";
import { junit } from "./junit.js";
import { markdown } from "./markdown.js";
import { pretty } from "./pretty.js";
import { sarif } from "./sarif.js";

export const FORMATS: ReadonlyMap<string, Format> = new Map(
  Object.entries({ pretty, compact, json, sarif, github, gitlab, junit, markdown }),
);
