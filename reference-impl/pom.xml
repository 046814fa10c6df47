<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loopspec</groupId>
    <artifactId>loopspec-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loopspec-reference</artifactId>
  <name>loopspec-reference</name>
  <description>An event loop with Node's ordering, and the oracle that explores it.</description>

  <properties>
    <module.name>dev.loopspec.reference</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loopspec</groupId>
      <artifactId>loopspec-spec</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The explorer's agent needs these two. They go into the jar, so users need neither. -->
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-tree</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy-agent</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Without this, a second build would shade the jar that is already shaded. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifestEntries>
              <Premain-Class>dev.loopspec.shaded.agent.Installer</Premain-Class>
              <Agent-Class>dev.loopspec.shaded.agent.Installer</Agent-Class>
              <Can-Retransform-Classes>true</Can-Retransform-Classes>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <artifactSet>
            <includes>
              <include>org.ow2.asm:*</include>
              <include>net.bytebuddy:byte-buddy-agent</include>
            </includes>
          </artifactSet>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
