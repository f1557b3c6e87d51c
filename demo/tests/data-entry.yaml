# yaml-language-server: $schema=../../schema/cases.json
case: Imports a list, and leaves out the row whose company is unknown
agent: data-entry
steps:
  - call: import_contacts
    file: ../files/contacts.csv
    expect: { status: pending, card: { contains: Line 7 is left out } }
  - approve: admin
  - query: SELECT Title, Account.Name FROM Contact WHERE Email = 'renee.dubois@lumiere.example'
    expect:
      rows: [{ Title: "Chef, Pastry", Account.Name: Brasserie Lumière }]
  - query: SELECT Id FROM Contact WHERE Email = 'hollis.grant@nowhere.example'
    expect: { count: 0 }
