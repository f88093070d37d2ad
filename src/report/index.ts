import { compact } from "./compact.js";
import type { Format } from "./format.js";
import { json } from "./json.js";
import { pretty } from "./pretty.js";
import { sarif } from "./sarif.js";

export const FORMATS: ReadonlyMap<string, Format> = new Map(Object.entries({ pretty, compact, json, sarif }));
