import assert from 'node:assert/strict';
import { alternate, pluck, type Work, warmUp } from '../frame/measure.ts';
import { ratioAtLeast } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { caseAgent, caseTools, startModel } from '../stage/chat.ts';
import { Http } from '../stage/http.ts';
import { API, Org } from '../stage/org.ts';
import { installed } from '../stage/peers.ts';
import { startPostgres } from '../stage/postgres.ts';
import { Program } from '../stage/program.ts';
import { Home, PROMPT } from '../stage/reins.ts';

export const agentTurns: Scenario = {
  name: 'agent-turns',
  async run(bench) {
    const org = await Org.mock(bench);
    const model = await startModel(bench, org);
    const tools = caseTools(25);
    const reins = await (await Home.create(bench, org, caseAgent(25), model)).serve();
    const settings = JSON.stringify({
      tools,
      prompt: PROMPT,
      modelUrl: model.REINS_MODEL_URL,
      queryUrl: `${org.url}${API}/query`,
      token: org.users.admin.token,
      databaseUrl: await startPostgres(bench),
    });
    const peer = async (script: string): Promise<{ program: Program; work: Work }> => {
      const program = Program.node(bench, [installed('bench/peers', script), settings]);
      const http = new Http(bench, (await program.ready()).url);
      return { program, work: async () => assert.match(await http.text('/'), /escalate[\s\S]*data: done/) };
    };
    const all = {
      reins: { program: reins.program, work: () => reins.chat() },
      durable: await peer('langgraph.js'),
      inMemory: await peer('openai-agents.js'),
    };

    await warmUp(all, 256);
    const turns = await alternate(bench, all, ({ program, work }) => program.under(work, { callers: 32, ms: 1500 }));
    const rate = { unit: 'turns/s', reins: pluck(turns.reins, 'perSecond'), target: ratioAtLeast(2) };
    return [
      {
        work: 'Chat turns of 6 streamed steps, 25 tools, 32 callers',
        peer: { name: 'LangGraph on PostgreSQL', figure: pluck(turns.durable, 'perSecond') },
        ...rate,
      },
      {
        work: 'The same, beside a peer that stores nothing',
        peer: { name: '@openai/agents', figure: pluck(turns.inMemory, 'perSecond') },
        ...rate,
      },
      {
        work: 'The same, CPU time a turn',
        unit: 'ms',
        reins: pluck(turns.reins, 'cpuMs'),
        peer: { name: '@openai/agents', figure: pluck(turns.inMemory, 'cpuMs') },
      },
    ];
  },
};
