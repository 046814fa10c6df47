<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loopspec</groupId>
    <artifactId>loopspec-examples</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loopspec-adapters</artifactId>
  <name>loopspec-adapters</name>
  <description>Adapters for other people's loops.</description>
  <packaging>pom</packaging>

  <modules>
    <module>libraries</module>
    <!-- Trireme has its own module, because it brings an old version of Rhino. -->
    <module>trireme</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>dev.loopspec</groupId>
      <artifactId>loopspec-spec</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loopspec</groupId>
      <artifactId>loopspec-kit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
