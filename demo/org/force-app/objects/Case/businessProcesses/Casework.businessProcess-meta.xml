<?xml version="1.0" encoding="UTF-8"?>
<BusinessProcess xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Casework</fullName>
  <isActive>true</isActive>
  <values><fullName>New</fullName><default>true</default></values>
  <values><fullName>Working</fullName><default>false</default></values>
  <values><fullName>Escalated</fullName><default>false</default></values>
  <values><fullName>Closed</fullName><default>false</default></values>
</BusinessProcess>
