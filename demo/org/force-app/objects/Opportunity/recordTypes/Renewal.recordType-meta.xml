<?xml version="1.0" encoding="UTF-8"?>
<RecordType xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Renewal</fullName>
  <label>Renewal</label>
  <active>true</active>
  <businessProcess>Short_Cycle</businessProcess>
  <picklistValues>
    <picklist>Type</picklist>
    <values><fullName>Existing Customer - Upgrade</fullName><default>false</default></values>
    <values><fullName>Existing Customer - Replacement</fullName><default>false</default></values>
    <values><fullName>Existing Customer - Downgrade</fullName><default>false</default></values>
  </picklistValues>
</RecordType>
