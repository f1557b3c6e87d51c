import { phrase } from '../../core/phrase.ts';
import { shortId } from '../../salesforce/ids.ts';
import { type OrgReader, undefinedIfRefused } from '../../salesforce/org.ts';
import { quote } from '../../salesforce/soql/literals.ts';
import { namedBy, type RunMode } from '../invocable/executor.ts';

const UNREADABLE: RunMode = {
  systemMode: 'unknown',
  notes: [phrase("You cannot read this Flow's settings, so it is not known whether it runs in system mode.")],
};

/** Salesforce runs the latest version for a Flow admin and the active one for others, so both are looked at. */
export async function flowMode(org: OrgReader, name: string): Promise<RunMode> {
  const versions = await versionsOf(org, name).catch(undefinedIfRefused);
  if (!versions?.length) return UNREADABLE;
  const notes =
    versions.length > 1 ? [phrase('This Flow has a newer version than the active one, and Flow admins run that.')] : [];
  if (versions.includes('SystemModeWithoutSharing')) {
    const note = phrase('This Flow runs in system mode: it can read and change what you cannot.');
    return { systemMode: 'yes', notes: [note, ...notes] };
  }
  if (versions.includes('SystemModeWithSharing')) {
    const note = phrase(
      'This Flow runs in system mode: it keeps to your records, but not to your object and field permissions.',
    );
    return { systemMode: 'yes', notes: [note, ...notes] };
  }
  return { systemMode: 'no', notes };
}

/** The run modes of the active and the latest version. */
async function versionsOf(org: OrgReader, name: string): Promise<string[]> {
  const select = 'SELECT DurableId, ActiveVersionId, LatestVersionId FROM FlowDefinitionView';
  const [definition] = (await org.query(`${select} WHERE ${namedBy('ApiName', name)}`)).records;
  if (!definition) return [];
  const { records } = await org.query(
    `SELECT DurableId, RunInMode FROM FlowVersionView WHERE FlowDefinitionViewId = ${quote(String(definition.DurableId))}`,
  );
  const running = [definition.ActiveVersionId, definition.LatestVersionId].map((id) => shortId(String(id)));
  return records
    .filter(({ DurableId }) => running.includes(shortId(String(DurableId))))
    .map(({ RunInMode }) => String(RunInMode));
}
