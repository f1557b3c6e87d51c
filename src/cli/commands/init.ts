import { startPracticeOrg } from '../../../practice-org/index.ts';
import { type Initialized, initialize } from '../../app/init/init.ts';
import { type Shape, takeShape } from '../../app/init/shape.ts';
import { asUser } from '../../app/reins.ts';
import type { Settings } from '../../app/settings.ts';
import { connect } from '../../salesforce/connection.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage } from '../options.ts';
import { lines, styled, type Text } from '../text.ts';

export async function run({
  args: [path = '.'],
  options,
  settings,
  out,
}: Invocation<[string | undefined], { objects?: string }>): Promise<number> {
  const names = options.objects?.split(/[\s,]+/).filter(Boolean);
  if (names?.length === 0) throw invalidUsage('--objects names nothing.', 'Write it as --objects Account,Invoice__c.');
  const result = await initialize(path, names && ((own) => shapeOf(settings, names, own)));
  out.result(result, summary(result));
  return 0;
}

function shapeOf(settings: Settings, names: string[], own: string[]): Promise<Shape> {
  return asUser(settings, async ({ org: real }) => {
    const { url, users, close } = await startPracticeOrg();
    const practice = connect({ url, tokens: { current: async () => users.admin.token } }).reader();
    return takeShape({ real, practice, own }, names).finally(close);
  });
}

function summary({ folder, written, kept, notes }: Initialized): Text {
  const listed = (label: Text, files: string[]): Text[] => {
    const metadata = files.filter((file) => file.endsWith('-meta.xml'));
    const others = files.filter((file) => !metadata.includes(file));
    const counted = metadata.length > 0 ? [`${metadata.length} metadata file(s) for the practice org`] : [];
    return [...others, ...counted].map((file) => [label, file]);
  };
  return lines([
    ...listed(styled('green', 'Wrote  '), written),
    ...listed(styled('dim', 'Kept   '), kept),
    ...notes.map((note) => [styled('yellow', 'Note   '), note]),
    '',
    `Run the tests with "reins test ${folder}", and put the agents to use with "reins apply ${folder}".`,
  ]);
}
