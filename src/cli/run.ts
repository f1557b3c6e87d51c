import { CommanderError, Command as Parser } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { withObservation } from '../app/operations/observe.ts';
import { readSettings } from '../app/settings.ts';
import { ReinsError, toProblem } from '../core/errors.ts';
import type { Command, Invocation, Terminal } from './command.ts';
import { COMMANDS, COMMON_OPTIONS, GROUPS } from './commands/list.ts';
import { Output } from './output.ts';

interface Chosen {
  command: Command;
  args: unknown[];
  options: { profile?: string };
}

/** Runs one command line, and gives its exit code. It never throws. */
export async function runCli(argv: string[], terminal: Terminal): Promise<number> {
  const out = new Output(terminal.stdout, terminal.stderr, argv.includes('--json'));
  try {
    const chosen = parse(argv, out);
    if (!chosen) return 0;
    const { command, args, options } = chosen;
    const settings = readSettings(terminal.env, options.profile);
    const { run } = await command.load();
    const invocation = { ...terminal, args, options, settings, out } as Invocation<never, never>;
    return await withObservation(terminal.env, () => run(invocation));
  } catch (error) {
    out.problem(toProblem(error));
    return 1;
  }
}

/** Gives nothing when the line asked only for help or the version, which it then prints. */
function parse(argv: string[], out: Output): Chosen | undefined {
  let chosen: Chosen | undefined;
  let printed = '';
  const collect = (text: string): void => {
    printed += text;
  };
  const program = new Parser('reins')
    .description(manifest.description)
    .version(manifest.version)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (parser) => parser.name() })
    .configureOutput({ writeOut: collect, writeErr: collect, outputError: () => {} })
    .exitOverride(failOn('reins'));
  for (const [flags, meaning] of Object.entries(COMMON_OPTIONS)) program.option(flags, meaning);
  for (const command of COMMANDS) {
    const parser = declare(program, command).action(() => {
      chosen = { command, args: parser.processedArgs, options: parser.optsWithGlobals() };
    });
  }
  try {
    program.parse(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const text = printed.trimEnd();
    out.result(error.code === 'commander.version' ? { version: text } : { help: text }, text);
  }
  return chosen;
}

function declare(program: Parser, command: Command): Parser {
  const [first = '', second] = command.name.split(' ');
  const parser = second ? group(program, first).command(second) : program.command(first);
  parser.description(command.summary).exitOverride(failOn(`reins ${command.name}`));
  for (const [name, meaning] of Object.entries(command.arguments ?? {})) parser.argument(name, meaning);
  for (const [flags, meaning] of Object.entries(command.options ?? {})) parser.option(flags, meaning);
  return parser;
}

function group(program: Parser, name: string): Parser {
  const existing = program.commands.find((parser) => parser.name() === name);
  if (existing) return existing;
  return program
    .command(name)
    .description(GROUPS[name] ?? '')
    .exitOverride(failOn(`reins ${name}`));
}

/** Commander ends by throwing, for help as well as for mistakes. This turns the mistakes into our own errors. */
function failOn(usage: string): (error: CommanderError) => never {
  return (error) => {
    if (error.exitCode === 0 || error.code === 'commander.help') throw error;
    const message = error.message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase());
    throw new ReinsError('input', 'invalid_usage', message.replace('\n', ' '), `See "${usage} --help".`);
  };
}
