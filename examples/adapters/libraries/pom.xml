<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loopspec</groupId>
    <artifactId>loopspec-adapters</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loopspec-adapters-libraries</artifactId>
  <name>loopspec-adapters-libraries</name>
  <description>Adapters for Netty, Vert.x, ActiveJ, the JDK, Rhino, HtmlUnit and Javet.</description>

  <properties>
    <module.name>dev.loopspec.adapters</module.name>
    <rhino.version>1.9.1</rhino.version>
    <javet.version>5.0.4</javet.version>
    <javet.arch>x86_64</javet.arch>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-transport</artifactId>
      <version>${netty.version}</version>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-core</artifactId>
      <version>5.2.3</version>
    </dependency>
    <dependency>
      <groupId>io.activej</groupId>
      <artifactId>activej-eventloop</artifactId>
      <version>${activej.version}</version>
    </dependency>
    <dependency>
      <groupId>org.mozilla</groupId>
      <artifactId>rhino</artifactId>
      <version>${rhino.version}</version>
    </dependency>
    <dependency>
      <groupId>org.mozilla</groupId>
      <artifactId>rhino-tools</artifactId>
      <version>${rhino.version}</version>
    </dependency>
    <dependency>
      <groupId>org.htmlunit</groupId>
      <artifactId>htmlunit</artifactId>
      <version>5.8.0</version>
    </dependency>
    <dependency>
      <groupId>com.caoccao.javet</groupId>
      <artifactId>javet</artifactId>
      <version>${javet.version}</version>
    </dependency>
    <dependency>
      <groupId>com.caoccao.javet</groupId>
      <artifactId>javet-node-linux-${javet.arch}</artifactId>
      <version>${javet.version}</version>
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

  <profiles>
    <profile>
      <id>arm64</id>
      <activation>
        <os>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <javet.arch>arm64</javet.arch>
      </properties>
    </profile>
  </profiles>
</project>
