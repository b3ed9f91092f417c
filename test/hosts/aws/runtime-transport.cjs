// Stands in for the native part of AWS's runtime interface client, which only carries events and replies over HTTP,
// and takes minutes to compile. Here they go over the channel to the test's process.

const trueNow = Date.now;

function tell(message) {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  process.send({ ...message, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 });
}

let isReady = false;
exports.next = () =>
  new Promise((resolve) => {
    process.once("message", ({ event, id, timeoutMs, laterMs }) => {
      Date.now = () => trueNow() + laterMs;
      const headers = {
        "lambda-runtime-aws-request-id": id,
        "lambda-runtime-deadline-ms": String(Date.now() + timeoutMs),
        "lambda-runtime-invoked-function-arn": process.env.AWS_LAMBDA_FUNCTION_NAME,
      };
      resolve({ bodyJson: JSON.stringify(event), headers });
    });
    if (!isReady) tell({});
    isReady = true;
  });
exports.done = (_id, result) => tell({ result });
exports.error = (_id, error) => tell({ error });

process.on("disconnect", () => process.exit());
