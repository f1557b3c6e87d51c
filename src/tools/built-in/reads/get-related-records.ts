import { ReinsError } from '../../../core/errors.ts';
import { childRelationshipOf, findField } from '../../../salesforce/fields.ts';
import { objectOfId } from '../../../salesforce/ids.ts';
import { quote } from '../../../salesforce/soql/literals.ts';
import { CURSOR_INPUT, PAGE_ROWS, paged } from '../../results/pages.ts';
import { queryListing } from '../../results/query-listing.ts';
import { chosenFields, summaryFields } from './chosen-fields.ts';
import { readTool, TEXT, TEXTS } from './read-tool.ts';

export const getRelatedRecords = readTool<{ id: string; relationship: string; fields?: string[] }>({
  name: 'get_related_records',
  description:
    "List a record's children, newest first. Use with a child relationship name, such as Contacts of an account. Does not filter them or read parents.",
  required: { id: TEXT, relationship: TEXT },
  optional: { fields: TEXTS, ...CURSOR_INPUT },
  run: (args, context) =>
    paged(args, context, async () => {
      const { org } = context;
      const parent = await org.describe((await objectOfId(org, args.id)).name);
      const { childSObject, field, relationshipName } = childRelationshipOf(parent, args.relationship);
      const child = await org.describe(childSObject);
      if (!child.queryable) {
        const message = `Salesforce does not let ${relationshipName} be listed by itself.`;
        throw new ReinsError(
          'salesforce',
          'not_queryable',
          message,
          'Use the records behind it, such as Tasks, Events or Notes.',
        );
      }
      const fields = args.fields?.length ? await chosenFields(org, child, args.fields) : summaryFields(child, field);
      const order = findField(child, 'CreatedDate')?.sortable ? ' ORDER BY CreatedDate DESC, Id DESC' : '';
      const soql = `SELECT ${fields.join(',')} FROM ${child.name} WHERE ${field} = ${quote(args.id)}${order}`;
      return queryListing(org, soql, { noun: `${child.name} record` }, PAGE_ROWS);
    }),
});
