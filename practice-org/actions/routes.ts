import { notFound, OrgError } from '../errors.ts';
import { isJsonObject } from '../records/input.ts';
import { type ApiRequest, badJson, jsonBody, ok, type Reply, type Route } from '../rest/route.ts';
import type { CustomAction } from '../schema/automation.ts';
import { type Action, describeAction, invokeAction } from './action.ts';
import { chatterAction } from './chatter.ts';
import { mayRun, toAction } from './custom.ts';
import { emailAction } from './email.ts';

const KINDS: CustomAction['kind'][] = ['apex', 'flow', 'generatePromptResponse'];

const standardActions = ({ version }: ApiRequest): Action[] => [chatterAction, emailAction(version)];

function standardAction(request: ApiRequest, name: string): Action {
  const action = standardActions(request).find((each) => each.name === name);
  if (!action) throw notFound();
  return action;
}

function customActions({ org }: ApiRequest, kind: string): CustomAction[] {
  if (!KINDS.some((known) => known === kind)) throw notFound();
  return org.model.actions.filter((action) => action.kind === kind);
}

/** To a reader, an action that they may not run does not exist. One who tries to run it is told why not. */
function customAction(request: ApiRequest, kind: string, name: string): Action {
  const action = customActions(request, kind).find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (action && mayRun(request.session.user, action)) return toAction(action);
  if (!action || request.method === 'GET') throw notFound(`Invalid Action Type or Name: ${kind}/${name}`);
  throw new OrgError('INSUFFICIENT_ACCESS', `You do not have access to the ${kind} action ${action.name}`, {
    status: 403,
  });
}

function links({ path }: ApiRequest, names: string[]): Reply {
  return ok(Object.fromEntries(names.map((name) => [name, `${path}/${name}`])));
}

function list({ path }: ApiRequest, actions: Action[]): Reply {
  return ok({ actions: actions.map(({ label, name, type }) => ({ label, name, type, url: `${path}/${name}` })) });
}

function listCustom(request: ApiRequest, kind: string): Reply {
  const allowed = customActions(request, kind).filter((action) => mayRun(request.session.user, action));
  return list(request, allowed.map(toAction));
}

/** A failure is a 400 whose body is still the array of results, not the usual error body. */
function invoke(request: ApiRequest, action: Action): Reply {
  const { inputs } = jsonBody(request);
  if (!Array.isArray(inputs) || !inputs.every(isJsonObject)) throw badJson('inputs must be a list of objects');
  const results = invokeAction(request.session, action, inputs.length > 0 ? inputs : [{}]);
  return { status: results.every(({ isSuccess }) => isSuccess) ? 200 : 400, body: results };
}

export const actionRoutes: Route[] = [
  { method: 'GET', path: '/actions', handle: (request) => links(request, ['standard', 'custom']) },
  { method: 'GET', path: '/actions/standard', handle: (request) => list(request, standardActions(request)) },
  {
    method: 'GET',
    path: '/actions/standard/:name',
    handle: (request, name) => ok(describeAction(standardAction(request, name))),
  },
  {
    method: 'POST',
    path: '/actions/standard/:name',
    handle: (request, name) => invoke(request, standardAction(request, name)),
  },
  { method: 'GET', path: '/actions/custom', handle: (request) => links(request, KINDS) },
  { method: 'GET', path: '/actions/custom/:kind', handle: listCustom },
  {
    method: 'GET',
    path: '/actions/custom/:kind/:name',
    handle: (request, kind, name) => ok(describeAction(customAction(request, kind, name))),
  },
  {
    method: 'POST',
    path: '/actions/custom/:kind/:name',
    handle: (request, kind, name) => invoke(request, customAction(request, kind, name)),
    readsOnly: ({ resource }) => resource.startsWith('/actions/custom/generatePromptResponse/'),
  },
];
