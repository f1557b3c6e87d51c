<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Example_Field__c</fullName>
  <label>Example Field</label>
  <type>Text</type>
  <length>255</length>
</CustomField>
