import type { Piece } from "../../helm/data/data.js";
import type { ChartDocument } from "../../helm/render/render.js";
import { copyWith } from "../../values/copy.js";
import type { ReleaseChart } from "../releases/release-chart.js";
import { type Origin, plainOrigin } from "./origin.js";

function hasStockSchema(chart: ReleaseChart, { chart: own, text, switches }: ChartDocument): boolean {
  if (chart.isEditable(own) || switches.length > 0) return false;
  const start = text.pieces.findIndex((piece) => piece.text.includes("openAPIV3Schema:"));
  return start >= 0 && !text.pieces.slice(start).some(({ source, guard }) => source?.at ?? guard?.switches.length);
}

function isStock(chart: ReleaseChart, { chart: own, text }: ChartDocument): boolean {
  const isUsers = ({ at, source, guard }: Piece): boolean => Boolean(at ?? source?.at ?? guard?.switches.length);
  return !chart.isEditable(own) && !text.pieces.some(isUsers);
}

/** The origin of one document of a release. `givesWay`: Helm leaves or replaces one that exists, as for hooks and `crds`. */
export function chartOrigin(chart: ReleaseChart, document: ChartDocument, givesWay: boolean): Origin {
  const { owner, options, namespace } = chart.release;
  const takesOver = options.takesOwnership.text !== "false";
  return plainOrigin(owner, {
    header: chart.at.range,
    template: { chart, document },
    hasStockSchema: hasStockSchema(chart, document),
    isStock: isStock(chart, document),
    whenItExists: givesWay || takesOver ? "shares" : "fails",
    namespaceOf(written) {
      const isOfRelease = written.isEmpty || written.compare(namespace) === "same";
      if (isOfRelease) return written.with(copyWith(namespace.value, { at: namespace.value.at ?? owner.header }));
      return written.value.when ? written.with({ kind: "unknown", at: written.range }) : written;
    },
    dropsUnknownField: () => true,
  });
}
