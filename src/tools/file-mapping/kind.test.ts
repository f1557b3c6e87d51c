import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { xlsxOf } from '../../../test/support/files.ts';
import { useHarness } from '../../../test/support/harness.ts';
import { importer, importTools } from '../../../test/support/imports.ts';
import { inEnglish } from '../../core/phrase.ts';

const INES = 'ines.magalhaes@aurora.example';
const contacts = { object: 'Contact', operation: 'upsert', matchKey: 'Email' };
const deals = {
  object: 'Opportunity',
  operation: 'insert',
  columns: { Name: 'Name', Amount: 'Amount', Closes: 'CloseDate' },
  fixed: { StageName: 'Prospecting' },
};
const leads = { object: 'Lead', operation: 'upsert', matchKey: 'Email', fixedOnCreate: { Company: 'Unknown' } };

const harness = useHarness({
  definitions: importTools({
    contacts: { ...contacts, columns: { Last: 'LastName', Email: 'Email', Phone: 'Phone', Company: 'Account.Name' } },
    contatos: {
      ...contacts,
      locale: 'pt-BR',
      columns: {
        Sobrenome: 'LastName',
        'E-mail': 'Email',
        Nascimento: 'Birthdate',
        CEP: 'MailingPostalCode',
        'Não enviar': 'HasOptedOutOfEmail',
        Origem: { field: 'LeadSource', translate: { Site: 'Web' } },
        Idiomas: 'Languages__c',
      },
    },
    deals,
    demo: deals,
    by_amount: { ...deals, operation: 'upsert', matchKey: 'Amount' },
    negocios: { ...deals, locale: 'pt-BR', maxRows: 3 },
    by_id: {
      object: 'Account',
      operation: 'update',
      matchKey: 'Id',
      columns: { Id: 'Id', Staff: 'NumberOfEmployees' },
    },
    leads: { ...leads, columns: { Last: 'LastName', Email: 'Email', Owner: 'Owner' } },
    guests: {
      ...leads,
      columns: { Last: 'LastName', Email: 'Email' },
      campaign: 'Descaling Webinar',
      campaignStatus: 'responded',
    },
    visits: {
      object: 'Event',
      operation: 'insert',
      timeZone: 'America/Sao_Paulo',
      columns: { Start: 'StartDateTime', Who: 'Who:Contact.Email' },
      fixed: { Subject: 'Visit', DurationInMinutes: 30 },
    },
  }),
});
const admin = () => importer(harness);
const newValues = ({ card }) =>
  card.changes.map(({ fields }) => Object.fromEntries(fields.map((each) => [each.field, each.new])));
const contact = async (email, fields) =>
  (await harness.query(`SELECT ${fields} FROM Contact WHERE Email = '${email}'`))[0];

