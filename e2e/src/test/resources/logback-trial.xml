<?xml version="1.0" encoding="UTF-8"?>
<!-- The driver would warn of every node that a trial kills. What matters of that reaches the trial as a lost request. -->
<configuration>
  <root level="OFF"/>
</configuration>
