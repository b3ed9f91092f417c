import { consumerOf, FUNCTIONS } from "../../lib/hosts/topology/functions.ts";
import { QUEUES } from "../../lib/platform/queues.ts";
import { Cloud, HOUR, MINUTE, SECOND } from "./cloud.ts";
import { faultsByChance, noFaults, seededDice } from "./dice.ts";

const START = Date.UTC(2030, 0, 1);
const MAX_EVENTS = 100_000;
const SCHEDULED = ["scheduler", "housekeeper"];

const flush = () => new Promise((resolve) => setImmediate(resolve));

/**
 * A discrete-event simulation. Every call of a function to storage, a queue or the web waits for its turn on a virtual
 * clock, so concurrent invocations interleave at each one, and the seed decides everything.
 */
export class Simulation extends Cloud {
  time = START;
  injected = [];
  trace = [];
  /** Invocations that failed though they met no fault. With these ruled out, only faults can use up attempts. */
  unprovoked = [];
  /** Parts are small, so that builds fan out. */
  settings = { ...this.settings, partReviews: 15 };
  /** Set by a story: answers a request to the web, and hears of each invocation. */
  web;
  network = {
    open: () => ({
      fetch: async (request) => ({ ...(await this.web(request)), receivedAt: this.time }),
      close: async () => {},
    }),
  };
  random = { hex: (bytes) => Buffer.from(Array.from({ length: bytes }, () => this.between(0, 255))).toString("hex") };
  pauseAfterConflict = () => this.sleep(this.anyTime(1, 50));
  onInvoke = () => {};
  #plan;
  #faultFor = noFaults;
  #events = [];
  #running;
  #ambushes = [];
  #inFlight = new Map();
  #undelivered = 0;
  #deaths = 0;
  #hadLastAttempt = false;
  #isDozing = false;
  #failure;

  constructor(seed, plan) {
    super();
    Object.assign(this, seededDice(seed));
    this.#plan = plan ?? faultsByChance(this);
  }

  now() {
    return this.time;
  }

  beginFaults() {
    this.#faultFor = this.#plan;
  }

