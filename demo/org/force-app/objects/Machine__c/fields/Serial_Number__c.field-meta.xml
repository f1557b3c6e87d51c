<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Serial_Number__c</fullName>
  <label>Serial Number</label>
  <type>Text</type>
  <length>20</length>
  <externalId>true</externalId>
  <unique>true</unique>
  <caseSensitive>false</caseSensitive>
</CustomField>
