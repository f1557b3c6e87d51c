<?xml version="1.0" encoding="UTF-8"?>
<ValidationRule xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Discount_Cap</fullName>
  <active>true</active>
  <errorConditionFormula>Discount_Percent__c &gt; 0.4</errorConditionFormula>
  <errorDisplayField>Discount_Percent__c</errorDisplayField>
  <errorMessage>A discount cannot be more than 40%.</errorMessage>
</ValidationRule>
