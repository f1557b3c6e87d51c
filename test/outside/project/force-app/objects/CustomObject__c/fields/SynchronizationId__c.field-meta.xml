<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>SynchronizationId__c</fullName>
  <label>SynchronizationId</label>
  <type>Text</type>
  <length>255</length>
  <externalId>true</externalId>
</CustomField>
