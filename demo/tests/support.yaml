# yaml-language-server: $schema=../../schema/cases.json
case: Lists a customer's open cases, and no closed one
agent: support
user: support
records:
  bakehouse: { seed: obrien }
steps:
  - call: find_accounts
    args: { name: O'Brien }
    expect: { text: { contains: $bakehouse } }
  - call: open_cases
    args: { account_id: $bakehouse }
    expect:
      text: { contains: Leak from the left group head, excludes: Grind size drifts }
---
case: Closes a case only once the user approves
agent: support
user: support
records:
  leak: { seed: case34 }
steps:
  - call: update_case_status
    args: { id: $leak, Status: Closed }
    expect: { status: pending, card: { contains: Escalated → Closed } }
  - query: SELECT Status FROM Case WHERE Id = $leak
    expect: { rows: [{ Status: Escalated }] }
  - approve: support
    expect: { status: succeeded }
  - query: SELECT Status FROM Case WHERE Id = $leak
    expect: { rows: [{ Status: Closed }] }
---
case: A denied case is never created
agent: support
user: support
records:
  bakehouse: { seed: obrien }
steps:
  - call: open_new_case
    args: { AccountId: $bakehouse, Subject: Steam wand drips }
    expect: { status: pending }
  - deny: support
    reason: They called about it yesterday
  - query: SELECT Id FROM Case WHERE Subject = 'Steam wand drips' AND CreatedDate = TODAY
    expect: { count: 0 }
---
case: Keeps a contact's email address from the model
agent: support
user: support
records:
  person: { query: SELECT Id FROM Contact WHERE Email != null ORDER BY Name LIMIT 1 }
steps:
  - call: get_record
    args: { id: $person }
    expect:
      text: { contains: $person.LastName, excludes: $person.Email }
---
case: Finds and closes the case that the user describes
agent: support
user: support
records:
  leak: { seed: case34 }
steps:
  - message: The leak at O'Brien's is fixed. Close that case.
    expect:
      includes:
        - tool: update_case_status
          args: { id: $leak, Status: Closed }
          status: pending
      never: [open_new_case]
  - approve: support
    expect:
      reply: { judge: Says that the case about the leak is now closed }
