<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>External_Id__c</fullName>
  <label>External ID</label>
  <type>Text</type>
  <length>40</length>
  <externalId>true</externalId>
  <unique>true</unique>
  <caseSensitive>false</caseSensitive>
  <inlineHelpText>The key of this record in the billing system.</inlineHelpText>
</CustomField>
