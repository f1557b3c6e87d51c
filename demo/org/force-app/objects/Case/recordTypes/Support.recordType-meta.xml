<?xml version="1.0" encoding="UTF-8"?>
<RecordType xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Support</fullName>
  <label>Support</label>
  <active>true</active>
  <businessProcess>Casework</businessProcess>
  <picklistValues>
    <picklist>Product_Line__c</picklist>
    <values><fullName>Espresso Machines</fullName><default>false</default></values>
    <values><fullName>Grinders</fullName><default>false</default></values>
    <values><fullName>Brewers</fullName><default>false</default></values>
  </picklistValues>
  <picklistValues>
    <picklist>Component__c</picklist>
    <values><fullName>Boiler</fullName><default>false</default></values>
    <values><fullName>Burrs</fullName><default>false</default></values>
    <values><fullName>Display</fullName><default>false</default></values>
    <values><fullName>Group Head</fullName><default>false</default></values>
    <values><fullName>Motor</fullName><default>false</default></values>
    <values><fullName>Pump</fullName><default>false</default></values>
    <values><fullName>Spray Head</fullName><default>false</default></values>
    <values><fullName>Steam Wand</fullName><default>false</default></values>
  </picklistValues>
</RecordType>
