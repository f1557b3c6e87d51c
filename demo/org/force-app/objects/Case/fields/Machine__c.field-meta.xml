<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Machine__c</fullName>
  <label>Machine</label>
  <type>Lookup</type>
  <referenceTo>Machine__c</referenceTo>
  <relationshipName>Cases</relationshipName>
  <relationshipLabel>Cases</relationshipLabel>
  <deleteConstraint>SetNull</deleteConstraint>
</CustomField>
