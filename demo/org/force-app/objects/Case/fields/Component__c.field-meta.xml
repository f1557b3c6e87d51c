<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Component__c</fullName>
  <label>Component</label>
  <type>Picklist</type>
  <valueSet>
    <controllingField>Product_Line__c</controllingField>
    <restricted>true</restricted>
    <valueSetDefinition>
      <value><fullName>Boiler</fullName><default>false</default><label>Boiler</label></value>
      <value><fullName>Burrs</fullName><default>false</default><label>Burrs</label></value>
      <value><fullName>Display</fullName><default>false</default><label>Display</label></value>
      <value><fullName>Group Head</fullName><default>false</default><label>Group Head</label></value>
      <value><fullName>Motor</fullName><default>false</default><label>Motor</label></value>
      <value><fullName>Pump</fullName><default>false</default><label>Pump</label></value>
      <value><fullName>Spray Head</fullName><default>false</default><label>Spray Head</label></value>
      <value><fullName>Steam Wand</fullName><default>false</default><label>Steam Wand</label></value>
    </valueSetDefinition>
    <valueSettings>
      <controllingFieldValue>Espresso Machines</controllingFieldValue>
      <controllingFieldValue>Brewers</controllingFieldValue>
      <valueName>Boiler</valueName>
    </valueSettings>
    <valueSettings>
      <controllingFieldValue>Grinders</controllingFieldValue>
      <valueName>Burrs</valueName>
    </valueSettings>
    <valueSettings>
      <controllingFieldValue>Espresso Machines</controllingFieldValue>
      <controllingFieldValue>Grinders</controllingFieldValue>
      <valueName>Display</valueName>
    </valueSettings>
    <valueSettings>
      <controllingFieldValue>Espresso Machines</controllingFieldValue>
      <valueName>Group Head</valueName>
    </valueSettings>
    <valueSettings>
      <controllingFieldValue>Grinders</controllingFieldValue>
      <valueName>Motor</valueName>
    </valueSettings>
    <valueSettings>
      <controllingFieldValue>Espresso Machines</controllingFieldValue>
      <controllingFieldValue>Brewers</controllingFieldValue>
      <valueName>Pump</valueName>
    </valueSettings>
    <valueSettings>
      <controllingFieldValue>Brewers</controllingFieldValue>
      <valueName>Spray Head</valueName>
    </valueSettings>
    <valueSettings>
      <controllingFieldValue>Espresso Machines</controllingFieldValue>
      <valueName>Steam Wand</valueName>
    </valueSettings>
  </valueSet>
</CustomField>
