<?xml version="1.0" encoding="UTF-8"?>
<Queue xmlns="http://soap.sforce.com/2006/04/metadata">
  <name>Inbound Leads</name>
  <doesSendEmailToMembers>false</doesSendEmailToMembers>
  <queueSobject><sobjectType>Lead</sobjectType></queueSobject>
</Queue>
