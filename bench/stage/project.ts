import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inRepository } from './program.ts';

const text = (length: number): string => `<type>Text</type><length>${length}</length>`;
const number = (type: string, scale: number): string =>
  `<type>${type}</type><precision>12</precision><scale>${scale}</scale>`;
const picklist = (...values: string[]): string =>
  `<type>Picklist</type><valueSet><valueSetDefinition>${values
    .map((value) => `<value><fullName>${value}</fullName></value>`)
    .join('')}</valueSetDefinition></valueSet>`;
const CHECKBOX = '<type>Checkbox</type><defaultValue>false</defaultValue>';
const DATE = '<type>Date</type>';

/** With the demo's 49, these give Account 70 fields. */
const ACCOUNT_FIELDS = {
  'Account Health': picklist('Green', 'Yellow', 'Red'),
  'Billing Email': '<type>Email</type>',
  'Churn Risk': number('Percent', 0),
  'Contract End': DATE,
  'Contract Start': DATE,
  'Credit Limit': number('Currency', 2),
  'Customer Since': DATE,
  'Delivery Notes': '<type>LongTextArea</type><length>32768</length>',
  'Do Not Ship': CHECKBOX,
  'Key Account': CHECKBOX,
  'Last Survey Score': number('Number', 1),
  'Legal Name': text(120),
  'Number of Locations': number('Number', 0),
  'Payment Terms': picklist('Prepaid', 'Net 15', 'Net 30', 'Net 60'),
  'Portal Address': '<type>Url</type>',
  'Preferred Language': picklist('English', 'French', 'German', 'Portuguese', 'Spanish'),
  'Purchase Order Required': CHECKBOX,
  Region: picklist('North America', 'Latin America', 'Europe', 'Middle East and Africa', 'Asia Pacific'),
  Segment: picklist('Café', 'Restaurant', 'Hotel', 'Office', 'Roaster'),
  'Support Phone': '<type>Phone</type>',
  'Tax Number': text(30),
};

/** Objects that differ only in how many custom fields they have. */
const SIZED_OBJECTS = { Narrow__c: 10, Wide__c: 800 };

/** Writes the demo's project into `folder`, with the additions above. */
export function writeProject(folder: string): void {
  cpSync(inRepository('demo/org'), folder, { recursive: true });
  const write = (path: string, type: string, body: string): void => {
    const file = join(folder, 'force-app/objects', path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `<${type} xmlns="http://soap.sforce.com/2006/04/metadata">${body}</${type}>`);
  };
  const field = (object: string, label: string, rest: string): void => {
    const name = `${label.replaceAll(' ', '_')}__c`;
    const body = `<fullName>${name}</fullName><label>${label}</label>${rest}`;
    write(`${object}/fields/${name}.field-meta.xml`, 'CustomField', body);
  };

  for (const [label, rest] of Object.entries(ACCOUNT_FIELDS)) field('Account', label, rest);
  const shapes = Object.values(ACCOUNT_FIELDS).filter((shape) => !shape.includes('LongTextArea'));
  for (const [object, count] of Object.entries(SIZED_OBJECTS)) {
    const names = `<label>${object.slice(0, -3)}</label><nameField><label>Name</label><type>Text</type></nameField>`;
    write(`${object}/${object}.object-meta.xml`, 'CustomObject', `${names}<sharingModel>ReadWrite</sharingModel>`);
    for (let at = 0; at < count; at++) field(object, `Detail ${at}`, shapes[at % shapes.length] ?? DATE);
  }
}
