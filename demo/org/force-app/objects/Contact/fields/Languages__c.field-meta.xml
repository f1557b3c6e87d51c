<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Languages__c</fullName>
  <label>Languages</label>
  <type>MultiselectPicklist</type>
  <visibleLines>4</visibleLines>
  <valueSet>
    <restricted>true</restricted>
    <valueSetDefinition>
      <value><fullName>English</fullName><default>false</default><label>English</label></value>
      <value><fullName>French</fullName><default>false</default><label>French</label></value>
      <value><fullName>German</fullName><default>false</default><label>German</label></value>
      <value><fullName>Portuguese</fullName><default>false</default><label>Portuguese</label></value>
      <value><fullName>Spanish</fullName><default>false</default><label>Spanish</label></value>
    </valueSetDefinition>
  </valueSet>
</CustomField>
