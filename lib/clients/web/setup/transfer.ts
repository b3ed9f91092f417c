import type { MarketStatus } from "../../../api/markets/schemas.ts";
import { pause } from "../../api-client/client.ts";
import { ServiceError } from "../../api-client/service-error.ts";
import { client } from "../client.ts";
import { POLL_MS, queryClient } from "../parts/queries.ts";
import { sizeText } from "../words.ts";

export interface Step {
  text: string;
  value: number;
}

/** A file, under the name that the market file gives it. */
export interface Named {
  name: string;
  content: Blob;
}

const STAGES = {
  reading: "Reading your tables…",
  mining: "Reading the reviews…",
  indexing: "Working out who competes…",
};

export const buildProgress = ({ stage = "reading", progress }: MarketStatus): Step => ({
  text: STAGES[stage],
  value: progress,
});

const MOST_TRIES = 4;

const announced = ({ name, content }: Named) => ({ name, size: content.size });

/** The address is signed, so no token goes with it. Only XMLHttpRequest reports an upload's progress everywhere. */
function send(url: string, content: Blob, onSent: (bytes: number) => void): Promise<number> {
  return new Promise((resolve) => {
    const sending = new XMLHttpRequest();
    sending.upload.onprogress = ({ loaded }) => onSent(loaded);
    sending.onloadend = () => resolve(sending.status);
    sending.open("PUT", url);
    sending.send(content);
  });
}

/** S3 now and then answers 500 or 503, or drops the connection, and expects another try. */
async function put(url: string, { name, content }: Named, onSent: (bytes: number) => void): Promise<void> {
  for (let tries = 1; ; tries++) {
    const status = await send(url, content, onSent);
    if (status >= 200 && status < 300) return;
    if (tries === MOST_TRIES || (status > 0 && status < 500)) break;
    await pause(POLL_MS * 2 ** tries);
  }
  const message =
    "It could not be sent. Check your connection or, if you have saved it since choosing it, choose it again.";
  throw new ServiceError({ file: name, detail: message });
}

const warnOfLeaving = (event: Event): void => event.preventDefault();

async function putAll(files: Named[], urls: string[], onStep: (step: Step) => void): Promise<void> {
  const total = files.reduce((sum, { content }) => sum + content.size, 0);
  let done = 0;
  addEventListener("beforeunload", warnOfLeaving);
  try {
    for (const [at, file] of files.entries()) {
      const text = `Sending ${file.name} (${sizeText(file.content.size)})…`;
      onStep({ text, value: done / total });
      await put(urls[at], file, (sent) => onStep({ text, value: (done + sent) / total }));
      done += file.content.size;
    }
  } finally {
    removeEventListener("beforeunload", warnOfLeaving);
  }
}

/** Gives the id of the job that drafts a market from these tables. */
export async function startDraft(
  items: File,
  reviews: File | undefined,
  onStep: (step: Step) => void,
): Promise<string> {
  const files = [items, reviews].flatMap((file) => (file ? [{ name: file.name, content: file }] : []));
  const sizes = files.map(announced);
  const draft = await client.call("POST /v1/drafts", { body: { items: sizes[0], reviews: sizes[1] } });
  await putAll(files, [draft.items?.url ?? "", draft.reviews?.url ?? ""], onStep);
  return (
    await client.call("POST /v1/drafts/{draft}", {
      draft: draft.id,
      body: { items: items.name, reviews: reviews?.name },
    })
  ).id;
}

/** Resolves when the market is served from these files. */
export async function uploadMarket(
  market: string,
  marketFile: Named,
  files: Named[],
  onStep: (step: Step) => void,
): Promise<void> {
  const upload = await client.call("POST /v1/markets/{market}/uploads", {
    market,
    body: { marketFile: announced(marketFile), files: files.map(announced) },
  });
  await putAll(
    [...files, marketFile],
    [...upload.files, upload.marketFile].map(({ url }) => url),
    onStep,
  );
  for (;;) {
    const status = await queryClient.fetchQuery({
      queryKey: ["GET /v1/markets/{market}", { market }, undefined],
      queryFn: () => client.call("GET /v1/markets/{market}", { market }),
      staleTime: 0,
    });
    if (status.upload !== upload.id)
      throw new ServiceError({ detail: "A newer upload of this market has replaced this one." });
    if (status.error) throw ServiceError.of(status.error);
    if (status.state === "ready") return;
    onStep(buildProgress(status));
    await pause(POLL_MS);
  }
}
