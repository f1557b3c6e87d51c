<?xml version="1.0" encoding="UTF-8"?>
<RecordType xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Warranty_Claim</fullName>
  <label>Warranty Claim</label>
  <active>true</active>
  <businessProcess>Casework</businessProcess>
  <picklistValues>
    <picklist>Product_Line__c</picklist>
    <values><fullName>Espresso Machines</fullName><default>false</default></values>
    <values><fullName>Grinders</fullName><default>false</default></values>
  </picklistValues>
  <picklistValues>
    <picklist>Component__c</picklist>
    <values><fullName>Boiler</fullName><default>false</default></values>
    <values><fullName>Display</fullName><default>false</default></values>
    <values><fullName>Motor</fullName><default>false</default></values>
    <values><fullName>Pump</fullName><default>false</default></values>
  </picklistValues>
  <picklistValues>
    <picklist>Priority</picklist>
    <values><fullName>High</fullName><default>false</default></values>
    <values><fullName>Medium</fullName><default>false</default></values>
  </picklistValues>
</RecordType>
