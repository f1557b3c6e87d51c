import { suggest } from '../core/nearest.ts';
import { BUILT_INS, KINDS } from '../tools/kinds.ts';
import { lockRefusal } from './category.ts';
import { checkAccessAlone } from './check-access.ts';
import { checkShape } from './check-shape.ts';
import { BUILT_IN_KIND, type Definition, type DefinitionId, labelOf, MAX_DEFINITION_BYTES } from './definition.ts';
import { type Finding, type Remark, type Submission, TOO_LARGE, toFinding } from './findings.ts';
import { checkPrompt } from './merge-fields.ts';
import { agentSchema, builtInSchema, commonToolSchema, ownKeys } from './schemas.ts';
import { SYSTEM_TOOL_NAMES } from './system-tools.ts';

/** A submission that says what it defines. */
export interface Candidate extends Submission, DefinitionId {
  /** Absent when its shape is wrong. */
  definition?: Definition;
}

type Keys = Record<string, unknown>;

/** All that can be told from one definition, with no org and no other definition. */
export function checkAlone(submission: Submission): { candidate?: Candidate; errors: Finding[] } {
  const { value, locate } = submission;
  const report = (remarks: Remark[], id?: DefinitionId): Finding[] =>
    remarks.map((remark) => toFinding(remark, id && labelOf(id), locate?.(remark.path, remark.word)));
  const unfit = unfitToCheck(value);
  if (unfit) return { errors: report([unfit]) };

  const keys = structuredClone(value) as Keys;
  const type = 'tool' in keys ? 'tool' : 'agent';
  const remarks = type === 'tool' ? checkTool(keys) : [...checkShape(agentSchema, keys), ...checkPrompt(keys.prompt)];
  if (type === 'agent' && remarks.length === 0) remarks.push(...checkAccessAlone(keys));
  const name = keys[type];
  if (typeof name !== 'string') return { errors: report(remarks) };
  const candidate: Candidate = { ...submission, type, name };
  if (remarks.length === 0) candidate.definition = inUsualOrder(keys, type);
  return { candidate, errors: report(remarks, candidate) };
}

/** A finding about one key of a candidate. */
export function about(candidate: Candidate, remark: Remark): Finding {
  return toFinding(remark, labelOf(candidate), candidate.locate?.(remark.path, remark.word));
}

function unfitToCheck(value: unknown): Remark | undefined {
  if (!(value instanceof Object) || Array.isArray(value)) {
    const fix = 'Start each with "tool: NAME" or "agent: NAME", and put a line with --- between them.';
    return { path: [], message: 'This is not a definition.', fix };
  }
  if ('tool' in value === 'agent' in value) {
    const fix = 'tool' in value ? 'Put a line with --- between them.' : 'Start it with "tool: NAME" or "agent: NAME".';
    return { path: [], message: 'A definition must have exactly one of the keys "tool" and "agent".', fix };
  }
  if (JSON.stringify(value).length > MAX_DEFINITION_BYTES) {
    return { path: [], ...TOO_LARGE };
  }
  return undefined;
}

function checkTool(keys: Keys): Remark[] {
  if (keys.kind === BUILT_IN_KIND) return checkShape(builtInSchema, keys);
  const commonKeys = Object.keys(commonToolSchema.shape);
  const entries = Object.entries(keys);
  const common = Object.fromEntries(entries.filter(([key]) => commonKeys.includes(key)));
  const own = Object.fromEntries(entries.filter(([key]) => !commonKeys.includes(key)));
  const kind = KINDS.find(({ name }) => name === keys.kind);
  const remarks = [
    ...checkShape(commonToolSchema, common).filter(({ path }) => path[0] !== 'kind'),
    ...takenName(String(keys.tool)),
    ...(kind ? checkShape(kind.config, own, commonKeys) : [unknownKind(keys.kind)]),
  ];
  Object.assign(keys, common, own);
  const lock = kind && lockRefusal(kind, keys.category)?.problem;
  return lock ? [...remarks, { path: ['category'], message: lock.message, fix: lock.next ?? '' }] : remarks;
}

function unknownKind(written: unknown): Remark {
  const kinds = KINDS.map(({ name }) => name);
  const choose = `Set "kind" to one of ${kinds.join(', ')}.`;
  return typeof written === 'string' && written !== ''
    ? { path: ['kind'], message: `There is no kind "${written}".`, fix: suggest(written, kinds, choose) }
    : { path: ['kind'], message: '"kind" is missing or blank.', fix: choose };
}

function takenName(name: string): Remark[] {
  const reserved = [...SYSTEM_TOOL_NAMES, ...BUILT_INS.map((tool) => tool.name)];
  if (!reserved.includes(name.toLowerCase())) return [];
  return [
    { path: ['tool'], message: `"${name}" is the name of one of Reins's own tools.`, fix: 'Choose another name.' },
  ];
}

/** One order for the top-level keys, so that moving a line makes no new version. Order below them has meaning. */
function inUsualOrder(keys: Keys, type: DefinitionId['type']): Definition {
  const kind = KINDS.find(({ name }) => name === keys.kind);
  const order =
    type === 'agent' ? Object.keys(agentSchema.shape) : ['tool', 'kind', 'description', ...(kind ? ownKeys(kind) : [])];
  const sorted = [...new Set([...order, ...Object.keys(keys).sort()])].map((key) => [key, keys[key]]);
  const written = sorted.filter(([, value]) => value !== null && value !== '');
  return JSON.parse(JSON.stringify(Object.fromEntries(written)));
}
