import { load } from '../frame/measure.ts';
import { atMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { caseAgent, startModel } from '../stage/chat.ts';
import { Org } from '../stage/org.ts';
import { Home } from '../stage/reins.ts';

const CHATS = 500;

export const openChats: Scenario = {
  name: 'open-chats',
  async run(bench) {
    const org = await Org.mock(bench);
    const model = await startModel(bench, org, { together: CHATS });
    const server = await (await Home.create(bench, org, caseAgent(25), model)).serve();
    await load(() => server.chat(), { callers: CHATS, times: CHATS });
    return [
      {
        work: `Peak memory with ${CHATS} chats all streaming at once, through 6 steps`,
        unit: 'MiB',
        reins: server.program.mebibytes('peak'),
        target: atMost(400),
      },
    ];
  },
};
