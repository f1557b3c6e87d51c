import type { Command } from '../command.ts';

export const COMMON_OPTIONS = {
  '--json': 'Print one JSON value on standard output, and nothing else',
  '--profile <name>': 'Use a separate home, such as one for a sandbox',
};

/** The first word of two-word commands. */
export const GROUPS: Record<string, string> = {
  servers: 'Use the tools of other MCP servers. For admins',
  keys: 'Make and revoke your keys for the HTTP API',
  audit: 'Read and check the audit trail',
};

const DEFINITION_PATHS = { '<paths...>': 'YAML files, or folders of them' };

const SERVER = { '<server>': 'Its name in Reins' };

const STOP_TARGETS = {
  '--agent <name>': 'Only this agent',
  '--tool <name>': 'Only this tool, in every agent',
  '--user <name>': 'Only this user, by username or id',
};

/**
 * In the order of `reins --help`. Each command is a file in this folder that exports `run`; most wrap their work in
 * `asUser` from app/reins.ts. After a change here, `npm run docs` brings docs/cli.md up to date.
 */
export const COMMANDS: Command[] = [
  {
    name: 'demo',
    summary: 'Try Reins in the console, on a practice org with example agents. This is "npm start"',
    options: {
      '--terminal': 'Stay in the terminal: a chat if a model is set, and otherwise a tour',
      '--port <n>': "The console's port on 127.0.0.1. The default is a free one",
    },
    load: () => import('./demo.ts'),
  },
  {
    name: 'practice-org',
    summary: 'Serve a practice Salesforce org on this machine until it is stopped',
    options: {
      '--port <n>': 'The port on 127.0.0.1. The default is 4100, and 0 picks a free one',
      '--project <dir>': 'A Salesforce DX project to load in place of the demo company',
    },
    load: () => import('./practice-org.ts'),
  },
  {
    name: 'login',
    summary: 'Sign in to an org: in the browser if an External Client App is known, or else through the Salesforce CLI',
    options: {
      '--org <alias>': 'Reuse this Salesforce CLI login, by alias or username',
      '--url <address>': "Sign in in the browser at this address, such as the org's My Domain",
      '--client-id <key>': 'The consumer key of an existing External Client App',
      '--port <n>': 'Where the browser comes back to. The default is 4001',
      '--create-app': 'Deploy an External Client App, for others to sign in through. For admins',
      '--app-metadata <dir>': "Write that app's metadata to a folder, to deploy it yourself",
      '--repin': 'Move this home to a refreshed sandbox, which has a new id. For admins',
    },
    load: () => import('./login.ts'),
  },
  {
    name: 'logout',
    summary: 'Forget the sign-in that login stored, and revoke it in Salesforce',
    load: () => import('./logout.ts'),
  },
  {
    name: 'doctor',
    summary: 'Check the database, the org, its app and the model, and name what is wrong with its fix',
    options: {
      '--contract': 'In its place, try what Reins assumes of Salesforce. It writes records, so not in production',
    },
    load: () => import('./doctor.ts'),
  },
  {
    name: 'apply',
    summary: 'Save the tools and agents in YAML files: all of them, or none. For admins',
    arguments: DEFINITION_PATHS,
    options: { '--prune': 'Retire the saved definitions that these files do not hold' },
    load: () => import('./apply.ts'),
  },
  {
    name: 'check',
    summary: 'Show what apply would refuse or change, and save nothing. Without an org it checks shape alone',
    arguments: DEFINITION_PATHS,
    options: {
      '--prune': 'Check as for apply --prune',
      '--against <dir>': "Exit 1 if any agent's worst case is wider than in these definitions",
    },
    load: () => import('./check.ts'),
  },
  {
    name: 'export',
    summary: 'Write the saved tools and agents as YAML files, which needs no org, or for Agentforce',
    arguments: { '<dir>': 'The folder to write to' },
    options: {
      '--agentforce': 'Write a Salesforce DX project of Agentforce functions and topics',
      '--force': 'Replace files even if they were edited since an export',
    },
    load: () => import('./export.ts'),
  },
  {
    name: 'init',
    summary: 'Make a working folder of definitions, test cases and a CI workflow. It overwrites nothing',
    arguments: { '[dir]': 'Where to make it. At the root of a DX project, it is made in the folder "reins"' },
    options: { '--objects <names>': 'Take the shape of these objects from your org, without their records' },
    load: () => import('./init.ts'),
  },
  {
    name: 'test',
    summary: 'Run test cases, each on a fresh practice org. It never touches your own home or org',
    arguments: { '<path>': 'A YAML file of cases, or a folder that holds some' },
    options: {
      '--project <dir>': 'The DX project to build the org from. The default is the one around the cases',
      '--definitions <path>': 'The agents and tools. The default is those in <path>, or beside its "tests" folder',
      '--only <text>': 'Only the cases with this in their name',
      '--runs <n>': 'How often the model gets each case that has a message. The default is 3',
      '--pass-rate <percent>': 'How many of those runs must pass. The default is 100',
      '--record': "Keep the model's replies beside the cases, to replay where there is no model",
      '--replay': 'Use the recordings, even if a model is set',
      '--strict': 'Fail if a case was not run',
      '--junit <file>': 'Also write the results as JUnit XML',
    },
    load: () => import('./test.ts'),
  },
  {
    name: 'save-case',
    summary: 'Save a conversation as test cases. They hold real text from it and from its records',
    arguments: { '<file>': 'A new YAML file, such as tests/refund.yaml' },
    options: { '--conversation <id>': 'Which conversation. The default is your latest' },
    load: () => import('./save-case.ts'),
  },
  {
    name: 'replay',
    summary: 'Show which recent calls would go differently with these definitions. Nothing is sent or saved',
    arguments: DEFINITION_PATHS,
    options: {
      '--limit <n>': 'How many of the latest calls to replay. The default is 50, and the most 500',
      '--prune': 'Count the saved definitions that are not among them as retired',
    },
    load: () => import('./replay.ts'),
  },
  {
    name: 'deploy',
    summary: 'Copy tools into the org as custom metadata, or add a chat button to record pages. For admins',
    arguments: { '[tools...]': 'The default is all whose newest version is not in the org' },
    options: {
      '--status': 'Only show where each tool stands. Needs no org',
      '--button <objects...>':
        "In place of tools, add a button to these objects' pages that opens the chat on the record",
      '--agent <name>': 'The agent that the button opens, if there are several',
    },
    load: () => import('./deploy.ts'),
  },
  {
    name: 'import',
    summary: "Bring in definitions from the org, or from a DX project's Agentforce metadata: all of them, or none",
    options: {
      '--org': 'Save the tools that were deployed to the org. For admins',
      '--project <dir>': "Write a DX project's functions, planners and agent tests as YAML. Needs no org",
      '--out <dir>': 'The folder that --project writes to. The default is ./imported',
      '--apply': 'With --project, save the definitions too. For admins',
      '--check': 'Show what would change, and save nothing',
      '--force': 'Replace saved definitions and files that differ from what is imported',
    },
    load: () => import('./import.ts'),
  },
  {
    name: 'impact',
    summary: "Show what the model sees of an agent's tools, what that costs, and what is left out",
    arguments: { '<agent>': 'The agent to look at' },
    options: {
      '--channel <name>': 'chat, mcp, api or cli. The default is chat',
      '--file <path>': 'Show what an Apex class would receive of this file, and draw the cards of imports from it',
      '--record <id>': 'The context record',
    },
    load: () => import('./impact.ts'),
  },
  {
    name: 'generate',
    summary: 'Propose a tool as YAML, checked against the org. Nothing is saved',
    arguments: { '<kind>': 'soql-template, apex-class or file-mapping' },
    options: {
      '--description <text>': 'What the tool should do',
      '--query <soql>': 'A query whose example values become placeholders',
      '--file <path>': 'A sample file. A model is sent its headers and first three rows',
      '--object <name>': 'The object to query or import into',
      '--class <name>': 'The Apex class, new or in the org',
      '--out <folder>': 'Write the tool there, with the skeleton of a new class',
    },
    load: () => import('./generate.ts'),
  },
  {
    name: 'call',
    summary: 'Call one tool through the gate. An action is held, and its card is shown',
    arguments: { '<agent>': 'The agent that has the tool', '<tool>': "The tool's name" },
    options: {
      '--args <json>': 'Its arguments, as one JSON object',
      '--file <path>': 'Attach a file, and pass it as the argument "file"',
      '--record <id>': 'The context record',
      '--key <key>': 'An idempotency key. The same key again returns the first call',
    },
    load: () => import('./call.ts'),
  },
  {
    name: 'chat',
    summary: 'Talk to an agent, and decide its actions as they come',
    arguments: { '<agent>': 'The agent to talk to' },
    options: {
      '-m, --message <text>': 'Send one message and exit',
      '--record <id>': 'The context record',
      '--file <path>': 'Attach a file to the first message',
      '--conversation <id>': 'Continue an earlier conversation. With no message, resume it',
    },
    load: () => import('./chat.ts'),
  },
  {
    name: 'calls',
    summary: 'List your calls, newest first, or show one with its card',
    arguments: { '[id]': 'The call to show' },
    options: {
      '--download <kind>': "Print an import's rows as CSV: plan (the dry run), report, or rejected",
      '--status <list>': 'Only these states, such as pending,unknown',
      '--agent <name>': "Only this agent's calls",
      '--tool <name>': "Only this tool's calls",
      '--record <id>': 'Only actions on this record',
      '--everyone': "Everyone's calls. Needs View All Data",
      '--to-approve': "Other people's calls that wait for a second person, and that you may approve",
      '--before <id>': 'Only calls older than this one',
      '--limit <n>': 'At most this many, up to 200. The default is 20',
    },
    load: () => import('./calls.ts'),
  },
  {
    name: 'approve',
    summary: 'Approve a held call, send it once, and wait for the outcome',
    arguments: { '<id>': 'The held call' },
    options: { '-y, --yes': 'Do not ask after showing the card. Without a terminal it never asks' },
    load: () => import('./approve.ts'),
  },
  {
    name: 'deny',
    summary: 'Turn down a held call',
    arguments: { '<id>': 'The held call' },
    options: { '--reason <text>': 'Why, for the model and the audit' },
    load: () => import('./deny.ts'),
  },
  {
    name: 'renew',
    summary: 'Propose a stale or expired call again, with a fresh card',
    arguments: { '<id>': 'The stale or expired call' },
    load: () => import('./renew.ts'),
  },
  {
    name: 'settle',
    summary: 'Record what became of a call whose outcome is unknown. Nothing is sent',
    arguments: {
      '<id>': 'The unknown call',
      '<outcome>': 'What you found in Salesforce: succeeded, partial or failed',
    },
    options: { '--note <text>': 'How you know, for the audit' },
    load: () => import('./settle.ts'),
  },
  {
    name: 'undo',
    summary: 'Propose the reversal of a call, a conversation, or what an agent did in a range of time',
    arguments: { '[id]': 'The call or import to undo' },
    options: {
      '--conversation <id>': 'All calls of this conversation',
      '--agent <name>': "This agent's calls: yours or, for an admin with View All Data, everyone's",
      '--from <time>': 'With --agent: sent at or after this time, such as "2027-01-31 14:05" or 2h',
      '--to <time>': 'With --agent: sent before this time',
    },
    load: () => import('./undo.ts'),
  },
  {
    name: 'stop',
    summary: 'Stop everything, or one agent, tool or user, in every process at once. Needs no org',
    options: { ...STOP_TARGETS, '--reason <text>': 'Why, for those who are refused and for the audit' },
    load: () => import('./stop.ts'),
  },
  {
    name: 'resume',
    summary: 'Lift a stop. Held calls still need their approval. Needs no org',
    options: STOP_TARGETS,
    load: () => import('./resume.ts'),
  },
  {
    name: 'mcp',
    summary: "Serve an agent's tools to an MCP client, over standard input and output",
    arguments: { '<agent>': 'The agent to serve' },
    options: {
      '--record <id>': 'Fix the context record',
      '--files <dir>': 'The one folder whose files the model may pass to tools',
      '--print-config [host]': 'Print the entry for claude, which is the default, cursor or vscode, and end',
    },
    load: () => import('./mcp.ts'),
  },
  {
    name: 'serve',
    summary: 'Serve the console and the HTTP API until it is stopped',
    options: {
      '--port <n>': 'The default is 4000, and 0 picks a free one',
      '--host <address>': 'The default is 127.0.0.1. Any address but loopback needs REINS_PUBLIC_URL',
    },
    load: () => import('./serve.ts'),
  },
  {
    name: 'servers add',
    summary: 'Register an MCP server by its address, or replace one and all its secrets',
    arguments: { ...SERVER, '<url>': 'Its Streamable HTTP endpoint' },
    options: {
      '--header <name>': 'A header to send, such as Authorization. Its value is asked for, or read from a pipe',
      '--client-id <id>': 'The OAuth client to use, where the server lets none register itself',
      '--client-secret': "Ask for that client's secret, or read it from a pipe",
    },
    load: async () => ({ run: (await import('./servers.ts')).add }),
  },
  {
    name: 'servers sign-in',
    summary: 'Print the address at which to let Reins into a server that uses OAuth',
    arguments: SERVER,
    load: async () => ({ run: (await import('./servers.ts')).signIn }),
  },
  {
    name: 'servers list',
    summary: 'List the servers, without asking them anything',
    load: async () => ({ run: (await import('./servers.ts')).list }),
  },
  {
    name: 'servers tools',
    summary: "List a server's tools, and show how any differs from its pin",
    arguments: SERVER,
    load: async () => ({ run: (await import('./servers.ts')).tools }),
  },
  {
    name: 'servers pick',
    summary: "Save some of a server's tools as new tools, pinned as it describes them now",
    arguments: { ...SERVER, '<tools...>': 'Their names on that server' },
    options: {
      '--as <name>': 'The name in Reins. The default is SERVER_TOOL',
      '--category <name>': 'The default is action. A read runs without approval',
    },
    load: async () => ({ run: (await import('./servers.ts')).pick }),
  },
  {
    name: 'servers accept',
    summary: 'Show how a withheld tool was changed by its server, and pin it anew',
    arguments: { '<tool>': 'Its name in Reins' },
    options: { '--digest <digest>': 'Accept, without a question, the version that "servers tools" showed' },
    load: async () => ({ run: (await import('./servers.ts')).accept }),
  },
  {
    name: 'servers remove',
    summary: 'Forget a server and its secrets',
    arguments: SERVER,
    load: async () => ({ run: (await import('./servers.ts')).remove }),
  },
  {
    name: 'keys create',
    summary: 'Make a key that acts as you, and print it once',
    arguments: { '<name>': 'What it is for' },
    options: {
      '--scopes <list>': 'Of call and chat, or of approve, audit and admin. The default is call',
      '--agent <name>': 'The one agent that it may use',
      '--days <n>': 'How long it lasts, up to 365. The default is 90',
    },
    load: () => import('./keys-create.ts'),
  },
  {
    name: 'keys list',
    summary: 'List your keys, newest first',
    options: { '--everyone': "Everyone's active keys. For admins" },
    load: () => import('./keys-list.ts'),
  },
  {
    name: 'keys revoke',
    summary: "Revoke a key of yours or, as an admin, anyone's",
    arguments: { '<id>': 'From the list' },
    load: () => import('./keys-revoke.ts'),
  },
  {
    name: 'audit list',
    summary: 'List who did what, newest first',
    options: {
      '--call <id>': 'Only the entries of this call',
      '--details': 'Add what each entry recorded: for your own, or for all if you have View All Data',
      '--before <number>': 'Only entries older than this one',
      '--limit <n>': 'At most this many, up to 1000. The default is 50',
    },
    load: () => import('./audit-list.ts'),
  },
  {
    name: 'audit verify',
    summary: "Check the audit trail's hash chain. Needs no org",
    options: {
      '--checkpoint <file>': 'Also check it against checkpoints that were kept elsewhere',
      '--public-key <key>': 'The key that must have signed them',
    },
    load: () => import('./audit-verify.ts'),
  },
  {
    name: 'audit checkpoint',
    summary: 'Sign the audit trail as it stands, and print the checkpoint to keep elsewhere. Needs no org',
    options: { '--all': 'Print the earlier checkpoints too' },
    load: () => import('./audit-checkpoint.ts'),
  },
  {
    name: 'audit export',
    summary: 'Print the audit trail, oldest first',
    options: {
      '--format <name>': 'jsonl or csv. The default is jsonl',
      '--details': 'Add what each entry recorded: for your own, or for all if you have View All Data',
      '--from <time>': 'Only entries at or after this time, such as "2027-01-31 14:05" or 2h',
      '--to <time>': 'Only entries before this time',
    },
    load: () => import('./audit-export.ts'),
  },
  {
    name: 'backup',
    summary: 'Write the whole database to one file. Reins can keep running. Needs no org',
    arguments: { '<file>': 'A file that does not exist yet' },
    load: () => import('./backup.ts'),
  },
  {
    name: 'restore',
    summary: 'Bring a backup back, stopped, with the calls that were open marked unknown. Needs no org',
    arguments: { '<file>': 'A backup, from either kind of database' },
    options: { '--replace': 'Overwrite the installation that is there' },
    load: () => import('./restore.ts'),
  },
  {
    name: 'move-to-postgres',
    summary: "Move this home's data into an empty PostgreSQL database. Needs no org",
    arguments: { '[url]': 'The default is REINS_DATABASE_URL' },
    load: () => import('./move-to-postgres.ts'),
  },
  {
    name: 'rotate-key',
    summary: 'Encrypt every stored secret with a new key. Needs no org',
    load: () => import('./rotate-key.ts'),
  },
  {
    name: 'prune',
    summary: 'Remove old conversations and files. Needs no org',
    options: {
      '--older-than <days>': 'Only what has not been used for this long. It is required',
      '--calls': 'Also the arguments, cards and results of calls that have ended. They can then not be undone',
      '--audit': 'Also the details of audit entries. The entries stay, and still verify',
      '--dry-run': 'Only count',
    },
    load: () => import('./prune.ts'),
  },
];
