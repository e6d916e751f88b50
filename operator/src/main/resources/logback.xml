<configuration>
  <appender name="stdout" class="ch.qos.logback.core.ConsoleAppender">
    <encoder class="dev.ringfort.admin.log.TextLines"/>
  </appender>
  <logger name="dev.ringfort" level="${RINGFORT_LOG_LEVEL:-INFO}"/>
  <!-- These two warn of the alpha API version, and of reconcilers that are configured by annotation. -->
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="ERROR"/>
  <logger name="Default ConfigurationService implementation" level="ERROR"/>
  <root level="INFO">
    <appender-ref ref="stdout"/>
  </root>
</configuration>
