import { ReinsError } from '../../core/errors.ts';
import type { Values } from '../../core/json.ts';
import { isId } from '../../salesforce/ids.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { readRecords } from '../../salesforce/records.ts';
import { quote } from '../../salesforce/soql/literals.ts';
import { assertMayChange } from '../changes/values.ts';
import type { Reach } from '../kind.ts';
import type { Mapping } from './mapping.ts';
import { unsound } from './problems.ts';

export const MEMBER = 'CampaignMember';

export interface Campaign {
  id: string;
  name: string;
  /** `ContactId` or `LeadId`. */
  personField: string;
  /** What each new member gets, apart from the person. */
  values: Values;
}

/** Checks that this user can add these records to a campaign, and says what doing so touches. */
export async function campaignReach(org: OrgReader, { config, object }: Mapping): Promise<Reach['objects']> {
  if (config.campaign === undefined) return [];
  if (object.name !== 'Contact' && object.name !== 'Lead') {
    throw unsound('Only contacts and leads can be added to a campaign.', 'Remove campaign.');
  }
  assertMayChange(await org.describe(MEMBER), 'create');
  const objects: Reach['objects'] = [
    { object: 'Campaign', operations: ['read'], fields: ['Name'] },
    { object: MEMBER, operations: ['read', 'create'], fields: ['CampaignId', `${object.name}Id`, 'Status'] },
  ];
  const statuses = { object: 'CampaignMemberStatus', operations: ['read' as const], fields: ['CampaignId', 'Label'] };
  return config.campaignStatus === undefined ? objects : [...objects, statuses];
}

export async function findCampaign(org: OrgReader, { config, object }: Mapping): Promise<Campaign | undefined> {
  const { campaign: wanted, campaignStatus } = config;
  if (wanted === undefined) return undefined;
  const by = isId(wanted) && wanted.startsWith('701') ? 'Id' : 'Name';
  const [found, other] = await readRecords(org, { object: 'Campaign', fields: ['Name'], by, values: [wanted] });
  if (!found || other) {
    const message = `This user can see ${found ? 'more than one' : 'no'} campaign "${wanted}".`;
    throw new ReinsError('tool', 'campaign_not_found', message, "Ask an admin to check the tool's `campaign`.");
  }
  const id = String(found.Id);
  const status = campaignStatus && (await memberStatus(org, id, campaignStatus));
  const values = { CampaignId: id, ...(status && { Status: status }) };
  return { id, name: String(found.Name), personField: `${object.name}Id`, values };
}

/** Salesforce would quietly put the campaign's default in place of a status that it does not have. */
async function memberStatus(org: OrgReader, id: string, wanted: string): Promise<string> {
  const request = { object: 'CampaignMemberStatus', fields: ['Label'], by: 'CampaignId', values: [id] };
  const labels = (await readRecords(org, request)).map(({ Label }) => String(Label));
  const status = labels.find((label) => label.toLowerCase() === wanted.toLowerCase());
  if (status) return status;
  throw unsound(`The campaign has no member status "${wanted}".`, `Set campaignStatus to one of ${labels.join(', ')}.`);
}

/** Those of these people who are in the campaign already. */
export async function membersAmong(
  org: OrgReader,
  { id, personField }: Campaign,
  people: string[],
): Promise<Set<string>> {
  const where = `CampaignId = ${quote(id)}`;
  const members = await readRecords(org, {
    object: MEMBER,
    fields: [personField],
    by: personField,
    values: people,
    where,
  });
  return new Set(members.map((member) => String(member[personField])));
}
