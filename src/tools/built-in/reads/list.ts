import type { BuiltIn } from '../../kind.ts';
import { aggregateRecords } from './aggregate-records.ts';
import { describeObject } from './describe-object.ts';
import { getCurrentUser } from './get-current-user.ts';
import { getPicklistValues } from './get-picklist-values.ts';
import { getRecord } from './get-record.ts';
import { getRelatedRecords } from './get-related-records.ts';
import { listObjects } from './list-objects.ts';
import { queryRecords } from './query-records.ts';
import { runReport } from './run-report.ts';
import { searchRecords } from './search-records.ts';

export const READ_TOOLS: BuiltIn[] = [
  queryRecords,
  describeObject,
  getCurrentUser,
  listObjects,
  getPicklistValues,
  aggregateRecords,
  searchRecords,
  getRecord,
  getRelatedRecords,
  runReport,
];
