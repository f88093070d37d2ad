import { parse } from "@cdktf/hcl2json";

/** What HashiCorp's own parser makes of a text; nothing if it finds the syntax wrong. */
export async function referenceParse(text: string): Promise<{ json?: Record<string, unknown> } | undefined> {
  try {
    return { json: await parse("input.tf", text) };
  } catch (error) {
    // Valid HCL can fail later, on the way to JSON: an attribute and a block of one name, say.
    return String(error).includes("parse config") ? undefined : {};
  }
}
