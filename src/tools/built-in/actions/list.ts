import type { BuiltIn } from '../../kind.ts';
import { logActivity } from './log-activity.ts';
import { postToChatter } from './post-to-chatter.ts';
import { createRecords, deleteRecords, updateRecords, upsertRecords } from './record-tools.ts';
import { sendEmail } from './send-email.ts';
import { submitForApproval } from './submit-for-approval.ts';

export const ACTION_TOOLS: BuiltIn[] = [
  createRecords,
  updateRecords,
  upsertRecords,
  deleteRecords,
  logActivity,
  postToChatter,
  sendEmail,
  submitForApproval,
];
