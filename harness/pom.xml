<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loopspec</groupId>
    <artifactId>loopspec-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loopspec-harness</artifactId>
  <name>loopspec-harness</name>
  <description>Plays a scenario on a Java loop, an embedded engine or a runtime, under a watchdog.</description>

  <properties>
    <module.name>dev.loopspec.harness</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loopspec</groupId>
      <artifactId>loopspec-spec</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loopspec</groupId>
      <artifactId>loopspec-fixtures</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
