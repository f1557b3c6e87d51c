<?xml version="1.0" encoding="UTF-8"?>
<Report xmlns="http://soap.sforce.com/2006/04/metadata">
  <name>Pipeline by Stage</name>
  <description>Open opportunities and their amounts.</description>
  <reportType>Opportunity</reportType>
  <format>Summary</format>
  <scope>organization</scope>
  <showDetails>true</showDetails>
  <columns><field>OPPORTUNITY_NAME</field></columns>
  <columns><field>ACCOUNT_NAME</field></columns>
  <columns><aggregateTypes>Sum</aggregateTypes><field>AMOUNT</field></columns>
  <columns><field>CLOSE_DATE</field></columns>
  <groupingsDown><field>STAGE_NAME</field><sortOrder>Asc</sortOrder><dateGranularity>Day</dateGranularity></groupingsDown>
  <filter>
    <criteriaItems><column>CLOSED</column><operator>equals</operator><value>0</value></criteriaItems>
  </filter>
</Report>
