<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>CustomObject__c</fullName>
  <label>CustomObject</label>
  <type>MasterDetail</type>
  <referenceTo>CustomObject__c</referenceTo>
  <relationshipName>Details</relationshipName>
</CustomField>
