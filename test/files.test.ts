import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { reins, reinsProcess } from './support/cli.ts';
import { pdfOf, xlsxOf } from './support/files.ts';
import { startWorkspace } from './support/workspace.ts';

const DEFINITIONS = `
tool: register_machines
kind: apex-class
description: Register the machines on an attached delivery list. Does not retire any.
class: RegisterMachines
processesFile: true
---
tool: import_accounts
kind: file-mapping
description: Create accounts from an attached list. Does not update any.
object: Account
operation: insert
columns: { Name: Name, Staff: NumberOfEmployees }
---
agent: files
prompt: You work with files.
tools: [register_machines, import_accounts]
`;

let space;
beforeAll(async () => {
  space = await startWorkspace(DEFINITIONS);
});
afterAll(() => space.close());

const run = (...args) => reins(args, space.env('admin'));
function saved(name, content) {
  writeFileSync(join(space.folder, name), content);
  return join(space.folder, name);
}

test('the built binary imports a workbook, and gives back its rejected rows', async () => {
  const path = saved(
    'accounts.xlsx',
    xlsxOf({
      List: [
        ['Name', 'Staff'],
        ['Good', 4],
        ['Bad', 'four'],
      ],
    }),
  );
  const held = (await reinsProcess(['call', 'files', 'import_accounts', '--file', path, '--json'], space.env('admin')))
    .json;
  expect(held.card.counts).toMatchObject({ create: 1, rejected: 1 });
  expect((await run('approve', held.id)).stdout).toContain(`calls ${held.id} --download rejected`);
  expect((await run('calls', held.id, '--download', 'rejected')).stdout).toBe(
    '"Import line","Import error","Name","Staff"\r\n"3","Staff: ""four"" is not a number.","Bad","four"\r\n',
  );
});

test('an Apex class gets what impact previews, and the model never does', async () => {
  const [{ Id: accountId }] = await space.query('SELECT Id FROM Account LIMIT 1');
  const call = async (path) =>
    (await run('call', 'files', 'register_machines', '--file', path, '--args', JSON.stringify({ accountId }), '--json'))
      .json;
  const { file } = (await run('impact', 'files', '--file', 'demo/files/delivery.csv', '--json')).json;
  expect(file.extract.tables[0].rows[0]).toEqual({ line: 4, cells: ['ESP-900001', 'Osprey'] });

  const held = await call('demo/files/delivery.csv');
  expect(JSON.stringify(held)).not.toContain('ESP-900001');
  expect((await run('approve', held.id, '--json')).json.text).toContain('Registered 2 of 2');
  expect((await call('demo/files/delivery.csv')).card.repeatOf.id).toBe(held.id);
  expect((await call(saved('other.csv', 'Serial Number\nESP-1\n'))).card.repeatOf).toBeUndefined();
  expect(await call(saved('scan.pdf', pdfOf('')))).toMatchObject({
    status: 'refused',
    error: { code: 'file_has_no_text' },
  });
});
