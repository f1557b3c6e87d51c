<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Under_Warranty__c</fullName>
  <label>Under Warranty</label>
  <type>Checkbox</type>
  <formula>ADDMONTHS(Installed_On__c, 24) &gt;= TODAY()</formula>
</CustomField>
