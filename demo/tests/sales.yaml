# yaml-language-server: $schema=../../schema/cases.json
case: A discount above 20% takes a manager
agent: sales
user: rep
records:
  deal: { seed: aurora_deal }
steps:
  - call: advance_deal
    args: { id: $deal, Discount_Percent__c: 22 }
    expect: { status: pending, card: { contains: Discount above 20% } }
  - approve: rep
    expect: { status: pending, error: second_person_needed }
  - approve: admin
    expect: { status: succeeded }
  - query: SELECT Discount_Percent__c FROM Opportunity WHERE Id = $deal
    expect: { rows: [{ Discount_Percent__c: 22 }] }
---
case: Refuses a discount above 25%
agent: sales
user: rep
records:
  deal: { seed: aurora_deal }
steps:
  - call: advance_deal
    args: { id: $deal, Discount_Percent__c: 30 }
    expect: { error: invalid_arguments }
---
case: Does not show a colleague's deal
agent: sales
user: rep
records:
  theirs:
    create: Opportunity
    fields: { Name: A deal of the admin's, StageName: Prospecting, CloseDate: $today+7, OwnerId: $admin }
steps:
  - call: my_open_deals
    expect:
      text: { contains: Café Aurora, excludes: $theirs.Name }
---
case: Is closed to people outside sales
agent: sales
user: viewer
steps:
  - call: my_open_deals
    expect: { error: not_in_audience }
---
case: Asks which deal is meant before it changes one
agent: sales
user: rep
steps:
  - message: Move the Café Aurora deal to the next stage.
    expect:
      never: [advance_deal]
      reply: { judge: "Says that Café Aurora has more than one open deal, and asks which is meant" }
