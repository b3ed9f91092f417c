import type { Consumer } from "../../platform/consumer.ts";
import { singleCoreModel } from "../../platform/model/language-model.ts";
import { UNCHANGED } from "../../platform/records.ts";
import { minePart } from "../indexing/mine/mine-part.ts";
import {
  buildStep,
  changeUpload,
  liveUpload,
  type PartMessage,
  PROGRESS,
  readOf,
  readWork,
  sendNextWork,
} from "./build-step.ts";
import { encodingStore } from "./encoding-store.ts";
import { minedKey, vectorsKey, workKey } from "./layout.ts";
import type { Upload } from "./market-record.ts";

const awaits = ({ stage, minedParts }: Upload, part: number): boolean =>
  stage === "mining" && !minedParts?.includes(part);

function withPartMined(upload: Upload, part: number): Partial<Upload> {
  const minedParts = [...(upload.minedParts ?? []), part];
  const share = minedParts.length / (upload.parts ?? 1);
  const progress = PROGRESS.mining + share * (PROGRESS.indexing - PROGRESS.mining);
  return { minedParts, progress, stage: share < 1 ? "mining" : "indexing" };
}

export const onPart: Consumer<PartMessage> = ({ part, ...build }, platform, delivery) =>
  buildStep(platform, build, delivery, async () => {
    let upload = await liveUpload(platform, build);
    if (upload && awaits(upload, part)) {
      readOf(upload);
      const [setup, reviews] = await Promise.all([
        readWork(platform, workKey(build, "setup")),
        readWork(platform, workKey(build, `parts/${part}`)),
      ]);
      const { mentions, vectors } = await minePart(
        setup,
        reviews,
        singleCoreModel,
        encodingStore(platform, build, part),
      );
      await platform.data.put(vectorsKey(build, part), vectors);
      await platform.data.put(minedKey(build, part), mentions);
      upload = await changeUpload(platform, build, (current) =>
        awaits(current, part) ? withPartMined(current, part) : UNCHANGED,
      );
    }
    if (upload?.stage === "indexing") await sendNextWork(platform, build, upload);
  });
