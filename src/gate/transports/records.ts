import { isObject, type Json } from '../../core/json.ts';
import type { RecordsStep, RowChange, RowResult, StepOutcome } from '../../core/plan.ts';
import { API_ROOT } from '../../salesforce/api.ts';
import type { WriteRequest } from '../../salesforce/org.ts';
import { problemFromOrg, problemFromRow } from '../../salesforce/problems.ts';
import { type SendContext, type Transport, UNREADABLE, withoutAnswer } from './transport.ts';

const COMPOSITE_LIMIT = 25;
const PRECONDITION_FAILED = 412;

const EDITED_MEANWHILE: RowResult = {
  outcome: 'skipped',
  problem: {
    code: 'record_changed',
    layer: 'policy',
    message: 'Someone changed the record just as it was being sent.',
    next: 'Propose it again for a fresh card.',
  },
};

/**
 * An update of up to 25 rows carries `If-Unmodified-Since` for each, which narrows the gap after the recheck. Salesforce
 * has no such condition for Collections or for deletes.
 */
export const recordsTransport: Transport<RecordsStep> = {
  send(step, context) {
    const [first] = step.rows;
    if (step.operation !== 'update' || step.rows.length > COMPOSITE_LIMIT) return sendCollection(step, context);
    if (first && step.rows.length === 1) return updateOne(step, first, context);
    // Composite would read `@{` in a value as a reference to another subrequest.
    const literal = !JSON.stringify(step.rows.map(({ after }) => after)).includes('@{');
    return literal ? updateEach(step, context) : sendCollection(step, context);
  },
};

function ruleHeaders({
  assignmentRuleId,
  allowDuplicates = false,
  matchUnshared,
}: RecordsStep): Record<string, string> {
  return {
    'Sforce-Auto-Assign': assignmentRuleId ?? 'FALSE',
    'Sforce-Duplicate-Rule-Header': `allowSave=${allowDuplicates}; includeRecordDetails=false; runAsCurrentUser=${!matchUnshared}`,
  };
}

function conditionalUpdate(
  step: RecordsStep,
  { id = '', after }: RowChange,
  { modifiedAt }: SendContext,
): WriteRequest {
  const seen = modifiedAt.get(id);
  const headers = { ...ruleHeaders(step), ...(seen && { 'If-Unmodified-Since': new Date(seen).toUTCString() }) };
  return { method: 'PATCH', path: `/sobjects/${step.object}/${id}`, headers, body: after };
}

function updateResult(status: number, body: Json): RowResult {
  if (status < 300) return { outcome: 'succeeded' };
  return status === PRECONDITION_FAILED
    ? EDITED_MEANWHILE
    : { outcome: 'failed', problem: problemFromOrg(status, body) };
}

async function updateOne(step: RecordsStep, row: RowChange, context: SendContext): Promise<StepOutcome> {
  const reply = await context.send(conditionalUpdate(step, row, context));
  const aboutTheRow = reply.outcome === 'rejected' && [400, 404, PRECONDITION_FAILED].includes(reply.status);
  if (reply.outcome !== 'answered' && !aboutTheRow) return withoutAnswer(reply);
  return { state: 'done', rows: [updateResult(reply.status, reply.body)] };
}

async function updateEach(step: RecordsStep, context: SendContext): Promise<StepOutcome> {
  const compositeRequest = step.rows.map((row, index) => {
    const { method, path, headers, body } = conditionalUpdate(step, row, context);
    return { method, url: API_ROOT + path, referenceId: `row${index}`, httpHeaders: headers, body };
  });
  const body = { allOrNone: false, collateSubrequests: false, compositeRequest };
  const reply = await context.send({ method: 'POST', path: '/composite', headers: ruleHeaders(step), body });
  if (reply.outcome !== 'answered') return withoutAnswer(reply);
  const answers =
    isObject(reply.body) && Array.isArray(reply.body.compositeResponse) ? reply.body.compositeResponse : [];
  const rows: RowResult[] = [];
  for (const { referenceId } of compositeRequest) {
    const answer = answers.filter(isObject).find((each) => each.referenceId === referenceId);
    if (typeof answer?.httpStatusCode !== 'number' || answer.httpStatusCode >= 500) return UNREADABLE;
    rows.push(updateResult(answer.httpStatusCode, answer.body ?? null));
  }
  return { state: 'done', rows };
}

async function sendCollection(step: RecordsStep, context: SendContext): Promise<StepOutcome> {
  const reply = await context.send(collectionRequest(step));
  if (reply.outcome !== 'answered') return withoutAnswer(reply);
  const results = Array.isArray(reply.body) ? reply.body.filter(isObject) : [];
  if (!results.every(({ success }) => typeof success === 'boolean')) return UNREADABLE;
  const rows = results.map(
    ({ success, id, errors }): RowResult =>
      success ? { outcome: 'succeeded', id: String(id) } : { outcome: 'failed', problem: problemFromRow(errors) },
  );
  return { state: 'done', rows };
}

function collectionRequest(step: RecordsStep): WriteRequest {
  const { operation, object, rows } = step;
  if (operation === 'delete') {
    return { method: 'DELETE', path: `/composite/sobjects?allOrNone=false&ids=${rows.map(({ id }) => id).join()}` };
  }
  const records = rows.map(({ id, after }) => ({ attributes: { type: object }, ...after, ...(id && { id }) }));
  const method = operation === 'create' ? 'POST' : 'PATCH';
  return { method, path: '/composite/sobjects', headers: ruleHeaders(step), body: { allOrNone: false, records } };
}
