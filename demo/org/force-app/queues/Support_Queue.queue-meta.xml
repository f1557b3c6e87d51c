<?xml version="1.0" encoding="UTF-8"?>
<Queue xmlns="http://soap.sforce.com/2006/04/metadata">
  <name>Support Queue</name>
  <doesSendEmailToMembers>false</doesSendEmailToMembers>
  <queueSobject><sobjectType>Case</sobjectType></queueSobject>
</Queue>
