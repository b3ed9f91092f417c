import type { MarketStatus } from "../../../api/markets/schemas.ts";
import type { Draft } from "../../../markets/draft/schema.ts";
import type { Job } from "../../../platform/jobs/schema.ts";
import { pause } from "../../api-client/client.ts";
import { followUpload } from "../../api-client/follow-upload.ts";
import type { BodyOf } from "../../api-client/operations.ts";
import { ServiceError } from "../../api-client/service-error.ts";
import { linkRenewer, type UploadLink } from "../../api-client/upload-links.ts";
import { client } from "../client.ts";
import { POLL_MS } from "../parts/queries.ts";
import { sizeText } from "../words.ts";

export interface Step {
  text: string;
  value: number;
}

export type OnStep = (step: Step) => void;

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

async function putAll(files: Named[], links: UploadLink[], onStep: OnStep): Promise<void> {
  const urlOf = linkRenewer(client);
  const total = files.reduce((sum, { content }) => sum + content.size, 0);
  let done = 0;
  addEventListener("beforeunload", warnOfLeaving);
  try {
    for (const [at, file] of files.entries()) {
      const text = `Sending ${file.name} (${sizeText(file.content.size)})…`;
      onStep({ text, value: done / total });
      await put(await urlOf(links[at], file.content.size), file, (sent) =>
        onStep({ text, value: (done + sent) / total }),
      );
      done += file.content.size;
    }
  } finally {
    removeEventListener("beforeunload", warnOfLeaving);
  }
}

const asNamed = (file: File): Named => ({ name: file.name, content: file });

async function draftOf(job: Job, onStep: OnStep): Promise<Draft> {
  return (await client.finish<Draft>(job, (value) => onStep({ text: "Looking through your files…", value }))).result;
}

/** The files that were last sent for a draft. An answer to a question reads them again, without sending them. */
let sent: { files: File[]; id: string } | undefined;

export async function draftFiles(
  files: File[],
  set: Record<string, string> | undefined,
  onStep: OnStep,
): Promise<Draft> {
  let id = sent?.files.length === files.length && sent.files.every((file, at) => file === files[at]) && sent.id;
  sent = undefined;
  if (!id) {
    const named = files.map(asNamed);
    const draft = await client.call("POST /v1/drafts", { body: { files: named.map(announced) } });
    await putAll(named, draft.files, onStep);
    id = draft.id;
  }
  const body = { files: files.map(({ name }) => name), set };
  const draft = await draftOf(await client.call("POST /v1/drafts/{draft}", { draft: id, body }), onStep);
  sent = { files, id };
  return draft;
}

export const draftStoredFiles = async (market: string, onStep: OnStep): Promise<Draft> =>
  draftOf(await client.call("POST /v1/markets/{market}/drafts", { market }), onStep);

async function untilServed(market: string, upload: string, onStep: OnStep): Promise<void> {
  const status = await followUpload(client, market, upload, (now) => onStep(buildProgress(now)));
  if (status.error) throw ServiceError.of(status.error);
}

export interface Upload extends Pick<BodyOf<"POST /v1/markets/{market}/uploads">, "keepFilesOf" | "ifUpload"> {
  market: string;
  marketFile: Named;
  files: Named[];
  onBegun(id: string): void;
}

/** Resolves when the market is served from these files. */
export async function uploadMarket(
  { market, marketFile, files, onBegun, ...rest }: Upload,
  onStep: OnStep,
): Promise<void> {
  const body = { marketFile: announced(marketFile), files: files.map(announced), ...rest };
  const upload = await client.call("POST /v1/markets/{market}/uploads", { market, body });
  onBegun(upload.id);
  await putAll([...files, marketFile], [...upload.files, upload.marketFile], onStep);
  await untilServed(market, upload.id, onStep);
}

export interface AddedReviews {
  market: string;
  files: File[];
  item?: string;
  set?: Record<string, string>;
}

export async function addReviews({ market, files, ...rest }: AddedReviews, onStep: OnStep): Promise<void> {
  const named = files.map(asNamed);
  const body = { files: named.map(announced), ...rest };
  const upload = await client.call("POST /v1/markets/{market}/reviews", { market, body });
  await putAll(named, upload.files, onStep);
  await untilServed(market, upload.id, onStep);
}
