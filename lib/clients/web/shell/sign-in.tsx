import { useState } from "react";
import { Button, Checkbox, Form, Input } from "../parts/controls.tsx";
import { Logo } from "../parts/icon.tsx";
import { Heading } from "../parts/page.tsx";
import { ErrorNotice } from "../parts/states.tsx";
import { signIn } from "../session.ts";

const REFUSED = new Error("That token was not accepted. Check it, and try again.");

export function SignIn({ refused }: { refused?: boolean }) {
  const [token, setToken] = useState("");
  const [stay, setStay] = useState(false);
  return (
    <main className="sign-in">
      <div className="card">
        <Logo />
        <Heading title="Sign in to Compset" lead="See who your competitors are, why, and what they changed." />
        <Form onSubmit={() => signIn(token.trim(), { stay })}>
          {refused && <ErrorNotice error={REFUSED} />}
          <Input
            label="Access token"
            hint="Ask whoever runs Compset for you. On your own computer, open the link that it printed when it started."
            type="password"
            autoComplete="current-password"
            autoFocus
            required
            value={token}
            onChange={setToken}
          />
          <Checkbox checked={stay} onChange={setStay}>
            Stay signed in on this device
          </Checkbox>
          <Button type="submit" kind="primary">
            Sign in
          </Button>
        </Form>
      </div>
    </main>
  );
}
