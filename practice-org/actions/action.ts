import { OrgError, saveError } from '../errors.ts';
import { parseDate, parseDateTime, parseId } from '../records/formats.ts';
import { isJsonObject } from '../records/input.ts';
import type { Session } from '../records/session.ts';
import type { ActionParameter } from '../schema/automation.ts';

export type ActionValues = Record<string, unknown>;

/** An invocable action, standard or custom, as the REST resources see it. */
export interface Action {
  name: string;
  label: string;
  description: string | null;
  /** As the API spells it, such as `APEX` or `EMAILSIMPLE`. */
  type: string;
  inputs: ActionParameter[];
  outputs: ActionParameter[];
  /** Apex gets all its inputs in one transaction, so one failure fails them all. */
  failsTogether?: boolean;
  /** Runs one checked input. A failure is an `OrgError`. */
  run(session: Session, input: ActionValues): ActionValues | null;
}

interface ActionResult {
  actionName: string;
  errors: { statusCode: string; message: string; fields: string[] }[] | null;
  isSuccess: boolean;
  outputValues: ActionValues | null;
  version: 1;
}

const LONGEST_LIST = 2000;

const isText = (parse: (text: string) => unknown) => (value: unknown) =>
  typeof value === 'string' && Boolean(parse(value));

const FITS: Record<NonNullable<ActionParameter['type']>, (value: unknown) => boolean> = {
  STRING: (value) => typeof value === 'string',
  BOOLEAN: (value) => typeof value === 'boolean',
  INTEGER: Number.isInteger,
  DOUBLE: Number.isFinite,
  DATE: isText(parseDate),
  DATETIME: isText(parseDateTime),
  ID: isText(parseId),
  SOBJECT: isJsonObject,
};

export function parameter(
  name: string,
  type: ActionParameter['type'],
  more?: Partial<ActionParameter>,
): ActionParameter {
  return { name, label: name, description: null, type, required: false, list: false, ...more };
}

export function describeAction({ name, label, description, type, inputs, outputs }: Action): object {
  const describe = ({ list, sobjectType, apexClass, ...rest }: ActionParameter): object => ({
    ...rest,
    apexClass: apexClass ?? null,
    maxOccurs: list ? LONGEST_LIST : 1,
    picklistValues: null,
    sobjectType: sobjectType ?? null,
  });
  return { name, label, description, type, inputs: inputs.map(describe), outputs: outputs.map(describe) };
}

/** One result for each input. What a failed input wrote is taken back. */
export function invokeAction(session: Session, action: Action, inputs: ActionValues[]): ActionResult[] {
  const named = { actionName: action.name, version: 1 } as const;
  const attempt = (batch: ActionValues[]): ActionResult[] => {
    try {
      const outputs = session.store.atomically(() =>
        batch.map((input) => action.run(session, checkInput(action, input))),
      );
      return outputs.map((outputValues) => ({ ...named, errors: null, isSuccess: true, outputValues }));
    } catch (error) {
      if (!(error instanceof OrgError)) throw error;
      const errors = [{ statusCode: error.errorCode, message: error.message, fields: error.fields ?? [] }];
      return batch.map(() => ({ ...named, errors, isSuccess: false, outputValues: null }));
    }
  };
  return action.failsTogether ? attempt(inputs) : inputs.flatMap((input) => attempt([input]));
}

/** Gives the values that are set, under their declared names. */
function checkInput(action: Action, given: ActionValues): ActionValues {
  const input: ActionValues = {};
  for (const [key, value] of Object.entries(given)) {
    const declared = action.inputs.find(({ name }) => name.toLowerCase() === key.toLowerCase());
    if (!declared) throw saveError('INVALID_INPUT', `${action.name} has no input parameter named ${key}`);
    if (value === null) continue;
    const values: unknown[] = declared.list ? [value].flat() : [value];
    if (!values.every(declared.type ? FITS[declared.type] : isJsonObject)) {
      throw saveError(
        'INVALID_ARGUMENT_TYPE',
        `${declared.name} must be of type ${declared.type ?? declared.apexClass}`,
      );
    }
    input[declared.name] = declared.list ? values : value;
  }
  const missing = action.inputs.find(({ name, required }) => required && (input[name] ?? '') === '');
  if (missing) throw saveError('REQUIRED_FIELD_MISSING', `Missing required input parameter: ${missing.name}`);
  return input;
}
