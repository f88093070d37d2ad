import { annotationsIn, passedAnnotations } from "../../kubernetes/annotations/annotations.js";
import { meantKey } from "../../kubernetes/annotations/keys.js";
import { defineRule } from "../api.js";
import { keyAlone } from "../shared/key-place.js";

export default defineRule({
  id: "annotation-key",
  summary: "An annotation's key should not be a near miss of one that a controller reads",
  level: "warning",
  check({ cluster, report }) {
    for (const { object, key, value } of annotationsIn(cluster)) {
      const meant = meantKey(key);
      if (meant === undefined || value.parent?.get(meant).isSet) continue;
      report({
        at: keyAlone(value),
        message: `${object} has the annotation ${value.quotedName}, which its controller does not read`,
        help: `did you mean "${meant}"?`,
      });
    }
    const passed = passedAnnotations(cluster);
    for (const { release, key, at, isSetting } of passed) {
      const meant = meantKey(key);
      if (meant === undefined || passed.some((other) => other.release === release && other.key === meant)) continue;
      report({
        at: isSetting ? at : keyAlone(at),
        message: `${release} passes the annotation ${isSetting ? `in ${at}` : at.quotedName}, which its controller does not read`,
        help: `did you mean "${meant}"?`,
      });
    }
  },
});
