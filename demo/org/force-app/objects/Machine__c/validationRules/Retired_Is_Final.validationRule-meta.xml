<?xml version="1.0" encoding="UTF-8"?>
<ValidationRule xmlns="http://soap.sforce.com/2006/04/metadata">
  <fullName>Retired_Is_Final</fullName>
  <active>true</active>
  <errorConditionFormula>ISCHANGED(Status__c) &amp;&amp; ISPICKVAL(PRIORVALUE(Status__c), "Retired")</errorConditionFormula>
  <errorDisplayField>Status__c</errorDisplayField>
  <errorMessage>A retired machine cannot return to service. Register it anew.</errorMessage>
</ValidationRule>
