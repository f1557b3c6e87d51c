import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { atMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { Org } from '../stage/org.ts';
import { agent, Home } from '../stage/reins.ts';

const ROWS = 12_000;
const EXISTING = 4000;

const IMPORT = {
  tool: 'import_contacts',
  kind: 'file-mapping',
  description: 'Create or update contacts from an attached list.',
  object: 'Contact',
  operation: 'upsert',
  matchKey: 'External_Id__c',
  columns: { Key: 'External_Id__c', Name: 'LastName', Email: 'Email', Title: 'Title' },
};

export const undo: Scenario = {
  name: 'undo',
  async run(bench) {
    const org = await Org.practice(bench);
    const home = await Home.create(bench, org, [IMPORT, agent([IMPORT.tool])]);
    const person = (_: unknown, n: number): object => ({ External_Id__c: `K${n}`, LastName: `P${n}`, Title: 'Before' });
    await org.insert('Contact', Array.from({ length: EXISTING }, person));
    const contacts = await org.count('Contact');
    const file = join(bench.folder(), 'contacts.csv');
    const lines = Array.from({ length: ROWS }, (_, n) => `K${n},P${n},p${n}@example.com,After`);
    writeFileSync(file, ['Key,Name,Email,Title', ...lines].join('\n'));

    const seconds: number[] = [];
    while (seconds.length < bench.rounds) {
      const held = await home.run('call', 'bench', IMPORT.tool, '--file', file);
      await home.run('approve', held.id);
      assert.equal(await org.count("Contact WHERE Title = 'After'"), ROWS);
      const started = performance.now();
      await home.run('approve', (await home.run('undo', held.id)).id);
      seconds.push((performance.now() - started) / 1000);
      assert.equal(await org.count('Contact'), contacts);
      assert.equal(await org.count("Contact WHERE Title = 'Before' AND Email = null"), EXISTING);
    }
    const work = 'Undoing an import of 8,000 new and 4,000 changed contacts: one command and one approval';
    return [{ work, unit: 's', reins: seconds, target: atMost(60) }];
  },
};
