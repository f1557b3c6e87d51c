import { isObject, type Json, type JsonObject } from '../../core/json.ts';
import type { ActionStep, RowResult, StepOutcome } from '../../core/plan.ts';
import { problemFromRow } from '../../salesforce/problems.ts';
import { cut } from './cut.ts';
import { type Transport, UNREADABLE, withoutAnswer } from './transport.ts';

/** The platform gives these before any of the executor's own code has run. */
const REFUSED_BEFORE_RUNNING = new Set([
  'REQUIRED_FIELD_MISSING',
  'MISSING_ARGUMENT',
  'INVALID_ARGUMENT_TYPE',
  'INVALID_INPUT',
  'INSUFFICIENT_ACCESS',
  'NOT_FOUND',
]);

/** A step holds one input. Its result may come with HTTP 400 as well as 200, so the body decides and not the status. */
export const actionTransport: Transport<ActionStep> = {
  async send(step, context) {
    const reply = await context.send({ method: 'POST', path: step.path, body: step.body });
    if (reply.outcome === 'unknown') return withoutAnswer(reply);
    const [result] = Array.isArray(reply.body) ? reply.body.filter(isObject) : [];
    // Invocable actions say `isSuccess`; the approvals resource says `success`.
    const succeeded = result?.isSuccess ?? result?.success;
    if (!result || typeof succeeded !== 'boolean')
      return reply.outcome === 'rejected' ? withoutAnswer(reply) : UNREADABLE;
    const { isSuccess, success, errors, outputValues, ...rest } = result;
    const outputs = isObject(outputValues) ? outputValues : isSuccess === undefined ? rest : {};
    if (step.executor === 'custom') return readCustom(succeeded, errors, outputs);
    return done(
      succeeded
        ? { outcome: 'succeeded', output: print(outputs) }
        : { outcome: 'failed', problem: problemFromRow(errors) },
    );
  },
};

function done(row: RowResult): StepOutcome {
  return { state: 'done', rows: [row] };
}

/** The return contract: `success: false` promises that nothing was done. An exception promises no such thing. */
function readCustom(ran: boolean, errors: Json | undefined, outputs: JsonObject): StepOutcome {
  const { success, message, Flow__InterviewStatus: interview, Flow__InterviewGuid, ...values } = outputs;
  if (success === false) {
    const said = typeof message === 'string' && message ? cut(message) : 'The tool gave no reason.';
    const next = 'Tell the user, or correct what the message names and call again.';
    return done({ outcome: 'failed', problem: { code: 'tool_failed', layer: 'tool', message: said, next } });
  }
  if (!ran || interview === 'Error') {
    const problem = problemFromRow(errors);
    return REFUSED_BEFORE_RUNNING.has(problem.code)
      ? done({ outcome: 'failed', problem })
      : { state: 'unknown', problem };
  }
  const waiting = interview === 'Waiting' && 'The Flow has started and is waiting to continue.';
  return done({ outcome: 'succeeded', output: cut([message, waiting, print(values)].filter(Boolean).join('\n')) });
}

function print(outputs: JsonObject): string {
  const given = Object.entries(outputs).filter(([, value]) => value !== null);
  const [only] = given;
  if (!only) return '';
  const standsAlone = given.length === 1 && ['data', 'output', 'promptResponse'].includes(only[0]);
  if (standsAlone && typeof only[1] === 'string') return cut(only[1]);
  return cut(
    JSON.stringify(Object.fromEntries(given), (key, value) =>
      key === 'attributes' && value?.type ? undefined : value,
    ),
  );
}
