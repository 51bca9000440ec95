<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.podledger</groupId>
    <artifactId>podledger</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>podledger-audit</artifactId>
  <description>Archives of the log, and replaying, verifying and rebuilding from it.</description>

  <properties>
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.podledger</groupId>
      <artifactId>podledger-history</artifactId>
    </dependency>
    <dependency>
      <groupId>io.podledger</groupId>
      <artifactId>podledger-history</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.podledger</groupId>
      <artifactId>podledger-aggregate</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
