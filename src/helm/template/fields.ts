import { type Data, Dict, Opaque, TemplateFailure, Text, Traced, Unknown } from "../data/data.js";
import { wrongShape } from "../data/inspect.js";
import { unknownFrom } from "../data/trace.js";

/** `receiver.name`, which may be a method that takes `args`. */
export function fieldOf(receiver: Data, name: string, args: readonly Data[] | undefined): Data {
  const methods = receiver instanceof Opaque ? receiver.methods : receiver instanceof Dict && receiver.type?.methods;
  const method = methods && methods.get(name);
  if (method) return method(args ?? []);
  if (receiver instanceof Dict) {
    // Helm's objects have more fields than charts use.
    if (receiver.type?.isStruct && !receiver.has(name)) return unknownFrom([receiver]);
    if (args) throw new TemplateFailure(`gives arguments to .${name}, which is no function`);
    return receiver.member(name);
  }
  if (receiver === undefined || (receiver instanceof Traced && receiver.data === undefined)) return receiver;
  if (receiver instanceof Unknown) return unknownFrom([receiver]);
  // Numbers and dates of Go's own types have methods.
  if (receiver instanceof Text && !receiver.isKnown) return unknownFrom([receiver]);
  throw wrongShape("map", receiver, `a map with the key "${name}"`);
}
