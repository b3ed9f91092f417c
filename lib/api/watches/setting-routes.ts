import { ConflictError } from "../../core/errors.ts";
import { pageOf, pageQuery } from "../../core/paging.ts";
import { newId } from "../../platform/ids.ts";
import { describeTarget } from "../../watches/alerts/targets.ts";
import { deleteWatch } from "../../watches/service/delete-watch.ts";
import { readWatch, WATCHES } from "../../watches/service/records.ts";
import type { AlertDelivery } from "../../watches/service/reports/report.ts";
import { createWatch, editWatch } from "../../watches/service/save-watch.ts";
import {
  newWatchBody,
  testAlertReply,
  watchEditBody,
  watchesReply,
  watchParams,
  watchSchema,
} from "../../watches/service/schemas.ts";
import { sendAlert, watchLink } from "../../watches/service/sending/send-alert.ts";
import { showWatch } from "../../watches/service/views.ts";
import { route } from "../route.ts";

export const settingRoutes = [
  route({
    method: "GET",
    path: "/v1/watches",
    operationId: "listWatches",
    tag: "Watches",
    summary: "List the watches",
    access: "read",
    query: pageQuery,
    reply: watchesReply,
    async handle({ query: { limit, cursor } }, platform) {
      const found = await platform.records.list(WATCHES, { after: cursor, limit: limit + 1 });
      const { entries, next } = pageOf(found, limit, ({ name }) => name);
      return { watches: await Promise.all(entries.map((watch) => showWatch(platform, { watch }))), next };
    },
  }),
  route({
    method: "POST",
    path: "/v1/watches",
    operationId: "createWatch",
    tag: "Watches",
    summary: "Create a watch",
    description: "It needs `rivals`, `follow` or both. Unless it is paused, its first run starts within a minute.",
    access: "admin",
    body: newWatchBody,
    status: 201,
    reply: watchSchema,
    handle: async ({ body }, platform) => showWatch(platform, await createWatch(platform, body)),
  }),
  route({
    method: "GET",
    path: "/v1/watches/{watch}",
    operationId: "getWatch",
    tag: "Watches",
    summary: "Read a watch's settings and its last run",
    access: "read",
    params: watchParams,
    reply: watchSchema,
    handle: async ({ params }, platform) => showWatch(platform, { watch: await readWatch(platform, params.watch) }),
  }),
  route({
    method: "PATCH",
    path: "/v1/watches/{watch}",
    operationId: "editWatch",
    tag: "Watches",
    summary: "Edit, pause or resume a watch",
    description:
      "Each member that is given replaces the setting whole. With `revision`, an edit that would overwrite another is refused with 409. A run under way keeps the sites and rules it began with.",
    access: "admin",
    params: watchParams,
    body: watchEditBody,
    reply: watchSchema,
    handle: async ({ params, body }, platform) => showWatch(platform, await editWatch(platform, params.watch, body)),
  }),
  route({
    method: "DELETE",
    path: "/v1/watches/{watch}",
    operationId: "deleteWatch",
    tag: "Watches",
    summary: "Delete a watch and all of its data",
    access: "admin",
    params: watchParams,
    handle: ({ params }, platform) => deleteWatch(platform, params.watch),
  }),
  route({
    method: "POST",
    path: "/v1/watches/{watch}/test-alert",
    operationId: "testAlert",
    tag: "Watches",
    summary: "Send a test alert to each of a watch's targets, once",
    access: "admin",
    params: watchParams,
    reply: testAlertReply,
    async handle({ params }, platform) {
      const { name, targets } = await readWatch(platform, params.watch);
      if (targets.length === 0) throw new ConflictError(`The watch "${name}" has no alert targets.`);
      const alert = {
        id: `test-${newId(platform)}`,
        type: "news" as const,
        watch: name,
        title: `${name}: a test`,
        summary: ["This is a test. The watch's news will arrive here."],
        link: watchLink(platform, name),
        payload: { test: true, sites: [] },
      };
      const sent = targets.map(async ({ id, target }): Promise<AlertDelivery> => {
        const delivery = await sendAlert(platform, alert, target, { isTest: true });
        const shown = { id: alert.id, target: id, label: describeTarget(target, targets), attempts: 1 };
        return delivery.outcome === "delivered"
          ? { ...shown, state: "delivered", note: delivery.note }
          : { ...shown, state: "failed", reason: delivery.reason };
      });
      return { alerts: await Promise.all(sent) };
    },
  }),
];
