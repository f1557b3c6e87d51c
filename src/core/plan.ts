import type { Problem } from './errors.ts';
import type { Json, JsonObject, Value, Values } from './json.ts';
import type { Phrase } from './phrase.ts';

export const EFFECTS = ['write', 'delete', 'send', 'charge'] as const;
export type Effect = (typeof EFFECTS)[number];

export type Operation = 'create' | 'update' | 'delete' | 'undelete';

/** One record's part in a plan. Field names are API names in the org's own casing; ids have 18 characters. */
export interface RowChange {
  /** Absent for a create. */
  id?: string;
  /** What a person calls this record. */
  name?: string;
  /** The row's line in an imported file. */
  line?: number;
  /** Present values of the fields that the card shows. */
  before: Values;
  /** Exactly what is sent. */
  after: Values;
  /** Present values of fields that a condition read. They are rechecked like `before`, but not shown. */
  guard?: Values;
  /** For a create: the value of the step's `matchKey`, which no record may have by the time it is sent. */
  absentKey?: Value;
  /** `field` is sent with the id of a row of an earlier step. Unless that row succeeded, this one is skipped. */
  awaits?: { field: string; step: number; row: number };
}

/** One request that changes records: at most 200 rows as `records`, or 10,000 as `bulk`. */
export interface RecordsStep {
  transport: 'records' | 'bulk';
  operation: Operation;
  object: string;
  rows: RowChange[];
  matchKey?: string;
  /** The assignment rule to run. None runs when this is absent. */
  assignmentRuleId?: string;
  /** Lets a record through an alert-only duplicate rule. */
  allowDuplicates?: boolean;
  /** Lets duplicate rules compare with records that the user cannot see, as they always do under Bulk API. */
  matchUnshared?: boolean;
  /** For a delete: a record that another one points to by then is skipped. */
  onlyChildless?: boolean;
  /** Names by id, like the header's, for a plan whose steps are produced lazily. */
  names?: Record<string, string>;
}

/** One POST to an invocable action or to the approvals resource. */
export interface ActionStep {
  transport: 'action';
  /** Relative to the API version's root, and already encoded. */
  path: string;
  body: JsonObject;
  /** `custom` is Apex or a Flow: it may follow the return contract, and may have acted before it threw. */
  executor: 'standard' | 'custom';
  /** The id of the record that this step is for, by which the outcome tells several steps apart. */
  target?: string;
}

/** A tool of another MCP server, and the digest of how that server described it when it was pinned. */
export interface RemoteRef {
  server: string;
  tool: string;
  digest: string;
}

/** One `tools/call` to another MCP server. */
export interface McpStep extends RemoteRef {
  transport: 'mcp';
  arguments: JsonObject;
  timeoutSeconds: number;
}

/** Rows that the plan accounts for but does not send. */
export interface LeftOutStep {
  transport: 'none';
  rows: { line?: number; outcome: 'unchanged' | 'rejected'; id?: string; reason?: string }[];
}

export type Step = RecordsStep | ActionStep | McpStep | LeftOutStep;

/** Values that the card relies on, of a record that the plan does not write itself. */
export interface WatchedRecord {
  object: string;
  id: string;
  values: Values;
}

/** How one column of an imported file was found and read. */
export interface SourceColumn {
  header: string;
  aliases: string[];
  reads: 'number' | 'date' | undefined;
  /** 1 for a decimal comma, or for the day first. */
  notation: 0 | 1;
  latestYear: number;
}

/** The file behind an import: enough to read its rows again as the dry run did. */
export interface PlanSource {
  handle: string;
  sheet: string | undefined;
  columns: SourceColumn[];
  /** The fields that its rows may set. */
  fields: string[];
}

export interface PlanHeader {
  title: Phrase;
  effects: Effect[];
  /** What becomes of a record that changed after the card was drawn: the call goes stale, or that row is skipped. */
  onChange: 'stale' | 'skip';
  /** Labelled text to read in full, such as a message's recipients and body. */
  details?: { label: Phrase; value: string }[];
  /** What else the approver should know: what cascades, that code runs in system mode, which rules run. */
  notes?: Phrase[];
  /** Labels by `Object` and by `Object.Field`. */
  labels?: Record<string, string>;
  /** Names of the records that lookup values point to, by id. */
  names?: Record<string, string>;
  watched?: WatchedRecord[];
  /** How many messages leave the org. */
  messages?: number;
  /** Decides what counts as a repeat, in place of the steps' targets and new values. */
  intent?: Json;
  /** Makes the plan a background job that continues after a crash. Jobs of one lane run one at a time. */
  lane?: string;
  source?: PlanSource;
  /** Set by the gate: the calls that this plan reverses, and the fields that they wrote. */
  undo?: { calls: string[]; fields: string[] };
  /** Set by the gate when a person dropped rows, so that the call's arguments ask for more than the plan does. */
  narrowed?: boolean;
  /** Set by the gate: the digest of the agent's `access`, against which the plan was checked. */
  access?: string;
}

/** The exact requests that an action would send. Steps may be produced lazily, and are read once. */
export interface Plan {
  header: PlanHeader;
  steps: Iterable<Step> | AsyncIterable<Step>;
}

export type StepState = 'waiting' | 'sending' | 'done' | 'unknown' | 'not-sent';

export interface RowResult {
  /** `skipped` rows changed after the card was drawn, and were not sent. */
  outcome: 'succeeded' | 'failed' | 'skipped';
  id?: string;
  problem?: Problem;
  /** What an action returned, as the model reads it. */
  output?: string;
}

/** A definite answer has one result per row or action input, in the step's order. */
export type StepOutcome = { state: 'done'; rows: RowResult[] } | { state: 'unknown' | 'not-sent'; problem: Problem };

export function changesRecords(step: Step): step is RecordsStep {
  return step.transport === 'records' || step.transport === 'bulk';
}