describe('the dry run', () => {
  const FILE = `Last,Email,Phone,Company,Notes
Magalhães,${INES.toUpperCase()},555 0001,,
Assunção,caio.assuncao@aurora.example,,Café Aurora,
Novo,novo@example.com,,café aurora,
Blank,,,,
Twice,twice@example.com,,,
Again,TWICE@example.com,,,
Orphan,orphan@example.com,,Nobody Ltd,
,nameless@example.com,,,
Typo,typo@example,,,
`;

  test('accounts for every row, and writes nothing', async () => {
    const held = await admin().dryRun('contacts', FILE);
    expect(held.card.counts).toMatchObject({ create: 1, update: 1, unchanged: 1, rejected: 6 });
    expect(held.card.rejected).toEqual([
      { line: 5, reason: 'Email: the match key is blank.' },
      { line: 6, reason: 'Email: "twice@example.com" is also on line 7.' },
      { line: 7, reason: 'Email: "twice@example.com" is also on line 6.' },
      { line: 8, reason: 'Company: "Nobody Ltd" finds no Account by Account Name.' },
      { line: 9, reason: 'A new Contact needs LastName.' },
      { line: 10, reason: 'Email: "typo@example" is not an email address.' },
    ]);
    expect(held.card.changes[0].fields).toContainEqual(expect.objectContaining({ newName: 'Café Aurora' }));
    expect(held.card.changes[1].fields).toMatchObject([{ field: 'Phone', old: '+55 11 5550 0100', new: '555 0001' }]);
    expect(held.text).toContain('Columns not imported: "Notes"');
    expect(held.card.notes.map(inEnglish)).toEqual([
      'Assignment rules do not run.',
      'A row fails if a duplicate rule raises an alert.',
    ]);
    const list = await admin().rows(held, 'plan');
    expect(list).toHaveLength(9);
    expect(list[1]).toMatchObject({
      Line: '2',
      Action: 'update',
      'Phone (old)': "'+55 11 5550 0100",
      'Phone (new)': '555 0001',
    });
    expect(harness.org.ledger()).toEqual([]);
  });

  test('has nothing to send the second time', async () => {
    expect((await admin().run('contacts', FILE)).status).toBe('succeeded');
    const writes = harness.org.ledger().length;
    const again = await admin().dryRun('contacts', FILE);
    expect([again.status, again.card.counts.unchanged]).toEqual(['succeeded', 3]);
    expect(harness.org.ledger()).toHaveLength(writes);
  });

  test('marks a repeated insert, however the file was saved', async () => {
    const first = await admin().run('deals', 'Name,Amount,Closes\nRepeat,1250.5,2027-04-03\n');
    const again = await admin().dryRun('deals', 'Deals\nCLOSES;NAME;AMOUNT\n3 Apr 2027;Repeat;1.250,50\n');
    expect(again.card.repeatOf.id).toBe(first.id);
  });

  test('rejects a key that matches several records, and a parent that is not unique', async () => {
    await harness.write('POST', '/sobjects/Account', { Name: 'Café Aurora' });
    const [other] = await harness.query(`SELECT Id FROM Contact WHERE LastName = 'Assunção'`);
    await harness.write('PATCH', `/sobjects/Contact/${other.Id}`, { Email: INES });
    const call = await admin().dryRun(
      'contacts',
      `Last,Email,Phone,Company\nA,${INES},1,\nB,b@example.com,,Café Aurora\n`,
    );
    expect(call.status).toBe('refused');
    expect(call.card.rejected.map(({ reason }) => reason)).toEqual([
      expect.stringContaining('matches 2 records'),
      expect.stringContaining('more than one Account'),
    ]);
  });

  test('finds a repeated key however its number is written', async () => {
    const rows = ['A;1.250', 'B;1250', 'C;7,5'].map((row) => `${row};2027-04-03\n`);
    const { card } = await admin().dryRun('by_amount', `Name;Amount;Closes\n${rows.join('')}`);
    expect(card.rejected.map(({ line }) => line)).toEqual([2, 3]);
  });

  test('rejects a converted lead', async () => {
    const Email = 'won@example.com';
    await harness.write('POST', '/sobjects/Lead', { LastName: 'Won', Company: 'X', Email, IsConverted: true });
    const call = await admin().dryRun('leads', `Last,Email,Owner\nX,${Email},\n`);
    expect(call.card.rejected[0].reason).toContain('converted lead');
  });

  test.each([
    [
      'deals',
      'Name,Amount,Closes\nA,"1,250",2027-04-03\n',
      'column_ambiguous',
      /"Amount", "1,250" on line 2[\s\S]*`locale`/,
    ],
    ['deals', 'Name,Amount,Closes\nA,5,03/04/2027\n', 'column_ambiguous', /"Closes"[\s\S]*`locale`/],
    ['deals', 'Name,Amount\nA,5\n', 'column_missing', /"Closes"/],
    ['deals', 'Name,Amount,Closes\n', 'file_empty', /no rows/],
    ['negocios', `Name,Amount,Closes\n${'A,5,2027-04-03\n'.repeat(4)}`, 'too_many_rows', /3 rows[\s\S]*maxRows/],
  ])('refuses a file for %s with %#', async (tool, file, code, words) => {
    const call = await admin().dryRun(tool, file);
    expect([call.status, call.error.code, call.text]).toEqual(['refused', code, expect.stringMatching(words)]);
  });

  test("opens nobody else's file or downloads", async () => {
    const held = await admin().dryRun('contacts', FILE);
    expect((await harness.as('rep').call('contacts', held.args)).error.code).toBe('file_not_found');
    await expect(importer(harness, 'rep').text(held, 'plan')).rejects.toThrow(held.id);
  });
});

