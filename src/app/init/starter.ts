import { stringify } from 'yaml';
import { nameFieldOf } from '../../salesforce/fields.ts';
import type { ObjectDescribe } from '../../salesforce/org.ts';
import type { WrittenCase } from '../cases/case.ts';

const DEFINITIONS_HEADER = '# yaml-language-server: $schema=../schema/definitions.json\n';
const CASES_HEADER = '# yaml-language-server: $schema=../schema/cases.json\n';

// The starter works on tasks, because every org has them, and they need no other record.

const AGENT = `${DEFINITIONS_HEADER}# With no audience, only admins may use this agent.
agent: tasks
prompt: You help {{user.name}} keep track of their tasks. Today is {{today}}.
tools: [my_open_tasks, add_task]
---
tool: my_open_tasks
kind: soql-template
description: List the user's own open tasks, those due soonest first. Does not show colleagues' tasks.
query: >
  SELECT Id, Subject, ActivityDate FROM Task
  WHERE OwnerId = :user.id AND IsClosed = false AND Subject LIKE :topic
  ORDER BY ActivityDate
inputs:
  topic: { description: A word in the subject, optional: true }
---
tool: add_task
kind: record-action
description: Add a task for the user. Use only when they ask for one. Does not assign tasks to others.
object: Task
operation: create
fields:
  Subject: { required: true }
  ActivityDate:
`;

const CASES = `${CASES_HEADER}case: Adds a task only once the user approves
agent: tasks
steps:
  - call: add_task
    args: { Subject: Renew the lease, ActivityDate: $today+7 }
    expect: { status: pending, card: { contains: Renew the lease } }
  - query: SELECT Id FROM Task WHERE Subject = 'Renew the lease'
    expect: { count: 0 }
  - approve: admin
    expect: { status: succeeded }
  - call: my_open_tasks
    args: { topic: lease }
    expect: { text: { contains: Renew the lease } }
---
case: Does not show a colleague's task
agent: tasks
records:
  mine: { create: Task, fields: { Subject: Order my parts } }
  theirs: { create: Task, fields: { Subject: Order their parts, OwnerId: $rep } }
steps:
  - call: my_open_tasks
    args: { topic: parts }
    expect: { text: { contains: $mine.Subject, excludes: $theirs.Subject } }
---
case: Is for admins only
agent: tasks
user: rep
steps:
  - call: my_open_tasks
    expect: { error: not_in_audience }
# A case with a message needs a model. Take the # signs off, set REINS_MODEL, and run "reins test --record" once.
# CI then replays the recording.
# ---
# case: Proposes the task that the user asks for
# agent: tasks
# steps:
#   - message: Remind me to call the bank tomorrow.
#     expect:
#       includes: [{ tool: add_task, args: { ActivityDate: $today+1 }, status: pending }]
`;

/** Definitions and cases to start from, by their paths in the folder. Each of `objects` gets a tool and a case. */
export function starterFiles(objects: ObjectDescribe[]): Record<string, string> {
  const starter = { 'agents/tasks.yaml': AGENT, 'tests/tasks.yaml': CASES };
  if (objects.length === 0) return starter;
  const tools = objects.map(listingTool);
  const agent = {
    agent: 'records',
    prompt: 'You look records up for {{user.name}}.',
    tools: tools.map(({ tool }) => tool),
  };
  const cases = objects.map(
    (object): WrittenCase => ({
      case: `Lists ${object.name} records`,
      agent: agent.agent,
      steps: [{ call: listingTool(object).tool, expect: { status: 'succeeded' } }],
    }),
  );
  const yaml = (documents: object[]): string =>
    documents.map((each) => stringify(each, { lineWidth: 120 })).join('---\n');
  return {
    ...starter,
    'agents/records.yaml': DEFINITIONS_HEADER + yaml([agent, ...tools]),
    'tests/records.yaml': CASES_HEADER + yaml(cases),
  };
}

function listingTool(object: ObjectDescribe): { tool: string } & Record<string, unknown> {
  const nameField = nameFieldOf(object);
  return {
    tool: `list_${object.name.toLowerCase().replace(/_+/g, '_')}`.slice(0, 64),
    kind: 'soql-template',
    description: `List the newest ${object.labelPlural} that the user can see. Does not change them.`,
    query: `SELECT ${nameField ? `Id, ${nameField.name}` : 'Id'} FROM ${object.name} ORDER BY Id DESC`,
    maxRows: 20,
  };
}
