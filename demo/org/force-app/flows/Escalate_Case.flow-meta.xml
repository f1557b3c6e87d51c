<?xml version="1.0" encoding="UTF-8"?>
<Flow xmlns="http://soap.sforce.com/2006/04/metadata">
  <label>Escalate Case</label>
  <description>Escalates a case and makes it high priority, also for people who cannot edit cases.</description>
  <apiVersion>67.0</apiVersion>
  <processType>AutoLaunchedFlow</processType>
  <status>Active</status>
  <runInMode>SystemModeWithoutSharing</runInMode>
  <start>
    <locationX>0</locationX>
    <locationY>0</locationY>
    <connector><targetReference>Escalate</targetReference></connector>
  </start>
  <recordUpdates>
    <name>Escalate</name>
    <label>Escalate</label>
    <locationX>0</locationX>
    <locationY>0</locationY>
    <object>Case</object>
    <filters>
      <field>Id</field>
      <operator>EqualTo</operator>
      <value><elementReference>caseId</elementReference></value>
    </filters>
    <inputAssignments>
      <field>Status</field>
      <value><stringValue>Escalated</stringValue></value>
    </inputAssignments>
    <inputAssignments>
      <field>Priority</field>
      <value><stringValue>High</stringValue></value>
    </inputAssignments>
    <inputAssignments>
      <field>IsEscalated</field>
      <value><booleanValue>true</booleanValue></value>
    </inputAssignments>
    <connector><targetReference>Get_Case</targetReference></connector>
  </recordUpdates>
  <recordLookups>
    <name>Get_Case</name>
    <label>Get Case</label>
    <locationX>0</locationX>
    <locationY>0</locationY>
    <object>Case</object>
    <filters>
      <field>Id</field>
      <operator>EqualTo</operator>
      <value><elementReference>caseId</elementReference></value>
    </filters>
    <outputAssignments><assignToReference>caseNumber</assignToReference><field>CaseNumber</field></outputAssignments>
  </recordLookups>
  <variables><name>caseId</name><description>The id of the case.</description><dataType>String</dataType><isCollection>false</isCollection><isInput>true</isInput><isOutput>false</isOutput></variables>
  <variables>
    <name>caseNumber</name>
    <description>Empty when there is no such case.</description>
    <dataType>String</dataType>
    <isCollection>false</isCollection>
    <isInput>false</isInput>
    <isOutput>true</isOutput>
  </variables>
</Flow>
