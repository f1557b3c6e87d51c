<?xml version="1.0" encoding="UTF-8"?>
<PermissionSet xmlns="http://soap.sforce.com/2006/04/metadata">
  <label>Support Agent</label>
  <description>Works cases, and keeps contacts and machines up to date.</description>
  <objectPermissions><object>Account</object><allowRead>true</allowRead><allowCreate>false</allowCreate><allowEdit>false</allowEdit><allowDelete>false</allowDelete></objectPermissions>
  <objectPermissions><object>Contact</object><allowRead>true</allowRead><allowCreate>true</allowCreate><allowEdit>true</allowEdit><allowDelete>false</allowDelete></objectPermissions>
  <objectPermissions><object>Case</object><allowRead>true</allowRead><allowCreate>true</allowCreate><allowEdit>true</allowEdit><allowDelete>false</allowDelete></objectPermissions>
  <objectPermissions><object>Machine__c</object><allowRead>true</allowRead><allowCreate>true</allowCreate><allowEdit>true</allowEdit><allowDelete>false</allowDelete></objectPermissions>
  <objectPermissions><object>Product2</object><allowRead>true</allowRead><allowCreate>false</allowCreate><allowEdit>false</allowEdit><allowDelete>false</allowDelete></objectPermissions>
  <fieldPermissions><field>Account.External_Id__c</field><readable>true</readable><editable>false</editable></fieldPermissions>
  <fieldPermissions><field>Account.Machines_In_Service__c</field><readable>true</readable><editable>false</editable></fieldPermissions>
  <fieldPermissions><field>Account.Service_Tier__c</field><readable>true</readable><editable>false</editable></fieldPermissions>
  <fieldPermissions><field>Contact.External_Id__c</field><readable>true</readable><editable>true</editable></fieldPermissions>
  <fieldPermissions><field>Contact.Languages__c</field><readable>true</readable><editable>true</editable></fieldPermissions>
  <fieldPermissions><field>Case.Component__c</field><readable>true</readable><editable>true</editable></fieldPermissions>
  <fieldPermissions><field>Case.Machine__c</field><readable>true</readable><editable>true</editable></fieldPermissions>
  <fieldPermissions><field>Case.Product_Line__c</field><readable>true</readable><editable>true</editable></fieldPermissions>
  <fieldPermissions><field>Case.Service_Tier__c</field><readable>true</readable><editable>false</editable></fieldPermissions>
  <fieldPermissions><field>Machine__c.Installed_On__c</field><readable>true</readable><editable>true</editable></fieldPermissions>
  <fieldPermissions><field>Machine__c.Model__c</field><readable>true</readable><editable>true</editable></fieldPermissions>
  <fieldPermissions><field>Machine__c.Serial_Number__c</field><readable>true</readable><editable>true</editable></fieldPermissions>
  <fieldPermissions><field>Machine__c.Status__c</field><readable>true</readable><editable>true</editable></fieldPermissions>
  <fieldPermissions><field>Machine__c.Under_Warranty__c</field><readable>true</readable><editable>false</editable></fieldPermissions>
  <recordTypeVisibilities><recordType>Case.Support</recordType><visible>true</visible></recordTypeVisibilities>
  <recordTypeVisibilities><recordType>Case.Warranty_Claim</recordType><visible>true</visible></recordTypeVisibilities>
  <classAccesses><apexClass>RegisterMachines</apexClass><enabled>true</enabled></classAccesses>
  <userPermissions><name>ExecutePromptTemplates</name><enabled>true</enabled></userPermissions>
</PermissionSet>
