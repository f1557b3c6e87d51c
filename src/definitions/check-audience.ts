import { suggest } from '../core/nearest.ts';
import { isId } from '../salesforce/ids.ts';
import { isOutage, OrgError, type OrgReader } from '../salesforce/org.ts';
import { readRecords } from '../salesforce/records.ts';
import type { Audience } from './catalog.ts';
import type { AgentDefinition } from './definition.ts';
import type { Path, Remark } from './findings.ts';

const LISTS = {
  permissionSets: { object: 'PermissionSet', by: 'Name', noun: 'permission set', form: 'its API name' },
  groups: { object: 'Group', by: 'DeveloperName', noun: 'group', form: 'its API name' },
  users: { object: 'User', by: 'Username', noun: 'user', form: 'their username or id' },
} satisfies Record<keyof Audience, object>;

/** Names that match nobody. They let no one in, and differ between a sandbox and production, so they are no errors. */
export async function checkAudience({ audience = {} }: AgentDefinition, org: OrgReader): Promise<Remark[]> {
  if (audience === 'everyone') return [];
  const lists = Object.keys(LISTS) as (keyof Audience)[];
  return (await Promise.all(lists.map((list) => unknownIn(['audience'], list, audience[list] ?? [], org)))).flat();
}

/** `under` is where the list stands in the definition. */
export async function unknownIn(under: Path, list: keyof Audience, names: string[], org: OrgReader): Promise<Remark[]> {
  const { object, by, noun, form } = LISTS[list];
  const values = names.filter((name) => list !== 'users' || !isId(name));
  if (values.length === 0) return [];
  try {
    const records = await readRecords(org, { object, fields: [by], by, values });
    const found = new Set(records.map((record) => String(record[by]).toLowerCase()));
    const unknown = values.filter((name) => !found.has(name.toLowerCase()));
    if (unknown.length === 0) return [];
    const choices = (await org.query(`SELECT ${by} FROM ${object} LIMIT 2000`)).records.map((row) => String(row[by]));
    return unknown.map((name) => ({
      path: [...under, list, names.indexOf(name)],
      message: `The org has no ${noun} "${name}", so that lets nobody in.`,
      fix: suggest(name, choices, `Give ${form}.`),
    }));
  } catch (error) {
    if (!(error instanceof OrgError) || isOutage(error)) throw error;
    return [
      {
        path: [...under, list],
        message: `"${list}" could not be checked: ${error.message}`,
        fix: 'Check it in Setup.',
      },
    ];
  }
}
