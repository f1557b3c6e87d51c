<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Discount_Percent__c</fullName>
  <label>Discount</label>
  <type>Percent</type>
  <precision>5</precision>
  <scale>2</scale>
  <inlineHelpText>Off the amount. At most 40%.</inlineHelpText>
</CustomField>
