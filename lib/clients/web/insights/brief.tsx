import { useMutation } from "@tanstack/react-query";
import { briefPage } from "../../../markets/insights/brief/page.ts";
import { client } from "../client.ts";
import { useAnswer, useMarket } from "../markets/market.ts";
import { Button } from "../parts/controls.tsx";
import { useTitle } from "../parts/page.tsx";
import { ErrorNotice, Loaded } from "../parts/states.tsx";
import { ChooseSubject, OtherSubjects, PeriodChoice, StartAgain } from "./choices.tsx";
import { Drawn } from "./drawn.tsx";
import { useComparison, useEvidenceLink, usePeriod, useSubject } from "./question.ts";
import { Sentences } from "./sentences.tsx";

function OfSubject() {
  const { market } = useMarket();
  const question = { ...useComparison(), ...usePeriod() };
  const query = useAnswer("brief", question);
  const link = useEvidenceLink();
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
              <PeriodChoice dates={brief.opinions.dates} usual="The usual" />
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
            {download.error && <ErrorNotice error={download.error} />}
            <Drawn markup={briefPage(brief, link)} />
            <Sentences />
          </>
        )}
      </Loaded>
    </>
  );
}

export default function Brief() {
  if (useSubject()) return <OfSubject />;
  return <ChooseSubject view="brief" lead="One page for the boss: where you stand, what moved and what to do next." />;
}
