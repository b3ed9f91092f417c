import { LimitError } from "../../core/errors.ts";
import { openServed } from "../../markets/service/served.ts";
import { type AnnouncedFile, announceUpload } from "../../markets/service/uploads.ts";
import { restoreVersion } from "../../markets/service/versions.ts";
import { MAX_FILE_BYTES } from "../../markets/tables/limits.ts";
import { route } from "../route.ts";
import { marketParams } from "../schemas.ts";
import * as schemas from "./schemas.ts";
import { describeVersion, marketStatus } from "./status.ts";

export function refuseOversized(files: (AnnouncedFile | undefined)[]): void {
  const oversized = files.find((file) => file && file.size > MAX_FILE_BYTES);
  if (oversized)
    throw new LimitError(`A file may hold ${MAX_FILE_BYTES / 2 ** 30} GB. Try gzip.`, { file: oversized.name });
}

const HOW_TO_FOLLOW =
  "Gives a URL for each file. The build starts when all have arrived; poll the market until this upload's " +
  "`id` has left `pending`, and read how it went in `ended`.";

export const uploadRoutes = [
  route({
    method: "POST",
    path: "/v1/markets/{market}/uploads",
    operationId: "beginUpload",
    tag: "Markets",
    summary: "Begin an upload, or a change of settings",
    description: `${HOW_TO_FOLLOW} It replaces any other with a market file that is not yet served.`,
    access: "admin",
    params: marketParams,
    body: schemas.uploadRequestSchema,
    status: 201,
    reply: schemas.uploadAddressesSchema,
    async handle({ params, body }, platform) {
      refuseOversized([body.marketFile, ...body.files]);
      const { id, marketFile, files, replaces } = await announceUpload(platform, params.market, body);
      return {
        id,
        marketFile: marketFile as (typeof files)[number],
        files,
        replaces: replaces ? describeVersion(replaces) : null,
      };
    },
  }),
  route({
    method: "POST",
    path: "/v1/markets/{market}/reviews",
    operationId: "addReviews",
    tag: "Markets",
    summary: "Begin adding reviews",
    description: `${HOW_TO_FOLLOW} A review that the market has is replaced by its new copy. While a build runs, these wait their turn.`,
    access: "admin",
    params: marketParams,
    body: schemas.addReviewsSchema,
    status: 201,
    reply: schemas.uploadAddressesSchema.pick({ id: true, files: true }),
    async handle({ params, body: { item, ...request } }, platform) {
      refuseOversized(request.files);
      const { id, files } = await announceUpload(platform, params.market, { ...request, itemId: item });
      return { id, files };
    },
  }),
  route({
    method: "POST",
    path: "/v1/upload-links",
    operationId: "renewUploadLink",
    tag: "Markets",
    summary: "Get a new URL for a file of an upload or a draft",
    access: "admin",
    body: schemas.linkRequestSchema,
    reply: schemas.linkSchema,
    async handle({ body: { key, size } }, { links }) {
      refuseOversized([{ name: key, size }]);
      return { url: await links.upload(key, size) };
    },
  }),
  route({
    method: "GET",
    path: "/v1/markets/{market}/settings",
    operationId: "getMarketSettings",
    tag: "Markets",
    summary: "The market file of the version that is served",
    description: "It lists every stored file, added reviews included. Upload a changed one with `keepFilesOf`.",
    access: "read",
    params: marketParams,
    reply: schemas.settingsSchema,
    async handle({ params }, platform) {
      const { manifest, market } = await openServed(platform, params.market);
      return { version: manifest.version, definition: market.definition };
    },
  }),
  route({
    method: "POST",
    path: "/v1/markets/{market}/restore",
    operationId: "restoreVersion",
    tag: "Markets",
    summary: "Serve an earlier version again",
    description: "It also ends an unfinished or failed upload. To do only that, name the version that is served.",
    access: "admin",
    params: marketParams,
    body: schemas.restoreRequestSchema,
    reply: schemas.marketStatusSchema,
    async handle({ params, body }, platform) {
      await restoreVersion(platform, params.market, body);
      return marketStatus(platform, params.market);
    },
  }),
];
