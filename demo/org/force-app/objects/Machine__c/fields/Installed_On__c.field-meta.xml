<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Installed_On__c</fullName>
  <label>Installed On</label>
  <type>Date</type>
  <defaultValue>TODAY()</defaultValue>
</CustomField>
