import type { StandInOrg } from '../../../practice-org/actions/stand-in.ts';

const SERIAL_COLUMN = 'Serial Number';

type Table = { headers: string[]; rows: { cells: string[] }[] };

function serialsIn({ headers, rows }: Table): string[] {
  const column = headers.findIndex((header) => header.trim().toLowerCase() === SERIAL_COLUMN.toLowerCase());
  return rows.flatMap(({ cells }) => cells[column]?.trim().toUpperCase() || []);
}

export default function registerMachines(
  { accountId, fileData }: { accountId: string; fileData: string },
  org: StandInOrg,
): object {
  const { tables }: { tables: Table[] } = JSON.parse(fileData);
  const listed = [...new Set(tables.flatMap(serialsIn))];
  if (listed.length === 0)
    return { success: false, message: `The file has no values in a column named ${SERIAL_COLUMN}.` };

  const isNew = (serial: string): boolean =>
    org.query('SELECT Id FROM Machine__c WHERE Serial_Number__c = :serial', { serial }).length === 0;
  const registered = listed.filter(isNew);
  for (const serial of registered) org.create('Machine__c', { Account__c: accountId, Serial_Number__c: serial });
  const message = `Registered ${registered.length} of ${listed.length} machines.`;
  return { success: true, message, data: JSON.stringify({ registered }) };
}
