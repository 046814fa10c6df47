<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loopspec</groupId>
    <artifactId>loopspec-adapters</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loopspec-adapters-trireme</artifactId>
  <name>loopspec-adapters-trireme</name>
  <description>An adapter for Trireme, which runs the JavaScript of Node 0.12 on Rhino.</description>

  <properties>
    <module.name>dev.loopspec.adapters.trireme</module.name>
    <trireme.version>0.9.4</trireme.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.apigee.trireme</groupId>
      <artifactId>trireme-core</artifactId>
      <version>${trireme.version}</version>
    </dependency>
    <dependency>
      <groupId>io.apigee.trireme</groupId>
      <artifactId>trireme-node12src</artifactId>
      <version>${trireme.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
