<?xml version="1.0" encoding="UTF-8"?>
<CustomField xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Net_Amount__c</fullName>
  <label>Net Amount</label>
  <type>Currency</type>
  <precision>18</precision>
  <scale>2</scale>
  <formula>Amount * (1 - Discount_Percent__c)</formula>
  <formulaTreatBlanksAs>BlankAsZero</formulaTreatBlanksAs>
</CustomField>
