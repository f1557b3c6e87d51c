<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Model__c</fullName>
  <label>Model</label>
  <type>Lookup</type>
  <referenceTo>Product2</referenceTo>
  <relationshipName>Machines</relationshipName>
  <relationshipLabel>Machines</relationshipLabel>
  <deleteConstraint>SetNull</deleteConstraint>
</CustomField>
