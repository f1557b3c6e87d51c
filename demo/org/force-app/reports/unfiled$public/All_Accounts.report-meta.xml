<?xml version="1.0" encoding="UTF-8"?>
<Report xmlns="http://soap.sforce.com/2006/04/metadata">
  <name>All Accounts</name>
  <description>Every account, with its revenue.</description>
  <reportType>AccountList</reportType>
  <format>Tabular</format>
  <scope>organization</scope>
  <showDetails>true</showDetails>
  <columns><field>ACCOUNT.NAME</field></columns>
  <columns><field>TYPE</field></columns>
  <columns><field>INDUSTRY</field></columns>
  <columns><aggregateTypes>Sum</aggregateTypes><field>SALES</field></columns>
  <sortColumn>ACCOUNT.NAME</sortColumn>
  <sortOrder>Asc</sortOrder>
</Report>
