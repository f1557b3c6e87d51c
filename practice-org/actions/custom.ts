import { OrgError, saveError } from '../errors.ts';
import { isJsonObject } from '../records/input.ts';
import type { Session } from '../records/session.ts';
import type { CustomAction } from '../schema/automation.ts';
import type { OrgUser } from '../schema/model.ts';
import type { Action, ActionValues } from './action.ts';
import { mergeText, namedRecord } from './merge.ts';
import { runStandIn } from './stand-in.ts';

const FAILURES: Record<CustomAction['kind'], (name: string, cause: string) => string> = {
  apex: (_, cause) => `An Apex error occurred: ${cause}`,
  flow: (name, cause) => `An unhandled fault has occurred in the flow ${name}: ${cause}`,
  generatePromptResponse: (name, cause) => `The prompt template ${name} could not be run: ${cause}`,
};

export function mayRun({ permissions }: OrgUser, { kind, name }: CustomAction): boolean {
  if (kind === 'apex')
    return permissions.classes.has(name.toLowerCase()) || permissions.userPermissions.has('AuthorApex');
  return permissions.userPermissions.has(kind === 'flow' ? 'RunFlow' : 'ExecutePromptTemplates');
}

export function toAction(custom: CustomAction): Action {
  return {
    ...custom,
    type: custom.kind.replace(/[A-Z]/g, '_$&').toUpperCase(),
    failsTogether: custom.kind === 'apex',
    run: (session, input) => run(session, custom, input),
  };
}

function run(session: Session, action: CustomAction, input: ActionValues): ActionValues {
  const { kind, name, standIn, mode, prompt } = action;
  if (!standIn) {
    const message = `The practice org runs no Apex, Flow or model, and the project has no stand-in for ${name}. Add stand-ins/${name}.ts.`;
    throw saveError('UNKNOWN_EXCEPTION', message);
  }
  try {
    const given = prompt === undefined ? input : { ...input, prompt: resolvePrompt(session, prompt, input) };
    const outputs = runStandIn(standIn, session, mode, given);
    const stray = Object.keys(outputs).find((key) => !action.outputs.some((output) => output.name === key));
    if (stray) throw new Error(`its stand-in returned ${stray}, which is not one of its outputs`);
    const declared = Object.fromEntries(action.outputs.map((output) => [output.name, outputs[output.name] ?? null]));
    return kind === 'flow' ? { ...declared, Flow__InterviewStatus: 'Finished' } : declared;
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    const code = error instanceof OrgError ? `${error.errorCode}, ` : '';
    throw saveError('UNKNOWN_EXCEPTION', FAILURES[kind](name, code + cause));
  }
}

/** Fills in `{!$Input:Name}` and `{!$Input:Record.Field}`. Other merge fields are left as they are. */
function resolvePrompt(session: Session, prompt: string, input: ActionValues): string {
  return prompt.replace(/\{!\$(Input:\w+)(?:\.([\w.]+))?\}/g, (_, name: string, path = 'Id') => {
    const value = input[name];
    return isJsonObject(value)
      ? mergeText(session, namedRecord(session, value.id ?? value.Id), path)
      : String(value ?? '');
  });
}
