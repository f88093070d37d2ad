import { groupBy } from "../../../support/group-by.js";
import { spend, unavailable } from "../evaluation.js";
import { type CelValue, is } from "../values.js";
import { CONVERSIONS } from "./conversions.js";
import { FORMAT_TEXT } from "./format-text.js";
import { LISTS } from "./lists.js";
import { NAMED_FORMATS } from "./named-formats.js";
import { NETWORKS } from "./networks.js";
import { OPERATORS } from "./operators.js";
import { OPTIONALS } from "./optionals.js";
import { noOverload, type Overload, takes } from "./overload.js";
import { QUANTITIES } from "./quantities.js";
import { STRINGS } from "./strings.js";
import { TIMES } from "./times.js";
import { URLS } from "./urls.js";
import { VERSIONS } from "./versions.js";

/** CEL's own functions, and those of the libraries in k8s.io/apiserver/pkg/cel/environment but for the authorizer's. */
export const FUNCTIONS: ReadonlyMap<string, readonly Overload[]> = groupBy(
  [
    OPERATORS,
    CONVERSIONS,
    STRINGS,
    FORMAT_TEXT,
    LISTS,
    OPTIONALS,
    TIMES,
    QUANTITIES,
    NETWORKS,
    URLS,
    VERSIONS,
    NAMED_FORMATS,
  ].flat(),
  ({ name }) => name,
);

export function lacksFunction(name: string): never {
  return unavailable(`it calls ${name.replace(/^\./, "")}(), which tfkubelint does not know`);
}

export function callFunction(name: string, args: readonly CelValue[]): CelValue {
  const chosen = (FUNCTIONS.get(name) ?? lacksFunction(name)).find((one) => takes(one, args));
  for (const value of args) if (is(value, "string") || is(value, "bytes")) spend(value.length / 10);
  return chosen ? chosen.run(args) : noOverload(name, args);
}
