import { scheduleFault } from "../../kubernetes/api/schedule.js";
import { defineRule } from "../api.js";

const TIME_ZONE = /^(CRON_)?TZ=\S+\s+/;

export default defineRule({
  id: "invalid-schedule",
  summary: "The schedule of a CronJob must be five cron fields or a macro",
  level: "error",
  check({ cluster, versions, report }) {
    for (const job of cluster.objects("CronJob")) {
      const at = job.get("spec", "schedule");
      if (!at.text) continue;
      const fault = scheduleFault(at.text.replace(TIME_ZONE, ""));
      if (fault) {
        report({
          at,
          message: `${at} is not a valid schedule for ${job}: ${fault}`,
          help: 'write minute, hour, day of the month, month and day of the week, as "30 2 * * 0"; Sunday is 0',
        });
      } else if (TIME_ZONE.test(at.text) && versions.kubernetesFrom("1.29")) {
        report({
          at,
          message: `the schedule of ${job} names a time zone, which Kubernetes ${versions.kubernetes} refuses in a new CronJob`,
          help: `move the zone to ${job.spell(job.get("spec", "timeZone"))}`,
        });
      }
    }
  },
});
