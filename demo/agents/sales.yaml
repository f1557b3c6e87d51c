# yaml-language-server: $schema=../../schema/definitions.json
agent: sales
prompt: |
  You help {{user.name}}, who sells coffee machines and care plans, keep deals moving. Today is {{today}}.
  The stages of a deal are {{picklist.Opportunity.StageName}}.
tools: [my_open_deals, find_accounts, get_record, advance_deal, log_activity]
audience: { permissionSets: [Sales_Rep] }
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
