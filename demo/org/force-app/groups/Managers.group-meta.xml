<?xml version="1.0" encoding="UTF-8"?>
<Group xmlns="http://soap.sforce.com/2006/04/metadata">
  <name>Managers</name>
  <doesIncludeBosses>true</doesIncludeBosses>
</Group>
