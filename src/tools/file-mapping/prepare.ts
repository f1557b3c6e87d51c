import type { JsonObject } from '../../core/json.ts';
import type { Plan } from '../../core/plan.ts';
import type { OrgReader, OrgRecord } from '../../salesforce/org.ts';
import { quote } from '../../salesforce/soql/literals.ts';
import { FILE_PROPERTIES, fileIn } from '../file-input.ts';
import { objectSchema } from '../input-rules.ts';
import type { PrepareContext, PreparedTool, Reach, RunContext } from '../kind.ts';
import { campaignReach, findCampaign } from './campaign.ts';
import type { FileMappingConfig } from './config.ts';
import { converterFor } from './convert.ts';
import { planHeader } from './header.ts';
import { type Mapping, resolveMapping } from './mapping.ts';
import { Rejection, unsound } from './problems.ts';
import { planSteps } from './steps.ts';
import { surveyFile } from './survey.ts';
import { readBesides } from './verdicts.ts';

export async function prepareImport(config: FileMappingConfig, { org }: PrepareContext): Promise<PreparedTool> {
  const mapping = await resolveMapping(config, org);
  assertConstantsFit(mapping);
  const objects = [...reachOf(mapping), ...(await campaignReach(org, mapping))];
  return {
    inputSchema: objectSchema(FILE_PROPERTIES, ['file']),
    reach: { objects, effects: ['write'] },
    run: (args, context) => dryRun(mapping, args, context),
    sampleFile: async (context) => (await import('./sample.ts')).sampleFile(mapping, context),
  };
}

/** A fixed or translated value that no row could take is the admin's to correct, before any file comes. */
function assertConstantsFit({ columns }: Mapping): void {
  for (const { target, field, lookup, fixed, translations, anyValue } of columns) {
    const convert = converterFor(lookup?.by ?? field, { notation: 0, latestYear: 2099, timeZone: 'UTC', anyValue });
    for (const cell of fixed === undefined ? (translations?.values() ?? []) : [fixed]) {
      const value = convert(cell);
      if (value instanceof Rejection) throw unsound(`${target}: ${value.reason}`, 'Correct the value in the tool.');
    }
  }
}

function reachOf(mapping: Mapping): Reach['objects'] {
  const { object, columns, writings, key, config } = mapping;
  const fields = columns.map(({ field }) => field.name);
  const objects: Reach['objects'] = [{ object: object.name, operations: [...writings], fields }];
  if (key)
    objects.push({
      object: object.name,
      operations: ['read'],
      fields: [...new Set([...fields, ...readBesides(mapping)])],
    });
  if (config.assignmentRules) objects.push({ object: 'AssignmentRule', operations: ['read'] });
  return [...objects, ...columns.flatMap(({ lookup }) => lookup?.reads ?? [])];
}

async function dryRun(mapping: Mapping, args: JsonObject, context: RunContext): Promise<Plan> {
  const { org, user, now } = context;
  const timeZone = mapping.config.timeZone ?? user.timeZone;
  const { file, sheet } = await fileIn(args, context);
  const survey = await surveyFile(mapping, file, { sheet, now, timeZone });
  const [campaign, rule] = await Promise.all([findCampaign(org, mapping), activeRule(org, mapping)]);
  const job = { org, mapping, survey, campaign, assignmentRuleId: rule && String(rule.Id) };
  return {
    header: planHeader(job, { file, timeZone, assignmentRule: rule && String(rule.Name) }),
    steps: planSteps(job),
  };
}

/** Bulk API runs a rule only by its id, so every size of import names it. */
async function activeRule(org: OrgReader, { config, object }: Mapping): Promise<OrgRecord | undefined> {
  if (!config.assignmentRules) return undefined;
  const soql = `SELECT Id, Name FROM AssignmentRule WHERE SobjectType = ${quote(object.name)} AND Active = true`;
  return (await org.query(soql)).records[0];
}
