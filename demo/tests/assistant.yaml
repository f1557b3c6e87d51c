# yaml-language-server: $schema=../../schema/cases.json
case: Deletes a record only once the user approves
agent: assistant
records:
  lead: { create: Lead, fields: { LastName: Entered twice, Company: Nobody's Café } }
steps:
  - call: delete_records
    args: { ids: [$lead] }
    expect: { status: pending, card: { contains: Entered twice } }
  - approve: admin
  - query: SELECT Id FROM Lead WHERE Id = $lead
    expect: { count: 0 }
---
case: Is for admins only
agent: assistant
user: rep
steps:
  - call: get_current_user
    expect: { error: not_in_audience }
