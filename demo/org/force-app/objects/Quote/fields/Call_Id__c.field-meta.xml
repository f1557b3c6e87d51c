<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Call_Id__c</fullName>
  <label>Call ID</label>
  <type>Text</type>
  <length>80</length>
  <externalId>true</externalId>
  <unique>true</unique>
  <caseSensitive>true</caseSensitive>
  <inlineHelpText>The agent call that sent this quote. The same call never sends a second one.</inlineHelpText>
</CustomField>
