import { counted, label, spoken, whole } from "../../../core/wording.ts";
import { plainTag, tag } from "../../../markets/insights/markup.ts";
import type { Groups as Answer } from "../../../markets/insights/schemas.ts";
import { table } from "../../../markets/insights/topic-table.ts";
import { ratingText, shareText } from "../../../markets/insights/wording.ts";
import { setParams, useParams } from "../address.ts";
import { useMarket } from "../markets/market.ts";
import { Select } from "../parts/controls.tsx";
import { NextPage } from "../parts/lists.tsx";
import { Card } from "../parts/page.tsx";
import { usePages } from "../parts/queries.ts";
import { Loaded } from "../parts/states.tsx";
import { NEW_SUBJECT } from "./choices.tsx";
import { Drawn } from "./drawn.tsx";
import { useChangedLink, usePeriod, useSubject } from "./question.ts";

const MOST_TOPICS = 6;

function GroupTable({ pages }: { pages: Answer[] }) {
  const link = useChangedLink();
  const subject = useSubject();
  const [{ by, scale, features }] = pages;
  const groups = pages.flatMap((page) => page.groups);
  const mentions = (feature: string) =>
    pages[0].groups.reduce((sum, group) => sum + group.features[feature].mentions, 0);
  const topics = features.toSorted((a, b) => mentions(b) - mentions(a)).slice(0, MOST_TOPICS);
  const head = [
    "Name",
    "#Items",
    "#Reviews",
    scale && "#Rating",
    ...topics.map((topic) => `#${label(topic)}`),
    subject && "Compare",
  ];
  const rows = groups.map((one) => {
    const group = `${by}=${one.name}`;
    return [
      tag("a", { href: link({ ...NEW_SUBJECT, group }) }, one.name),
      whole(one.items),
      whole(one.reviews),
      ratingText(one, scale),
      ...topics.map((topic) => {
        const { positive, mentions } = one.features[topic];
        return [shareText(positive, mentions), mentions > 0 && plainTag("small", `of ${whole(mentions)}`)];
      }),
      group !== subject?.group &&
        tag(
          "a",
          { href: link({ vs: undefined, vsGroup: group }), "aria-label": `Use as rival: ${one.name}` },
          "Use as rival",
        ),
    ];
  });
  return <Drawn markup={table("Groups", head, rows)} />;
}

export function Groups() {
  const { market, version } = useMarket();
  const query = { by: useParams().get("by") ?? undefined, ...usePeriod(), limit: 10 };
  const found = usePages("GET /v1/markets/{market}/groups", { market, query }, version);
  return (
    <Loaded query={found}>
      {({ pages: [{ by, choices, total }], pages }) =>
        by !== undefined && (
          <Card
            title={`By ${spoken(by)}`}
            lead={`${counted(total, "group")}, the most reviewed first. Under a topic is the share of its mentions that are positive.`}
            actions={
              <Select
                label="Group by"
                hideLabel
                value={by}
                options={choices.map((name) => [name, label(name)])}
                onChange={(name) => setParams({ by: name })}
              />
            }
          >
            <GroupTable pages={pages} />
            <NextPage query={found} />
          </Card>
        )
      }
    </Loaded>
  );
}
