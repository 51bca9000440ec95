<configuration>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder class="io.podledger.cli.service.LogEncoder">
      <json>${podledger.logJson:-false}</json>
    </encoder>
  </appender>
  <logger name="io.podledger" level="INFO"/>
  <!-- Never on: its messages quote whole objects, environment values included. -->
  <logger name="io.fabric8" level="OFF"/>
  <!-- What these say of a failure, podledger says in one line. -->
  <logger name="io.javalin" level="${podledger.libraryLog:-OFF}"/>
  <root level="${podledger.libraryLog:-ERROR}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
