<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.podledger</groupId>
    <artifactId>podledger</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>podledger-kinds</artifactId>
  <description>Turns Kubernetes' JSON into facts, and says what they mean.</description>

  <dependencies>
    <dependency>
      <groupId>io.podledger</groupId>
      <artifactId>podledger-model</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
    </dependency>
  </dependencies>
</project>
