// Runs in a function's own process, and calls its handler as Lambda's runtime does.
const [file, exported] = process.argv[2].split(".");
const handler = (await import(`${process.cwd()}/${file}.mjs`))[exported];
if (handler.length > 2) throw new Error("Lambda's Node 24 refuses a handler that takes a callback.");

const trueNow = Date.now;

process.on("message", async ({ event, context, timeoutMs, laterMs }) => {
  Date.now = () => trueNow() + laterMs;
  const deadline = trueNow() + timeoutMs;
  try {
    process.send({
      result: await handler(event, { ...context, getRemainingTimeInMillis: () => deadline - trueNow() }),
    });
  } catch (error) {
    process.send({ error: error.stack });
  }
});
process.on("disconnect", () => process.exit());
process.send({});
