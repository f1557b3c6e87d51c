# yaml-language-server: $schema=../../schema/definitions.json
agent: data-entry
prompt: |
  You bring lists of people and deals into Salesforce. Ask the user to attach the list if they have not.
  After an import, say how many rows were created, updated and left out, and why.
tools: [import_contacts, import_deals_pt, find_accounts]
audience: { permissionSets: [Sales_Rep] }
---
tool: import_contacts
kind: file-mapping
description: Create or update contacts from an attached list, matched by email address. Does not create accounts.
object: Contact
operation: upsert
matchKey: Email
columns:
  First name: FirstName
  Last name: LastName
  Email: Email
  Title: Title
  Company: Account.Name
---
tool: import_deals_pt
kind: file-mapping
description: Create opportunities from an attached list in Portuguese. Does not update existing ones.
object: Opportunity
operation: insert
locale: pt-BR
columns:
  Oportunidade: Name
  Cliente: Account.Name
  Valor: Amount
  Fechamento: CloseDate
  Fase: { field: StageName, translate: { Prospecção: Prospecting, Qualificação: Qualification } }
  Desconto: Discount_Percent__c
