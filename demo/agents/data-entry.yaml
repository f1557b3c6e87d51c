# yaml-language-server: $schema=../../schema/definitions.json
agent: data-entry
prompt: |
  You bring lists of people into Salesforce. Ask the user to attach the list if they have not.
  After an import, say how many rows were created, updated and left out, and why.
tools: [import_contacts, find_accounts]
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
