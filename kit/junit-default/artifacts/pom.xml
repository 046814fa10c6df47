<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loopspec</groupId>
    <artifactId>loopspec-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>loopspec-junit-default-artifacts</artifactId>
  <name>loopspec-junit-default-artifacts</name>
  <description>The artifacts of loopspec-junit-default.</description>
  <packaging>pom</packaging>

  <properties>
    <!-- This version matches the JUnit Platform that jqwik 1.9.3 brings. SurefireGuard has the same number. -->
    <default.jupiter.version>5.13.1</default.jupiter.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <version>${default.jupiter.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- Surefire finds an engine and a launcher that match the API. Gradle needs them named, and aligns their
           versions. It takes every "!property" as true, while in Maven this one never is. -->
      <id>gradle</id>
      <activation>
        <property>
          <name>!java.version</name>
        </property>
      </activation>
      <properties>
        <!-- Gradle takes the highest version that is asked for, so this is the oldest that the kit supports. -->
        <default.jupiter.version>5.9.0</default.jupiter.version>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter-engine</artifactId>
          <version>5.9.0</version>
          <scope>runtime</scope>
        </dependency>
        <dependency>
          <groupId>org.junit.platform</groupId>
          <artifactId>junit-platform-launcher</artifactId>
          <version>1.9.0</version>
          <scope>runtime</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
