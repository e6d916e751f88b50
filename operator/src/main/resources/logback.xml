<configuration>
  <appender name="stdout" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.ringfort" level="${RINGFORT_LOG_LEVEL:-INFO}"/>
  <!-- These two warn of the alpha API version, and of reconcilers that are configured by annotation. -->
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="ERROR"/>
  <logger name="Default ConfigurationService implementation" level="ERROR"/>
  <root level="INFO">
    <appender-ref ref="stdout"/>
  </root>
</configuration>
