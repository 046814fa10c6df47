<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loopspec</groupId>
    <artifactId>loopspec-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loopspec-spec</artifactId>
  <name>loopspec-spec</name>
  <description>The rules, the SPI that a loop implements, the plain player and the checker.</description>

  <properties>
    <module.name>dev.loopspec.spec</module.name>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>${project.basedir}</directory>
        <targetPath>dev/loopspec/rules</targetPath>
        <includes>
          <include>SPEC.md</include>
        </includes>
      </resource>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>
</project>
