<?xml version="1.0" encoding="UTF-8"?>
<ValidationRule xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Revenue_Not_Negative</fullName>
  <active>true</active>
  <errorConditionFormula>AnnualRevenue &lt; 0</errorConditionFormula>
  <errorDisplayField>AnnualRevenue</errorDisplayField>
  <errorMessage>Annual revenue cannot be negative.</errorMessage>
</ValidationRule>