describe('cells', () => {
  test('follow the locale, or what their column proves', async () => {
    const byLocale = await admin().dryRun('negocios', 'Name;Amount;Closes\nA;1250,75;03/04/2027\nB;1.250;2027-04-03\n');
    expect(newValues(byLocale)).toMatchObject([{ Amount: 1250.75, CloseDate: '2027-04-03' }, { Amount: 1250 }]);
    const byProof = await admin().dryRun('deals', 'Name;Amount;Closes\nA;1,250;03/04/2027\nB;2.5;12/25/2027\n');
    expect(newValues(byProof)[0]).toMatchObject({ Amount: 1250, CloseDate: '2027-03-04' });
    expect(byProof.card.notes.map(inEnglish)).toContain('Closes is read month first.');
  });

  const HEADER = ['Sobrenome', 'E-mail', 'Nascimento', 'CEP', 'Não enviar', 'Origem', 'Idiomas'];
  test.each([
    ['a.csv', `${HEADER.join(';')}\nSá;SA@example.com;03/04/85;01310100;Sim;site;"portuguese; English"\n`],
    [
      'a.xlsx',
      xlsxOf({
        Lista: [
          HEADER,
          [
            'Sá',
            'sa@example.com',
            { number: 31140, format: 14 },
            { number: 1310100, format: '00000000' },
            true,
            'WEB',
            'English;Portuguese',
          ],
        ],
      }),
    ],
  ])("take their field's type in %s, and compare equal once stored", async (fileName, file) => {
    await admin().run('contatos', file, { fileName });
    expect(
      await contact('sa@example.com', 'Birthdate, MailingPostalCode, HasOptedOutOfEmail, LeadSource'),
    ).toMatchObject({
      Birthdate: '1985-04-03',
      MailingPostalCode: '01310100',
      HasOptedOutOfEmail: true,
      LeadSource: 'Web',
    });
    expect((await admin().dryRun('contatos', file, { fileName })).card.counts.unchanged).toBe(1);
  });

  test('leave a field alone when empty, and clear it with #N/A', async () => {
    await admin().run('contacts', `Last,Email,Phone,Company\nRenamed,${INES},,\n`);
    expect(await contact(INES, 'LastName, Phone')).toMatchObject({ LastName: 'Renamed', Phone: '+55 11 5550 0100' });
    await admin().run('contacts', `Last,Email,Phone,Company\n,${INES},#N/A,#N/A\n`);
    expect(await contact(INES, 'LastName, Phone, AccountId')).toMatchObject({
      LastName: 'Renamed',
      Phone: null,
      AccountId: null,
    });
  });

  test('lose the marks that pasting from the web leaves', async () => {
    const file = `Last,Email,Phone,Company\nMagalha\u0303es,\u200b${INES},\u200b,Café\u00a0Aurora\n`;
    expect((await admin().dryRun('contacts', file)).card.counts.unchanged).toBe(1);
  });

  test.each([
    ['import_contacts', 'contacts.csv', { create: 3, update: 1, unchanged: 1, rejected: 1 }],
    ['import_deals_pt', 'oportunidades.csv', { create: 4, rejected: 0 }],
    ['import_deals_pt', 'oportunidades.xlsx', { create: 4, rejected: 0 }],
  ])('fit the demo: %s takes %s', async (tool, name, counts) => {
    const tools = parseAllDocuments(readFileSync('demo/agents/data-entry.yaml', 'utf8')).map((each) => each.toJS());
    await harness.apply(JSON.stringify({ ...tools.find((each) => each.tool === tool), tool: 'demo' }));
    const { card } = await admin().dryRun('demo', readFileSync(`demo/files/${name}`));
    expect(card.counts).toMatchObject(counts);
    if (tool === 'import_contacts') return;
    expect(newValues({ card })[1]).toMatchObject({ Amount: 48000, CloseDate: '2027-05-25', Discount_Percent__c: 7.5 });
  });

  test('are rejected when a spreadsheet has spoiled them', async () => {
    const { card } = await admin().dryRun('contacts', 'Last,Email,Phone,Company\n#REF!,a@example.com,5.51156E+12,\n');
    expect(card.rejected[0].reason).toMatch(/spreadsheet error.*lost digits/);
  });

  test('find records by a short id, owners by address or queue, and a parent of a named type', async () => {
    const [account] = await harness.query('SELECT Id FROM Account LIMIT 1');
    const update = await admin().dryRun('by_id', `ID,Staff\n${account.Id.slice(0, 15)},7\n`);
    expect(update.card.changes).toMatchObject([{ id: account.Id, fields: [{ new: 7 }] }]);

    const [rep] = await harness.query(`SELECT Email FROM User WHERE Id = '${harness.org.users.rep.id}'`);
    await admin().run('leads', `Last,Email,Owner\nZa,a@example.com,${rep.Email}\nZb,b@example.com,inbound leads\n`);
    const owned = await harness.query(`SELECT Owner.Name FROM Lead WHERE Company = 'Unknown' ORDER BY LastName`);
    expect(owned.map(({ Owner }) => Owner.Name)).toEqual(['João Conceição', 'Inbound Leads']);

    const visit = await admin().dryRun('visits', `Start,Who\n2027-04-03 21:30,${INES}\n`);
    expect(newValues(visit)).toMatchObject([
      { StartDateTime: '2027-04-04T00:30:00Z', WhoId: (await contact(INES, 'Id')).Id },
    ]);
  });
});

