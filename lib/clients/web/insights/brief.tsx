import { useMutation } from "@tanstack/react-query";
import { BriefPage } from "../../../markets/insights/brief/page.tsx";
import { client } from "../client.ts";
import { useAnswer, useMarket } from "../markets/market.ts";
import { Button } from "../parts/controls.tsx";
import { useTitle } from "../parts/page.tsx";
import { ErrorNotice, Loaded } from "../parts/states.tsx";
import { ChooseSubject, OtherSubjects, ReviewChoice, RivalChoice, StartAgain } from "./choices.tsx";
import { useComparison, useSubject } from "./question.ts";
import { WithSentences } from "./sentences.tsx";

function OfSubject() {
  const { market } = useMarket();
  const question = useComparison();
  const query = useAnswer("brief", question);
  const download = useMutation({
    async mutationFn(ending: string) {
      const { files = [] } = await client.finish(
        await client.call("POST /v1/markets/{market}/briefs", { market, body: question }),
      );
      const [{ name, url }] = files.filter((file) => file.name.endsWith(ending));
      Object.assign(document.createElement("a"), { href: url, download: name }).click();
    },
  });
  useTitle(`${query.data?.opinions.subject.name ?? market}: competitor brief`);
  return (
    <>
      {query.error && <StartAgain title="The brief" />}
      <Loaded query={query}>
        {(brief) => (
          <>
            <div className="brief-tools">
              <div className="actions">
                <OtherSubjects />
              </div>
              <div className="actions">
                <Button
                  kind="primary"
                  icon="download"
                  disabled={download.isPending}
                  onClick={() => download.mutate(".html")}
                >
                  Page
                </Button>
                <Button icon="download" disabled={download.isPending} onClick={() => download.mutate(".xlsx")}>
                  Workbook
                </Button>
                <Button onClick={() => print()}>Print</Button>
              </div>
            </div>
            <RivalChoice opinions={brief.opinions} />
            <ReviewChoice opinions={brief.opinions} />
            {download.error && <ErrorNotice error={download.error} />}
            <BriefPage brief={brief} />
          </>
        )}
      </Loaded>
    </>
  );
}

export default function Brief() {
  if (useSubject())
    return (
      <WithSentences>
        <OfSubject />
      </WithSentences>
    );
  return <ChooseSubject view="brief" lead="One page for the boss: where you stand, what moved and what to do next." />;
}
