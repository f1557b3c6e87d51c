<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Service_Tier__c</fullName>
  <label>Service Tier</label>
  <type>Text</type>
  <formula>TEXT(Account.Service_Tier__c)</formula>
</CustomField>
