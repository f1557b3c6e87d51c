import { ReinsError } from '../../../core/errors.ts';
import { suggest } from '../../../core/nearest.ts';
import { isId, shortId } from '../../../salesforce/ids.ts';
import type { OrgReader } from '../../../salesforce/org.ts';
import { quote } from '../../../salesforce/soql/literals.ts';
import { CURSOR_INPUT, paged } from '../../results/pages.ts';
import { type ReportResult, reportListing } from '../../results/report-listing.ts';
import { readTool, TEXT } from './read-tool.ts';

const REPORT_PREFIX = '00O';
const MOST_LISTED = 20;

export const runReport = readTool<{ report: string }>({
  name: 'run_report',
  description:
    'Run a saved report by name or id, and get its totals and rows. Use when the user names a report. Does not change its filters or create reports.',
  required: { report: TEXT },
  optional: CURSOR_INPUT,
  reach: { objects: [], effects: [], opaque: true },
  run: (args, context) =>
    paged(args, context, async () => {
      const id = await reportId(context.org, args.report.trim());
      return reportListing(await context.org.get<ReportResult>(`/analytics/reports/${id}?includeDetails=true`));
    }),
});

async function reportId(org: OrgReader, report: string): Promise<string> {
  if (report.startsWith(REPORT_PREFIX) && isId(report)) return report;
  const name = quote(report);
  const { records } = await org.query(
    `SELECT Id, DeveloperName FROM Report WHERE Name = ${name} OR DeveloperName = ${name} LIMIT ${MOST_LISTED}`,
  );
  if (records.length === 1) return String(records[0]?.Id);
  if (records.length > 1) {
    const choices = records.map(({ Id, DeveloperName }) => `${shortId(String(Id))} (${DeveloperName})`).join(', ');
    throw new ReinsError(
      'input',
      'ambiguous_report',
      `Several reports have that name: ${choices}.`,
      'Pass the id of one.',
    );
  }
  const names = (await org.query('SELECT Name FROM Report LIMIT 2000')).records.map(({ Name }) => String(Name));
  const otherwise =
    names.length > 0 ? `Reports include: ${names.slice(0, MOST_LISTED).join(', ')}.` : 'This user can see no reports.';
  const message = `There is no report ${report.slice(0, 100)}, or this user cannot see it.`;
  throw new ReinsError('input', 'unknown_report', message, suggest(report, names, otherwise));
}
