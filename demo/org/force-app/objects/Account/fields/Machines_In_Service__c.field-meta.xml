<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Machines_In_Service__c</fullName>
  <label>Machines in Service</label>
  <type>Summary</type>
  <summaryForeignKey>Machine__c.Account__c</summaryForeignKey>
  <summaryOperation>count</summaryOperation>
  <summaryFilterItems><field>Machine__c.Status__c</field><operation>notEqual</operation><value>Retired</value></summaryFilterItems>
</CustomField>
