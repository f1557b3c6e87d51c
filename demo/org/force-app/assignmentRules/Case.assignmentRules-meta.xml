<?xml version="1.0" encoding="UTF-8"?>
<AssignmentRules xmlns="http://soap.sforce.com/2006/04/metadata">
  <assignmentRule>
    <fullName>Web Cases</fullName>
    <active>true</active>
    <ruleEntry>
      <assignedTo>Support_Queue</assignedTo>
      <assignedToType>Queue</assignedToType>
      <criteriaItems><field>Case.Origin</field><operation>equals</operation><value>Web</value></criteriaItems>
    </ruleEntry>
  </assignmentRule>
</AssignmentRules>
