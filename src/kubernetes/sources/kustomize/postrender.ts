import path from "node:path";
import type { ResourceInstance } from "../../../terraform/instances/resource-instance.js";
import type { Field } from "../../model/field.js";
import { handoverOf } from "../../model/handover.js";
import { plainOrigin } from "../../origins/origin.js";
import type { Rework } from "../../releases/release.js";
import { ownerOf } from "../resource-owner.js";
import { Attempt } from "./attempt.js";
import { builderOf } from "./builder.js";
import { asInput, asSent } from "./rework.js";

const NAME = String.raw`"?([\w./-]+)"?`;
const HARMLESS = /^(#.*|set( [-+]?\w+)+|rm( -f)? "?[\w./-]+"?|)$/;
const GOES_HOME = /^cd "?\$\(dirname "?\$(0|\{0\}|\{BASH_SOURCE\[0\]\})"?\)"?( \|\| exit( 1)?)?$/;
const GOES_TO = new RegExp(`^cd ${NAME}( \\|\\| exit( 1)?)?$`);
const SAVES_INPUT = new RegExp(`^cat( <&0| -| /dev/stdin)? ?> ?${NAME}$`);
const BUILDS = new RegExp(`^(exec )?(kustomize build|kubectl kustomize)( ${NAME})?$`);

interface Pipeline {
  /** The file that gets the chart's objects. */
  readonly input: string;
  readonly folder: string;
}

/** Nothing unless all that a script does is to save its input and to run kustomize. */
function pipelineOf(script: string, home: string, start: string): Pipeline | undefined {
  let [cwd, input, folder]: [string, string?, string?] = [start];
  for (const command of script.split("\n").flatMap((line) => (line.trim().startsWith("#") ? [] : line.split(/&&|;/)))) {
    const words = command.trim().replace(/\s+/g, " ");
    const [target, saved, built] = [GOES_TO.exec(words)?.[1], SAVES_INPUT.exec(words)?.[2], BUILDS.exec(words)];
    if (GOES_HOME.test(words)) cwd = home;
    else if (target !== undefined) cwd = path.resolve(cwd, target);
    else if (saved !== undefined && input === undefined) input = path.resolve(cwd, saved);
    else if (built && input !== undefined && folder === undefined) folder = path.resolve(cwd, built[4] ?? ".");
    else if (!HARMLESS.test(words)) return undefined;
  }
  return input !== undefined && folder !== undefined ? { input, folder } : undefined;
}

/** What the `postrender` of a release does, if it plainly runs kustomize. The script is read, and never run. */
export function kustomizingPostrender(instance: ResourceInstance, postrender: Field): Rework | undefined {
  const [block = postrender] = postrender.items();
  const { configuration } = instance.module;
  const { text } = block.get("binary_path");
  const script =
    text?.includes("/") && block.get("args").isEmpty ? configuration.run.access.resolvePath(text) : undefined;
  if (!script || block.when.length > postrender.owner.when.length || configuration.loader.files.kind(script) !== "file")
    return undefined;
  const content = Buffer.from(configuration.loader.files.read(script)).toString();
  const pipeline = pipelineOf(content, path.dirname(script), configuration.root.declarations.directory);
  if (!pipeline) return undefined;
  const owner = ownerOf(instance);
  return (chart, sent) => {
    const builder = builderOf(configuration);
    const attempt = new Attempt(configuration, handoverOf(configuration), owner);
    const at = block.range;
    const built = attempt.run(() => {
      const [folder = "", input = ""] = [pipeline.folder, pipeline.input].map((one) =>
        builder.files.resolve(one, ".", at),
      );
      const written = new Map([[input, asInput(chart, sent)]]);
      return attempt.noted(
        builder.build(folder, builder.kustomizationIn(folder, at), { at, isRootOnly: true, written }),
      );
    });
    const namespaceOf = (written: Field): Field => (written.isEmpty ? chart.release.namespace : written);
    return built && asSent(built.objects, plainOrigin(owner, { namespaceOf, dropsUnknownField: () => true }));
  };
}
