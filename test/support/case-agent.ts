/** A template and a record action over the demo's cases. */
export const CASE_AGENT = `
agent: support
prompt: You work cases.
tools: [new_cases, set_status, open_case]
audience: everyone
---
tool: new_cases
kind: soql-template
description: List the new cases whose subject has some words.
query: SELECT Id, Subject, Status FROM Case WHERE Status = 'New' AND Subject LIKE :topic ORDER BY CaseNumber
---
tool: set_status
kind: record-action
description: Set the status of one case.
object: Case
operation: update
fields:
  Status: { enum: [New, Working, Escalated] }
---
tool: open_case
kind: record-action
description: Create one case.
object: Case
operation: create
fields:
  Subject: { required: true }
`;
