<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Product_Line__c</fullName>
  <label>Product Line</label>
  <type>Picklist</type>
  <valueSet>
    <restricted>true</restricted>
    <valueSetDefinition>
      <value><fullName>Espresso Machines</fullName><default>false</default><label>Espresso Machines</label></value>
      <value><fullName>Grinders</fullName><default>false</default><label>Grinders</label></value>
      <value><fullName>Brewers</fullName><default>false</default><label>Brewers</label></value>
    </valueSetDefinition>
  </valueSet>
</CustomField>
