<?xml version="1.0" encoding="UTF-8"?>
<GlobalValueSet xmlns="http://soap.sforce.com/2006/04/metadata">
  <masterLabel>Service Tiers</masterLabel>
  <sorted>false</sorted>
  <customValue><fullName>Bronze</fullName><default>false</default><label>Bronze</label></customValue>
  <customValue><fullName>Silver</fullName><default>false</default><label>Silver</label></customValue>
  <customValue><fullName>Gold</fullName><default>false</default><label>Gold</label></customValue>
</GlobalValueSet>
