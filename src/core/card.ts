import type { Value } from './json.ts';
import type { Phrase } from './phrase.ts';
import type { Effect, Operation } from './plan.ts';

export type Environment = 'practice' | 'sandbox' | 'production';

export interface CardField {
  field: string;
  label: string;
  /** Absent for a create. */
  old?: Value;
  /** Absent for a delete. */
  new?: Value;
  /** The names behind lookup values. */
  oldName?: string;
  newName?: string;
}

export interface CardChange {
  operation: Operation;
  object: string;
  objectLabel: string;
  id?: string;
  name?: string;
  line?: number;
  fields: CardField[];
}

export type CardCounts = Record<Operation | 'unchanged' | 'rejected', number>;

/** A rule that asks for a second person. With no group or permission set, anyone but the requester will do. */
export interface ApproverRule {
  rule: string;
  groups: string[];
  permissionSets: string[];
}

/** A plan as a person reads it. */
export interface Card {
  title: Phrase;
  org: { name: string; environment: Environment };
  actor: { id: string; name: string; username: string };
  effects: Effect[];
  counts: CardCounts;
  /** Every change in the plan's order or, for a background job, examples. */
  changes: CardChange[];
  /** Examples of the rows that will not be sent, or of what an undo leaves alone. */
  rejected: { line?: number; reason: string }[];
  details: { label: Phrase; value: string }[];
  notes: Phrase[];
  /** Its whole list, its report and its rejected rows can be downloaded. */
  isImport?: true;
  /** The ids of the calls that it reverses. Its whole list and its report can be downloaded. */
  undoes?: string[];
  /** An earlier call that already did this. */
  repeatOf?: { id: string; at: string };
  /** Who must approve in the requester's place. The notes say the same in words, as they do for `untrusted`. */
  approvers?: ApproverRule[];
  /** Where the agent had read outsiders' text before it proposed this, such as `Lead.Description`. */
  untrusted?: string[];
  /** What an approval is bound to. */
  digest: string;
  expiresAt: string;
}
