<?xml version="1.0" encoding="UTF-8"?>
<StandardValueSet xmlns="http://soap.sforce.com/2006/04/metadata">
  <sorted>false</sorted>
  <standardValue><fullName>Espresso Machines</fullName><default>false</default><label>Espresso Machines</label></standardValue>
  <standardValue><fullName>Grinders</fullName><default>false</default><label>Grinders</label></standardValue>
  <standardValue><fullName>Brewers</fullName><default>false</default><label>Brewers</label></standardValue>
  <standardValue><fullName>Service</fullName><default>false</default><label>Service</label></standardValue>
</StandardValueSet>
