import { ReinsError } from '../../core/errors.ts';
import type { Version } from '../../definitions/stored.ts';
import { type Component, developerName, shortLabel } from '../../salesforce/metadata/package.ts';
import { metadataXml } from '../../salesforce/metadata/xml.ts';
import { OrgError, type OrgReader } from '../../salesforce/org.ts';
import { queryAllPages } from '../../salesforce/records.ts';

// A tool is one custom metadata record in the org, which holds the version that was deployed last.

const TYPE = 'Reins_Tool';
const OBJECT = `${TYPE}__mdt`;
const MAX_DEFINITION = 131_072;

const FIELDS = [
  { fullName: 'Definition__c', label: 'Definition', length: MAX_DEFINITION, type: 'LongTextArea', visibleLines: 10 },
  { fullName: 'Kind__c', label: 'Kind', length: 80, type: 'Text' },
  { fullName: 'Retired__c', defaultValue: false, label: 'Retired', type: 'Checkbox' },
  { fullName: 'Version__c', label: 'Version', precision: 9, scale: 0, type: 'Number' },
];

export function toolType(): Component {
  const xml = metadataXml('CustomObject', {
    description: 'The tools that were saved in Reins. Editing a record here does not change the tool.',
    fields: FIELDS,
    label: 'Reins Tool',
    pluralLabel: 'Reins Tools',
    visibility: 'Public',
  });
  return { type: 'CustomObject', name: OBJECT, path: `objects/${OBJECT}.object`, xml };
}

export function recordName(tool: string): string {
  return `${TYPE}.${developerName(tool)}`;
}

export function toolRecord({
  name: tool,
  version,
  retired,
  definition,
}: Omit<Version, 'savedBy' | 'savedAt'>): Component {
  // XML cannot hold these two characters, and they are the only such that JSON leaves unescaped.
  const json = JSON.stringify(definition).replace(/[\ufffe\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);
  if (json.length > MAX_DEFINITION) {
    const message = `${tool} has ${json.length} characters, and a field in Salesforce holds ${MAX_DEFINITION}.`;
    throw new ReinsError('input', 'too_large_to_deploy', message, 'Shorten the tool, or leave it out of the org.');
  }
  const value = (field: string, type: string, text: unknown): object => ({
    field,
    value: { '@_xsi:type': `xsd:${type}`, '#text': String(text) },
  });
  const xml = metadataXml('CustomMetadata', {
    '@_xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
    '@_xmlns:xsd': 'http://www.w3.org/2001/XMLSchema',
    label: shortLabel(tool),
    protected: false,
    values: [
      value('Definition__c', 'string', json),
      value('Kind__c', 'string', 'kind' in definition ? definition.kind : ''),
      value('Retired__c', 'boolean', retired),
      value('Version__c', 'double', version),
    ],
  });
  const name = recordName(tool);
  return { type: 'CustomMetadata', name, path: `customMetadata/${name}.md`, xml };
}

/** Asks the org itself, since a cached describe may predate the type. */
export async function hasToolType(org: OrgReader): Promise<boolean> {
  try {
    await org.query(`SELECT ${FIELDS.map(({ fullName }) => fullName)} FROM ${OBJECT} LIMIT 1`);
    return true;
  } catch (error) {
    if (error instanceof OrgError && ['INVALID_TYPE', 'INVALID_FIELD'].includes(error.problem.code)) return false;
    throw error;
  }
}

/** The org's live tools: each record's name, and its definition as JSON text. */
export async function readToolRecords(org: OrgReader): Promise<{ path: string; text: string }[]> {
  if (!(await hasToolType(org))) return [];
  const soql = `SELECT DeveloperName, Definition__c FROM ${OBJECT} WHERE Retired__c = false ORDER BY DeveloperName`;
  const rows = await queryAllPages(org, soql);
  return rows.map((row) => ({ path: `${TYPE}.${row.DeveloperName}`, text: String(row.Definition__c ?? '') }));
}
