<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSS} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- It complains of every prepared statement whose keyspace came with the request. -->
  <logger name="org.apache.cassandra.transport.Message" level="OFF"/>
  <!-- Says when streaming begins and ends. -->
  <logger name="org.apache.cassandra.streaming.StreamResultFuture" level="INFO"/>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
