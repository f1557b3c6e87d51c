import { rmSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { startPracticeOrg } from '../../practice-org/index.ts';
import { applyDefinitions } from '../../src/definitions/apply.ts';
import { Gate } from '../../src/gate/gate.ts';
import { connect } from '../../src/salesforce/connection.ts';
import { openStore } from '../../src/store/store.ts';
import { newHome } from './home.ts';

/**
 * A gate with a home of its own, in front of a practice org over HTTP. `as('rep')` acts as one of the demo's users, on
 * the agent `test` unless told otherwise; `advance` moves the gate's clock.
 */
export async function startHarness({ definitions = '', project = undefined, timing = undefined, org: given } = {}) {
  const org = given ?? (await startPracticeOrg({ project }));
  const home = await newHome();
  let offset = 0;
  const clock = () => Date.now() + offset;
  const store = await openStore({ home, clock });
  const byId = new Map(
    Object.values(org.users).map(({ id, token }) => [
      id,
      connect({ url: org.url, tokens: { current: async () => token }, timing, clock }),
    ]),
  );
  const connections = async (userId) => byId.get(userId);
  const gate = new Gate({ store, connections });
  const reader = (name = 'admin') => byId.get(org.users[name].id).reader();
  const apply = (text, options) => applyDefinitions(store, reader(), [{ path: 'test.yaml', text }], options);
  if (definitions) await apply(definitions);

  function as(name, defaults = {}) {
    const session = { userId: org.users[name].id, agent: 'test', channel: 'cli', ...defaults };
    const call = (tool, args = {}, more = {}) => gate.call({ ...session, tool, args, ...more });
    const approve = ({ id }, options) => gate.approve(session.userId, id, options);
    return {
      id: session.userId,
      session,
      call,
      approve,
      offer: (more = {}) => gate.offer({ ...session, ...more }),
      deny: ({ id }, reason) => gate.deny(session.userId, id, reason),
      get: ({ id }) => gate.get(session.userId, id),
      /** Proposes an action and approves it, if it was held. */
      async act(tool, args, more) {
        const held = await call(tool, args, more);
        return held.status === 'pending' ? approve(held) : held;
      },
    };
  }

  return {
    org,
    home,
    store,
    gate,
    connections,
    clock,
    reader,
    apply,
    as,
    advance: (ms) => {
      offset += ms;
    },
    /** Reads and writes the org as its admin, past the gate, as another person would. */
    query: async (soql, name = 'admin') => (await reader(name).query(soql)).records,
    async write(method, path, body) {
      const reply = await byId.get(org.users.admin.id).send({ method, path, body });
      if (reply.outcome !== 'answered') throw new Error(reply.problem.message);
      return reply.body;
    },
    async close() {
      await gate.close();
      await store.close();
      if (!given) await org.close();
      rmSync(home, { recursive: true });
    },
  };
}

/** One harness for a file's tests. Before each, the org's data is reset and the calls left open are denied. */
export function useHarness(options = {}) {
  const harness = {};
  beforeAll(async () => void Object.assign(harness, await startHarness(options)));
  beforeEach(async () => {
    harness.org.reset();
    for (const { id: userId } of Object.values(harness.org.users)) {
      for (const { id, status } of await harness.gate.list(userId, { statuses: ['pending', 'unknown'] })) {
        await (status === 'pending' ? harness.gate.deny(userId, id) : harness.gate.settle(userId, id, 'failed'));
      }
    }
  });
  afterAll(() => harness.close());
  return harness;
}
