import { Link } from "wouter";
import { capital, counted, whole } from "../../../core/wording.ts";
import type { Groups as Answer } from "../../../markets/insights/schemas.ts";
import { numeric, remarked, Sheet } from "../../../markets/insights/views/tables.tsx";
import { ratingText, shareText, titleOf } from "../../../markets/insights/wording.ts";
import { setParams, useParams } from "../address.ts";
import { useMarket } from "../markets/market.ts";
import { NEW_SUBJECT, useReviewChoice } from "../markets/view-state.ts";
import { Select } from "../parts/controls.tsx";
import { NextPage } from "../parts/lists.tsx";
import { Card } from "../parts/page.tsx";
import { usePages } from "../parts/queries.ts";
import { Loaded } from "../parts/states.tsx";
import { useChangedLink, useSubject } from "./question.ts";

const MOST_TOPICS = 6;

function GroupTable({ pages }: { pages: Answer[] }) {
  const link = useChangedLink();
  const subject = useSubject();
  const [{ by, scale, features }] = pages;
  const groups = pages.flatMap((page) => page.groups);
  const mentions = (feature: string) =>
    pages[0].groups.reduce((sum, group) => sum + group.features[feature].mentions, 0);
  const topics = features.toSorted((a, b) => mentions(b) - mentions(a)).slice(0, MOST_TOPICS);
  type Group = Answer["groups"][number];
  const share =
    (topic: string) =>
    ({
      features: {
        [topic]: { positive, mentions },
      },
    }: Group) =>
      remarked(shareText(positive, mentions), mentions > 0 && `of ${whole(mentions)}`);
  const asRival = ({ name }: Group) =>
    `${by}=${name}` !== subject?.group && (
      <Link
        href={link({ vs: undefined, alone: undefined, vsGroup: `${by}=${name}` })}
        aria-label={`Use as rival: ${name}`}
      >
        Use as rival
      </Link>
    );
  return (
    <Sheet<Group>
      name="Groups"
      rows={groups}
      keyOf={({ name }) => name}
      columns={[
        {
          title: "Name",
          cell: ({ name }) => <Link href={link({ ...NEW_SUBJECT, group: `${by}=${name}` })}>{name}</Link>,
        },
        numeric("Items", ({ items }) => whole(items)),
        numeric("Reviews", ({ reviews }) => whole(reviews)),
        scale && numeric("Rating", (group) => ratingText(group, scale)),
        ...topics.map((topic) => numeric(titleOf(pages[0], topic), share(topic))),
        subject && { title: "Compare", cell: asRival },
      ]}
    />
  );
}

export function Groups() {
  const { market, version, labelOf } = useMarket();
  const query = { by: useParams().get("groupBy") ?? undefined, ...useReviewChoice(), limit: 10 };
  const found = usePages("GET /v1/markets/{market}/groups", { market, query }, version);
  return (
    <Loaded query={found}>
      {({ pages: [{ by, choices, total }], pages }) =>
        by !== undefined && (
          <Card
            title={`By ${labelOf(by)}`}
            lead={`${counted(total, "group")}, the most reviewed first. Under a topic is the share of its mentions that are positive.`}
            actions={
              <Select
                label="Group by"
                hideLabel
                value={by}
                options={choices.map((name) => [name, capital(labelOf(name))])}
                onChange={(name) => setParams({ groupBy: name })}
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
