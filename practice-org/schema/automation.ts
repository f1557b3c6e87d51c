/** What a project defines beyond its objects: actions, reports and the rules that run around a save. */
import type { Criterion } from '../formulas/criteria.ts';
import type { Field, FormulaScope, OrgUser, SObject } from './model.ts';

export interface ActionParameter {
  name: string;
  label: string;
  description: string | null;
  /** Null for an Apex-defined type. */
  type: 'STRING' | 'BOOLEAN' | 'INTEGER' | 'DOUBLE' | 'DATE' | 'DATETIME' | 'ID' | 'SOBJECT' | null;
  required: boolean;
  list: boolean;
  sobjectType?: string;
  apexClass?: string;
}

/** `system` ignores all of the user's access; `system-with-sharing` still sees only the records shared with them. */
export type RunMode = 'user' | 'system-with-sharing' | 'system';

export interface CustomAction {
  kind: 'apex' | 'flow' | 'generatePromptResponse';
  name: string;
  label: string;
  description: string | null;
  inputs: ActionParameter[];
  outputs: ActionParameter[];
  mode: RunMode;
  /** The absolute path of the TypeScript file that runs in the action's place. */
  standIn?: string;
  /** A prompt template's text. */
  prompt?: string;
}

export interface ReportColumn {
  /** The report's own name for it, such as `STAGE_NAME`. */
  key: string;
  label: string;
  path: string;
  /** The fields along `path`. */
  fields: Field[];
  field: Field;
}

export interface ReportGrouping extends ReportColumn {
  descending: boolean;
  granularity: string;
}

export interface Report {
  id: string;
  name: string;
  developerName: string;
  format: string;
  type: string;
  object: SObject;
  columns: (ReportColumn & { aggregates: string[] })[];
  down: ReportGrouping[];
  across: ReportGrouping[];
  filters: (Criterion & { key: string })[];
  /** The SOQL conditions that the filters and the time frame come to. */
  where: string[];
  onlyMine: boolean;
  sort?: ReportColumn & { descending: boolean };
  rowLimit?: number;
}

export type RecordTest = (scope: FormulaScope) => boolean;

export interface ApprovalProcess {
  id: string;
  developerName: string;
  object: string;
  accepts: RecordTest;
  maySubmit(user: OrgUser, scope: FormulaScope): boolean;
  /** The approvers of the first step. Empty when the submitter has to name them. */
  approverIds: string[];
  approverMayEdit: boolean;
}

export interface AssignmentRule {
  id: string;
  object: string;
  active: boolean;
  /** The first entry that matches gives the owner. */
  entries: { matches: RecordTest; ownerId: string }[];
}

export interface DuplicateRule {
  name: string;
  object: string;
  onCreate: 'allow' | 'alert' | 'block';
  onUpdate: 'allow' | 'alert' | 'block';
  message: string;
  applies: RecordTest;
  matchingRule: string;
  /** Two records match when they agree on all of these, ignoring case. A blank matches nothing, unless it says so. */
  fields: { field: Field; matchesBlank: boolean }[];
  enforcesSharing: boolean;
}

export interface Automation {
  actions: CustomAction[];
  reports: Report[];
  approvalProcesses: ApprovalProcess[];
  assignmentRules: AssignmentRule[];
  duplicateRules: DuplicateRule[];
}
