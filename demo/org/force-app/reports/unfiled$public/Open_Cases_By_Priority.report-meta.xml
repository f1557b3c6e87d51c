<?xml version="1.0" encoding="UTF-8"?>
<Report xmlns="http://soap.sforce.com/2006/04/metadata">
  <name>Open Cases by Priority</name>
  <description>What support has in hand.</description>
  <reportType>CaseList</reportType>
  <format>Summary</format>
  <scope>organization</scope>
  <showDetails>true</showDetails>
  <columns><field>CASE_NUMBER</field></columns>
  <columns><field>SUBJECT</field></columns>
  <columns><field>ACCOUNT.NAME</field></columns>
  <groupingsDown><field>PRIORITY</field><sortOrder>Asc</sortOrder><dateGranularity>Day</dateGranularity></groupingsDown>
  <groupingsDown><field>STATUS</field><sortOrder>Asc</sortOrder><dateGranularity>Day</dateGranularity></groupingsDown>
  <filter>
    <criteriaItems><column>CLOSED</column><operator>equals</operator><value>0</value></criteriaItems>
  </filter>
</Report>
