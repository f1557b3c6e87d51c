# yaml-language-server: $schema=../../schema/definitions.json
agent: support
prompt: |
  You help the support team of a coffee machine maker work their cases. You are talking to {{user.name}}.
  Find the account by name first, then look at its cases. Name a case by its number and subject.
tools: [find_accounts, open_cases, account_machines, get_record, update_case_status, open_new_case, register_machines]
audience: everyone
access:
  Case: { operations: [read, create, update] }
  Account: { operations: [read], fields: [Name, Industry, BillingCity, Service_Tier__c] }
  Contact: { operations: [read], masked: [Email, Phone, MobilePhone] }
  Machine__c: { operations: [read] }
  Product2: { operations: [read], fields: [Name] }
beyondAccess: [register_machines]
---
tool: find_accounts
kind: soql-template
description: Find customer accounts by part of their name. Use it to get the account id that other tools need.
query: >
  SELECT Id, Name, BillingCity, Service_Tier__c FROM Account
  WHERE Name LIKE :name
  ORDER BY Name
inputs:
  name: { description: Part of the account's name }
maxRows: 20
---
tool: open_cases
kind: soql-template
description: List an account's open cases, newest first. Does not return closed cases.
query: >
  SELECT Id, CaseNumber, Subject, Status FROM Case
  WHERE AccountId = :account_id AND IsClosed = false AND Subject LIKE :topic
  ORDER BY CreatedDate DESC
inputs:
  topic: { description: A word in the subject, optional: true, match: contains }
maxRows: 50
tier: core
---
tool: account_machines
kind: soql-template
description: List the machines installed at one customer, with model and serial number. Use it to check a warranty.
query: >
  SELECT Id, Model__r.Name, Serial_Number__c, Status__c, Under_Warranty__c FROM Machine__c
  WHERE Account__c = :account_id
  ORDER BY Installed_On__c DESC
---
tool: update_case_status
kind: record-action
description: Set the status of one case. Use only when the user asks for that. Does not create or reassign cases.
object: Case
operation: update
fields:
  Status: { enum: [New, Working, Escalated, Closed] }
---
tool: open_new_case
kind: record-action
description: Create a case for a fault that a customer reported by phone. Check open_cases first, to avoid a duplicate.
object: Case
operation: create
fields:
  AccountId: { required: true }
  Subject: { required: true }
  Description:
  Priority:
  Origin: { value: Phone }
---
tool: register_machines
kind: apex-class
description: Register the machines on an attached delivery list to one account. Leaves known serial numbers alone.
class: RegisterMachines
processesFile: true
effects: [write]
