<?xml version="1.0" encoding="UTF-8"?>
<RecordType xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>New_Business</fullName>
  <label>New Business</label>
  <active>true</active>
  <businessProcess>Full_Cycle</businessProcess>
  <picklistValues>
    <picklist>Type</picklist>
    <values><fullName>New Customer</fullName><default>false</default></values>
    <values><fullName>Existing Customer - Upgrade</fullName><default>false</default></values>
  </picklistValues>
</RecordType>