describe('running it', () => {
  test('skips and reports a row that changed, and a key that appeared, after the dry run', async () => {
    const held = await admin().dryRun(
      'contacts',
      `Last,Email,Phone,Company\n,${INES},1,\nA,a@example.com,,\nB,b@example.com,,\n`,
    );
    await harness.write('PATCH', `/sobjects/Contact/${(await contact(INES, 'Id')).Id}`, { Phone: '2' });
    await harness.write('POST', '/sobjects/Contact', { LastName: 'First', Email: 'a@example.com' });
    expect((await admin().approve(held)).status).toBe('partial');
    const results = (await admin().rows(held, 'report')).map(({ Line, Result }) => `${Line} ${Result}`);
    expect(results.sort()).toEqual(['2 skipped', '3 skipped', '4 created']);
    expect((await contact(INES, 'Phone')).Phone).toBe('2');
  });

  test('gives back rejected rows that run no formula, and import with the same values once fixed', async () => {
    const done = await admin().run(
      'deals',
      'Name;Amount;Closes\nFine;2,5;25/12/2027\n=1+1;1.250;03/04/2027x\n@Home;many;03/04/2027\n',
    );
    const rejected = await admin().text(done, 'rejected');
    expect(rejected).toContain(`"'=1+1"`);
    const fixed = await admin().dryRun(
      'deals',
      rejected.replace(/03\/04\/2027x"\r/, '2027-05-06"\r').replace(',"many"', ',"7"'),
    );
    expect(newValues(fixed)).toMatchObject([
      { Name: '=1+1', Amount: 1250, CloseDate: '2027-05-06' },
      { Name: '@Home', Amount: 7, CloseDate: '2027-04-03' },
    ]);
  });

  test('adds new and known people to a campaign, once, and not those whose row failed', async () => {
    const file =
      'Last,Email\nNew,new@example.com\nLate,late@example.com\n,luis@moinhocafe.example\nRenamed,wei@thistlecrumb.example\n';
    const held = await admin().dryRun('guests', file);
    expect(held.card.counts).toMatchObject({ create: 2, update: 1, unchanged: 1 });
    expect(held.text).toContain('Campaign Member records to add: 4');
    await harness.write('POST', '/sobjects/Lead', { LastName: 'Late', Company: 'X', Email: 'late@example.com' });
    await admin().approve(held);
    const members = await harness.query(
      `SELECT Lead.LastName, Status FROM CampaignMember WHERE Campaign.Name = 'Descaling Webinar'`,
    );
    expect(members.map(({ Lead, Status }) => `${Lead.LastName} ${Status}`).sort()).toEqual([
      'Guimarães Responded',
      'New Responded',
      'Renamed Responded',
    ]);
    expect((await admin().dryRun('guests', file)).text).toContain('Campaign Member records to add: 1');
  });
});

test.each([
  [{ ...contacts, columns: { Last: 'LastName' } }, 'No column holds the matchKey'],
  [{ ...contacts, columns: { A: 'Email', B: 'Name' } }, 'Contact.Name'],
  [{ ...contacts, columns: { A: 'Email', B: 'AccountId', C: 'Account.Name' } }, 'AccountId is given twice'],
  [{ ...deals, fixed: { StageName: 'Prospectin' } }, 'Did you mean Prospecting'],
  [{ ...deals, fixed: {} }, 'needs StageName'],
  [{ ...deals, locale: 'pt_BR' }, 'such as en-US'],
  [{ ...deals, category: 'read' }, 'An import creates or changes records'],
])('refuses to save a mapping that cannot work (%#)', async (settings, words) => {
  await expect(harness.apply(importTools({ broken: settings }))).rejects.toThrow(words);
});