  #draw(target) {
    const fault = this.#faultFor(target, this.time);
    if (fault) this.injected.push(fault);
    return fault;
  }

  #note({ label }, text) {
    this.trace.push(`${this.time - START} ${label} ${text}`);
  }

  /** Runs `act` after a delay: on behalf of an invocation, if one is given and still lives by then. */
  #after(milliseconds, act, invocation) {
    const event = { at: this.time + milliseconds, act, invocation };
    this.#events.splice(this.#events.findLastIndex(({ at }) => at <= event.at) + 1, 0, event);
    if (invocation) invocation.waits++;
  }

  /** A user's pause. */
  wait = (milliseconds) => new Promise((resolve) => this.#after(milliseconds, resolve));

  /** A function's pause. */
  sleep(milliseconds) {
    return new Promise((resolve) => this.#after(milliseconds, resolve, this.#running));
  }

  /** Waits for the nth write from now, and holds it up, so that what the user does next falls just before it. */
  ambush(writes) {
    const sprung = new Promise((spring) => this.#ambushes.push({ writes, spring }));
    return Promise.race([sprung, this.wait(MINUTE)]);
  }

  around({ what, isWrite, takes = 0 }, act) {
    const invocation = this.#running;
    const fault = this.#draw(isWrite ? "write" : "read");
    const sprung = isWrite ? this.#ambushes.filter((ambush) => --ambush.writes === 0) : [];
    for (const { spring } of sprung) spring();
    const held = sprung.length > 0 ? this.between(SECOND, 20 * SECOND) : 0;
    const latency = takes + held + (fault === "slow" ? this.anyTime(200, MINUTE) : this.anyTime(2, 80));
    // An invocation that has died is never resumed, so not even its catch blocks run.
    return new Promise((resolve, reject) => {
      const perform = () => {
        this.#note(invocation, `${what} ${fault ?? ""}`);
        if (fault) invocation.metFault = true;
        if (fault === "hang") return invocation.waits++;
        if (fault === "crash before") return invocation.die();
        if (fault === "throttled") return reject(new Error("Injected: throttled"));
        invocation.lastWrite = isWrite ? what : invocation.lastWrite;
        const outcome = act();
        outcome.catch(() => {});
        if (fault === "crash after") invocation.die();
        else if (fault === "lost reply") reject(new Error("Injected: the reply was lost"));
        else if (fault === "sent twice") this.#after(this.anyTime(20, 500), () => resolve(act()), invocation);
        else resolve(outcome);
      };
      this.#after(latency, perform, invocation);
    });
  }

  /** A site's or a hook's answer, which a fault turns into a 503. `act` gives the page, or nothing for a 404. */
  answer(url, body, act) {
    const call = { what: `${body ? "POST" : "GET"} ${url}`, isWrite: Boolean(body), takes: this.between(50, 900) };
    return this.around(call, async () => act())
      .then(
        (page) => ({ status: page === undefined ? 404 : 200, page }),
        () => ({ status: 503 }),
      )
      .then(({ status, page = "" }) => ({ status, headers: { "content-type": "text/html" }, body: Buffer.from(page) }));
  }

  /** Gives nothing if the function dies. */
  invoke(name, event) {
    return new Promise((resolve, reject) => {
      const invocation = { label: `${name}#${this.trace.length}`, waits: 0 };
      const end = (reply) => {
        invocation.isOver = true;
        this.#note(invocation, invocation.isDead ? "dies" : `ends ${reply?.statusCode ?? ""}`);
        const hasFailed = reply?.statusCode >= 500 || reply?.batchItemFailures?.length > 0;
        // A build gives up at its last attempt, for the faults that the others met.
        const givesUp = event.Records?.[0].attributes.ApproximateReceiveCount === String(QUEUES.uploads.attempts);
        if (hasFailed && !invocation.metFault && !givesUp) this.unprovoked.push([invocation.label, this.log.at(-1)]);
        // A restart that was counted, and then not sent, is as good as a lost message.
        if (SCHEDULED.includes(name) && invocation.metFault && invocation.lastWrite?.startsWith("PutItem"))
          this.#deaths++;
        this.#events = this.#events.filter(({ act }) => act !== invocation.die);
        resolve(reply);
      };
      invocation.die = () => {
        invocation.isDead = true;
        if (event.Records) this.#deaths++;
        end();
      };
      const begin = () => {
        this.#note(invocation, `begins ${event.routeKey ?? event.Records?.[0].body ?? ""}`);
        this.#after(FUNCTIONS[name].timeoutSeconds * SECOND, invocation.die);
        super.invoke(name, event).then(end, (error) => (invocation.metFault ? end() : reject(error)));
        this.onInvoke(name);
      };
      this.#after(this.anyTime(2, 80), begin, invocation);
    });
  }

  enqueue(message) {
    const fault = this.#draw("message");
    const deliverWithin = (milliseconds, copy) => {
      this.#undelivered++;
      const deliver = () => this.alongside(() => this.deliver(copy).finally(() => this.#undelivered--));
      this.#after(Math.max(0, copy.dueAt - this.time) + this.anyTime(2, milliseconds), deliver);
    };
    if (fault === "repeated") deliverWithin(this.pick([500, 2 * HOUR]), { ...message });
    // Nothing but its event tells of a file that was synced by hand, and S3 loses none.
    if (fault === "lost" && !message.body.includes('"key":"markets/')) return;
    deliverWithin(fault === "late" ? 40 * MINUTE : 300, message);
  }

  deliver(message) {
    message.dueAt = this.time + 6 * FUNCTIONS[consumerOf(message.queue)].timeoutSeconds * SECOND;
    this.#inFlight.set(message.id, message);
    this.#hadLastAttempt ||= message.receives + 1 >= QUEUES[message.queue].attempts;
    return super.deliver(message);
  }

  retryIn(receipt, seconds) {
    this.#inFlight.get(receipt).dueAt = this.time + seconds * SECOND;
  }

  /** Whether the faults were enough for work to fail in this way. */
  excuses({ code }) {
    const silences = this.#deaths + this.injected.filter((fault) => fault === "lost" || fault === "late").length;
    // A build cannot tell, at its last attempt, whether those before it died or threw.
    if (this.#hadLastAttempt && ["stalled", "internal"].includes(code)) return true;
    return code === "stalled" && silences + this.deadLetters.length >= 4;
  }

  /** Asks again after a failure of the service, as a user would. */
  async persist(request) {
    for (;;) {
      try {
        return await request();
      } catch (error) {
        if (!(error.problem?.status >= 500 || /being deleted/.test(error.message))) throw error;
        await this.wait(this.anyTime(200, 2 * MINUTE));
      }
    }
  }

  /** Ends the faults, redrives as the runbook says, and gives all that should mend itself the time to. */
  async settle() {
    this.#faultFor = noFaults;
    do {
      for (const message of this.deadLetters.filter(({ receives }) => receives > 0)) {
        message.receives = 0;
        this.enqueue({ ...message, dueAt: 0 });
      }
      await this.wait(40 * MINUTE);
    } while (this.#undelivered > 0);
  }

  /** Lets a long time pass with only a few sweeps, at its end. */
  async doze(milliseconds) {
    this.#isDozing = true;
    await this.wait(milliseconds);
    this.#isDozing = false;
    await this.wait(30 * MINUTE);
  }

  alongside(user) {
    user().catch((error) => {
      this.#failure ??= error;
    });
  }

  /** The schedules tick less often than they really do, which saves most of the work. */
  async #schedule() {
    for (;;) {
      await this.wait(this.between(MINUTE, 12 * MINUTE));
      for (const name of this.#isDozing ? [] : SCHEDULED) this.alongside(() => this.invoke(name, {}));
    }
  }

  /** Plays a story to its end. */
  async run(story) {
    const outcomes = [];
    this.alongside(() => this.#schedule());
    this.alongside(async () => outcomes.push(await story(this)));
    await flush();
    for (let count = 0; outcomes.length === 0 && !this.#failure; count++) {
      if (count > MAX_EVENTS) throw new Error("The story does not end.");
      await this.#step(this.#events.shift());
    }
    if (this.#failure) throw this.#failure;
    return outcomes[0];
  }

  /** One event, and all that follows from it until its invocation has to wait again. */
  async #step({ at, act, invocation }) {
    this.time = at;
    if (invocation?.isDead) return;
    if (invocation) invocation.waits--;
    this.#running = invocation;
    act();
    do await flush();
    while (invocation && !invocation.isOver && invocation.waits === 0);
  }
}
