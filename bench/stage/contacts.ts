import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Bench } from '../frame/scenario.ts';

const COLUMNS = ['External_Id__c', 'FirstName', 'LastName', 'Email', 'Phone', 'Birthdate'];
const FIRST_NAMES = ['Amara', 'Bruno', 'Chloé', 'Dmitri', 'Eun-ji', 'Farid', 'Greta'];
const LAST_NAMES = ["O'Neill", 'Silva', 'Tanaka', 'Müller', 'Okafor', 'Lindqvist', 'Rossi', 'Haddad', 'Novak'];

export const IMPORT_CONTACTS = {
  tool: 'import_contacts',
  kind: 'file-mapping',
  description: 'Create or update contacts from an attached list, matched by their key. Does not create accounts.',
  object: 'Contact',
  operation: 'upsert',
  matchKey: 'External_Id__c',
  columns: Object.fromEntries(COLUMNS.map((name) => [name, name])),
  maxRows: 1_000_000,
};

/** What follows FROM in a query for the contacts of such a file. */
export const IMPORTED = "Contact WHERE External_Id__c LIKE 'bench-%'";

/** Writes a CSV file of made-up contacts, and gives its path. */
export function contactsFile(bench: Bench, rows: number): string {
  const path = join(bench.folder(), 'contacts.csv');
  writeFileSync(path, `${COLUMNS.join()}\n`);
  for (let from = 0; from < rows; from += 10_000) {
    appendFileSync(path, Array.from({ length: Math.min(10_000, rows - from) }, (_, at) => contact(from + at)).join(''));
  }
  return path;
}

function contact(n: number): string {
  const name = [FIRST_NAMES[n % FIRST_NAMES.length], LAST_NAMES[n % LAST_NAMES.length]];
  const born = new Date(Date.UTC(1960, 0, n % 15_000)).toISOString().slice(0, 10);
  return `bench-${n},${name.join()},person${n}@example.com,555-${String(n % 10_000).padStart(4, '0')},${born}\n`;
}
