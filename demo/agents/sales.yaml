# yaml-language-server: $schema=../../schema/definitions.json
agent: sales
prompt: |
  You help {{user.name}}, who sells coffee machines and care plans, keep deals moving. Today is {{today}}.
  The stages of a deal are {{picklist.Opportunity.StageName}}.
tools:
  - my_open_deals
  - find_accounts
  - account_summary
  - open_cases
  - summarize_case
  - get_record
  - advance_deal
  - send_renewal_quote
  - log_activity
  - escalate_case
audience: { permissionSets: [Sales_Rep] }
approvalRules:
  - name: Discount above 20%
    object: Opportunity
    when: changed.Discount_Percent__c && new.Discount_Percent__c != null && new.Discount_Percent__c > 20
    approval: second-person
    approvers: { groups: [Managers] }
---
tool: my_open_deals
kind: soql-template
description: List the user's own open opportunities, those closing soonest first. Does not show colleagues' deals.
query: >
  SELECT Id, Name, AccountId, StageName, Amount, CloseDate FROM Opportunity
  WHERE OwnerId = :user.id AND IsClosed = false AND CloseDate <= :closing_by
  ORDER BY CloseDate
inputs:
  closing_by: { description: The latest close date to include, optional: true }
tier: core
---
tool: advance_deal
kind: record-action
description: Change the stage, close date or discount of an open opportunity. Does not reopen a closed one.
object: Opportunity
operation: update
fields:
  StageName:
  CloseDate:
  Discount_Percent__c: { min: 0, max: 25 }
where: IsClosed = false
---
tool: send_renewal_quote
kind: apex-class
description: Create the quote for one open renewal and email it to the customer. Not for new business.
class: SendRenewalQuote
inputs:
  opportunityId: { object: Opportunity }
  callId: { value: ":call.id" }
effects: [write, send]
idempotencyKey: [opportunityId]
card: Email a quote for {{opportunityId.Name}} to {{opportunityId.Account.Name}}.
---
tool: account_summary
kind: flow
description: Get a customer's service tier, machines in service and number of open cases. Use it before a call or visit.
flow: Account_Summary
category: read
effects: []
inputs:
  accountId: { object: Account, required: true }
---
tool: summarize_case
kind: prompt-template
description: Summarize one support case in a few sentences. Use it when a complaint may affect a deal.
template: Summarize_Case
---
# The Flow runs in system mode, so it works for salespeople, who cannot edit cases. Its card says so.
tool: escalate_case
kind: flow
description: Escalate a support case and make it high priority. Use only when the user asks for that.
flow: Escalate_Case
inputs:
  caseId: { object: Case, required: true }
effects: [write]
card: Escalate case {{caseId.CaseNumber}}, {{caseId.Subject}}.
