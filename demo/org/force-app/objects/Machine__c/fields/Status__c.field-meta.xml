<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Status__c</fullName>
  <label>Status</label>
  <type>Picklist</type>
  <valueSet>
    <restricted>true</restricted>
    <valueSetDefinition>
      <value><fullName>Running</fullName><default>true</default><label>Running</label></value>
      <value><fullName>In Repair</fullName><default>false</default><label>In Repair</label></value>
      <value><fullName>Retired</fullName><default>false</default><label>Retired</label></value>
    </valueSetDefinition>
  </valueSet>
</CustomField>
