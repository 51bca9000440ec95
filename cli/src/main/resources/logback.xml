<configuration>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder class="io.podledger.cli.process.LogEncoder">
      <json>${podledger.logJson:-false}</json>
    </encoder>
  </appender>
  <logger name="io.podledger" level="INFO"/>
  <!-- Never on: its messages quote whole objects, environment values included. -->
  <logger name="io.fabric8" level="OFF"/>
  <!-- What these say of a failure, podledger says in one line. -->
  <logger name="io.javalin" level="${podledger.libraryLog:-OFF}"/>
  <!-- The embedded broker's controller calls it an error when it is asked before it is ready, or is slow. Both pass. -->
  <logger name="kafka.server.ControllerApis" level="${podledger.libraryLog:-OFF}"/>
  <logger name="kafka.server.ControllerRegistrationManager" level="${podledger.libraryLog:-OFF}"/>
  <logger name="org.apache.kafka.controller" level="${podledger.libraryLog:-OFF}"/>
  <!-- Streams hands each of its failures to podledger, which says it in one line. -->
  <logger name="org.apache.kafka.streams" level="${podledger.libraryLog:-OFF}"/>
  <root level="${podledger.libraryLog:-ERROR}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
