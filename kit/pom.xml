<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loopspec</groupId>
    <artifactId>loopspec-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loopspec-kit</artifactId>
  <name>loopspec-kit</name>
  <description>The conformance kit: checks a Java event loop against Node's ordering rules.</description>

  <properties>
    <module.name>dev.loopspec.kit</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loopspec</groupId>
      <artifactId>loopspec-spec</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loopspec</groupId>
      <artifactId>loopspec-reference</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loopspec</groupId>
      <artifactId>loopspec-conformance</artifactId>
      <version>${project.version}</version>
      <!-- This module is shaded into the kit's jar, so users do not depend on it or on its libraries. -->
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.loopspec</groupId>
      <artifactId>loopspec-junit-default</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <!-- The kit runs under whichever of these the user has. -->
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.testng</groupId>
      <artifactId>testng</artifactId>
      <version>7.12.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-suite</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- `mvn test` uses the reference module's classes, without the libraries in its jar. -->
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-tree</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy-agent</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Without this, a second build would shade the jar that is already shaded. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <artifactSet>
            <includes>
              <include>dev.loopspec:loopspec-conformance</include>
              <include>dev.loopspec:loopspec-fixtures</include>
              <include>dev.loopspec:loopspec-harness</include>
              <include>com.fasterxml.jackson.core:*</include>
              <include>commons-io:commons-io</include>
              <include>org.commonmark:*</include>
            </includes>
          </artifactSet>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
