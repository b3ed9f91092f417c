import { Logger } from "@aws-lambda-powertools/logger";
import { Metrics, MetricUnit } from "@aws-lambda-powertools/metrics";
import { type Log, METRICS_NAMESPACE } from "../platform.ts";

/** JSON lines and embedded metrics. POWERTOOLS_SERVICE_NAME tells deployments apart. */
export function powertoolsLog(): Log {
  const logger = new Logger();
  const metrics = new Metrics({ namespace: METRICS_NAMESPACE });
  return {
    write: (level, message, fields = {}) => logger[level](message, fields),
    count(metric, value = 1) {
      metrics.addMetric(metric, MetricUnit.Count, value);
      metrics.publishStoredMetrics();
    },
  };
}
