import { checkContract } from '../../app/doctor/contract.ts';
import { type Check, diagnose } from '../../app/doctor.ts';
import { asUser } from '../../app/reins.ts';
import type { Invocation } from '../command.ts';
import { lines, styled, type Text, table } from '../text.ts';

type Doctor = Invocation<[], { contract?: boolean }>;

const COLORS = { ok: 'green', warning: 'yellow', failed: 'red' } as const;

export async function run(invocation: Doctor): Promise<number> {
  const { options, settings, env, out } = invocation;
  out.progress('Checking…');
  if (options.contract) return contract(invocation);
  const checks = await diagnose(settings, env);
  out.result(checks, lines(checks.map(checkText)));
  return checks.some(({ status }) => status === 'failed') ? 1 : 0;
}

function checkText({ name, status, message, fix }: Check): Text {
  return [
    styled(COLORS[status], status.padEnd(9)),
    styled('bold', `${name}: `),
    message,
    fix ? `\n${' '.repeat(9)}${fix}` : '',
  ];
}

async function contract({ settings, out, interrupted }: Doctor): Promise<number> {
  let halted = false;
  const report = await asUser(settings, (reins) => {
    interrupted().then(() => {
      halted = true;
    });
    return checkContract(reins, reins.user, () => halted);
  });
  const { findings, leftBehind } = report;
  const rows = findings.map(({ verdict, question, found, expected }) => [
    verdict,
    question,
    verdict === 'differs' ? `${found}, where Reins expects: ${expected}` : found,
  ]);
  const cleaned =
    leftBehind.length > 0 ? `Delete these accounts by hand: ${leftBehind.join(', ')}` : 'No record is left behind.';
  out.result(report, lines([table(['Verdict', 'Question', 'In this org'], rows), cleaned]));
  const settled = findings.every(({ verdict }) => verdict === 'holds' || verdict === 'noted');
  return settled && !halted && leftBehind.length === 0 ? 0 : 1;
}
