import { type ModelSettings, modelsFromEnvironment } from '../../agent/model-settings.ts';
import type { Card } from '../../core/card.ts';
import { ReinsError } from '../../core/errors.ts';
import { suggest } from '../../core/nearest.ts';
import type { Finding, Place } from '../../definitions/findings.ts';
import type { Env } from '../settings.ts';
import { addSpend, type CaseModel, LiveModel, NO_SPEND, outOfDate, RecordedModel, type Spend } from './case-model.ts';
import { type Failure, Play } from './play.ts';
import type { PlacedCase } from './read-cases.ts';
import { type Recording, readRecordings, writeRecordings } from './recordings.ts';
import { type CaseOrg, Stages } from './stage.ts';
import { atNoonOf } from './still-clock.ts';
import type { Suite } from './suite.ts';

interface RunOptions {
  /** Each call gives an org with nothing but its seed data. */
  startOrg(): Promise<CaseOrg>;
  showCard(card: Card): string;
  /** Read for the model's settings alone. */
  env: Env;
  /** `auto` asks a model if one is configured, and otherwise replays. */
  mode: 'auto' | 'record' | 'replay';
  /** How often a model gets each case, and what percentage of those runs must pass. */
  runs: number;
  passRate: number;
  /** Runs only the cases whose name holds this. */
  only?: string | undefined;
  onDrafts(drafts: Finding[]): void;
  onResult(result: CaseResult): void;
}

export interface CaseResult extends Place, Spend {
  name: string;
  status: 'passed' | 'failed' | 'out-of-date' | 'not-run';
  /** What answered its messages. Absent when it has none, or was not run. */
  answeredBy?: 'model' | 'recording';
  model?: string;
  runs: number;
  passes: number;
  /** Whether this run wrote its recording. */
  recorded?: boolean;
  failures: Failure[];
  ms: number;
}

type Outcome = Omit<CaseResult, keyof Place | 'name' | 'ms'>;

/** Runs each case on an org and a home of its own, one after another. */
export async function runCases({ cases, definitions }: Suite, options: RunOptions): Promise<CaseResult[]> {
  const chosen = choose(cases, options.only);
  const stages = await Stages.open(options.startOrg);
  try {
    const runner = new Runner(stages, options);
    const { drafts, agents } = await atNoonOf(runner.today, () => stages.define(definitions));
    options.onDrafts(drafts);
    const results: CaseResult[] = [];
    for (const file of new Set(chosen.map(fileOf))) {
      const recordings = await readRecordings(file);
      for (const played of chosen.filter((each) => fileOf(each) === file)) {
        const started = performance.now();
        const agent = agents.get(played.agent);
        const outcome = agent ? await runner.run(played, agent.model, recordings) : noAgent(played, agents.keys());
        const result = {
          name: played.case,
          ...played.locate([]),
          ...outcome,
          ms: Math.round(performance.now() - started),
        };
        if (outcome.recorded) {
          const names = new Set(cases.flatMap((each) => (fileOf(each) === file ? each.case : [])));
          await writeRecordings(
            file,
            [...recordings].filter(([name]) => names.has(name)),
          );
        }
        results.push(result);
        options.onResult(result);
      }
    }
    return results;
  } finally {
    await stages.close();
  }
}

class Runner {
  readonly today = new Date().toISOString().slice(0, 10);
  readonly #stages: Stages;
  readonly #options: RunOptions;

  constructor(stages: Stages, options: RunOptions) {
    this.#stages = stages;
    this.#options = options;
  }

  async run(played: PlacedCase, agentModel: string | undefined, recordings: Map<string, Recording>): Promise<Outcome> {
    if (!played.steps.some((step) => 'message' in step)) return once(await this.#play(played, this.today));
    const settings = this.#liveSettings(agentModel);
    if (settings) return this.#live(played, settings, recordings);
    const recording = recordings.get(played.case);
    if (!recording) return { status: 'not-run', runs: 0, passes: 0, failures: [], ...NO_SPEND };
    const { model, day } = recording;
    if (agentModel !== undefined && agentModel !== model) {
      const { message, next, code } = outOfDate(`the agent's model is now ${agentModel}`).problem;
      return once([{ ...played.locate(['agent']), message: `${message} ${next}`, code }]);
    }
    return { ...once(await this.#play(played, day, new RecordedModel(recording))), answeredBy: 'recording', model };
  }

  /** An agent may name its model where there is no key for it, as in CI. That is no model, unless one was asked for. */
  #liveSettings(agentModel: string | undefined): ModelSettings | undefined {
    const { env, mode } = this.#options;
    if (mode === 'replay') return undefined;
    try {
      return modelsFromEnvironment(env)(agentModel);
    } catch (error) {
      if (mode === 'record' || env.REINS_MODEL) throw error;
      return undefined;
    }
  }

  async #live(played: PlacedCase, settings: ModelSettings, recordings: Map<string, Recording>): Promise<Outcome> {
    const { runs, passRate, mode } = this.#options;
    const model = `${settings.provider}:${settings.name}`;
    const passed: LiveModel[] = [];
    const failures = new Map<string, Failure>();
    let spend = NO_SPEND;
    for (let run = 0; run < runs; run++) {
      const live = new LiveModel(settings);
      const found = await this.#play(played, this.today, live);
      for (const failure of found) failures.set(`${failure.line} ${failure.message}`, failure);
      if (found.length === 0) passed.push(live);
      spend = addSpend(spend, live.spend);
    }
    const status = passed.length * 100 >= passRate * runs ? 'passed' : 'failed';
    const kept = mode === 'record' && status === 'passed' ? passed[0] : undefined;
    const { contextTokens } = settings;
    if (kept) recordings.set(played.case, { day: this.today, model, contextTokens, exchanges: kept.exchanges });
    const counts = { runs, passes: passed.length, ...spend };
    return {
      status,
      answeredBy: 'model',
      model,
      ...counts,
      recorded: kept !== undefined,
      failures: [...failures.values()],
    };
  }

  #play(played: PlacedCase, day: string, model?: CaseModel): Promise<Failure[]> {
    const { showCard } = this.#options;
    return atNoonOf(day, () => this.#stages.onFresh((stage) => new Play(played, { stage, model, showCard }).run()));
  }
}

function once(failures: Failure[]): Outcome {
  const failed = failures[0]?.code === 'recording_out_of_date' ? 'out-of-date' : 'failed';
  const passes = failures.length === 0 ? 1 : 0;
  return { status: passes ? 'passed' : failed, runs: 1, passes, failures, ...NO_SPEND };
}

function noAgent({ agent, locate }: PlacedCase, agents: Iterable<string>): Outcome {
  const message = `There is no agent "${agent}". ${suggest(agent, agents, 'Check --definitions.')}`;
  return once([{ ...locate(['agent']), message, code: 'unknown_agent' }]);
}

function choose(cases: PlacedCase[], only = ''): PlacedCase[] {
  const chosen = cases.filter((each) => each.case.toLowerCase().includes(only.toLowerCase()));
  if (chosen.length > 0) return chosen;
  throw new ReinsError('input', 'no_cases', `No case has "${only}" in its name.`, 'Check --only.');
}

function fileOf({ locate }: PlacedCase): string {
  return locate([]).file;
}
