<?xml version="1.0" encoding="UTF-8"?>
<Flow xmlns="http://soap.sforce.com/2006/04/metadata">
  <label>Account Summary</label>
  <description>Gives an account's service tier, machines and number of open cases. Changes nothing.</description>
  <apiVersion>67.0</apiVersion>
  <processType>AutoLaunchedFlow</processType>
  <status>Active</status>
  <start>
    <locationX>0</locationX>
    <locationY>0</locationY>
    <connector><targetReference>Get_Account</targetReference></connector>
  </start>
  <recordLookups>
    <name>Get_Account</name>
    <label>Get Account</label>
    <locationX>0</locationX>
    <locationY>0</locationY>
    <object>Account</object>
    <filters>
      <field>Id</field>
      <operator>EqualTo</operator>
      <value><elementReference>accountId</elementReference></value>
    </filters>
    <outputAssignments><assignToReference>accountName</assignToReference><field>Name</field></outputAssignments>
    <outputAssignments><assignToReference>serviceTier</assignToReference><field>Service_Tier__c</field></outputAssignments>
    <outputAssignments><assignToReference>machinesInService</assignToReference><field>Machines_In_Service__c</field></outputAssignments>
    <connector><targetReference>Get_Open_Cases</targetReference></connector>
  </recordLookups>
  <recordLookups>
    <name>Get_Open_Cases</name>
    <label>Get Open Cases</label>
    <locationX>0</locationX>
    <locationY>0</locationY>
    <object>Case</object>
    <filters>
      <field>AccountId</field>
      <operator>EqualTo</operator>
      <value><elementReference>accountId</elementReference></value>
    </filters>
    <filters>
      <field>IsClosed</field>
      <operator>EqualTo</operator>
      <value><booleanValue>false</booleanValue></value>
    </filters>
    <getFirstRecordOnly>false</getFirstRecordOnly>
    <storeOutputAutomatically>true</storeOutputAutomatically>
    <connector><targetReference>Count_Cases</targetReference></connector>
  </recordLookups>
  <assignments>
    <name>Count_Cases</name>
    <label>Count Cases</label>
    <locationX>0</locationX>
    <locationY>0</locationY>
    <assignmentItems>
      <assignToReference>openCases</assignToReference>
      <operator>AssignCount</operator>
      <value><elementReference>Get_Open_Cases</elementReference></value>
    </assignmentItems>
  </assignments>
  <variables><name>accountId</name><description>The id of the account.</description><dataType>String</dataType><isCollection>false</isCollection><isInput>true</isInput><isOutput>false</isOutput></variables>
  <variables>
    <name>accountName</name>
    <description>Empty when there is no such account.</description>
    <dataType>String</dataType>
    <isCollection>false</isCollection>
    <isInput>false</isInput>
    <isOutput>true</isOutput>
  </variables>
  <variables><name>serviceTier</name><description>Bronze, Silver or Gold.</description><dataType>String</dataType><isCollection>false</isCollection><isInput>false</isInput><isOutput>true</isOutput></variables>
  <variables>
    <name>machinesInService</name>
    <description>Machines that are not retired.</description>
    <dataType>Number</dataType>
    <isCollection>false</isCollection>
    <isInput>false</isInput>
    <isOutput>true</isOutput>
    <scale>0</scale>
  </variables>
  <variables>
    <name>openCases</name>
    <description>Cases that are not closed.</description>
    <dataType>Number</dataType>
    <isCollection>false</isCollection>
    <isInput>false</isInput>
    <isOutput>true</isOutput>
    <scale>0</scale>
  </variables>
</Flow>
