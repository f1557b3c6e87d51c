import type { StandInOrg } from '../../../practice-org/actions/stand-in.ts';

const SERIAL_COLUMN = 'Serial Number';

export default function registerMachines(
  { accountId, file }: { accountId: string; file: string },
  org: StandInOrg,
): object {
  const { rows = [] }: { rows?: Record<string, unknown>[] } = JSON.parse(file);
  const listed = [
    ...new Set(
      rows.flatMap(
        (row) =>
          String(row[SERIAL_COLUMN] ?? '')
            .trim()
            .toUpperCase() || [],
      ),
    ),
  ];
  if (listed.length === 0)
    return { success: false, message: `The file has no values in a column named ${SERIAL_COLUMN}.` };

  const isNew = (serial: string): boolean =>
    org.query('SELECT Id FROM Machine__c WHERE Serial_Number__c = :serial', { serial }).length === 0;
  const registered = listed.filter(isNew);
  for (const serial of registered) org.create('Machine__c', { Account__c: accountId, Serial_Number__c: serial });
  const message = `Registered ${registered.length} of ${listed.length} machines.`;
  return { success: true, message, data: JSON.stringify({ registered }) };
}
