<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loopspec</groupId>
    <artifactId>loopspec-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loopspec-examples</artifactId>
  <name>loopspec-examples</name>
  <description>Programs and benchmarks. Nothing depends on them.</description>
  <packaging>pom</packaging>

  <modules>
    <module>adapters</module>
    <module>engines</module>
    <module>programs</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <activej.version>6.0-rc2</activej.version>
    <netty.version>4.2.21.Final</netty.version>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- Writes target/classpath.txt, for the scripts that start a module. -->
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
          <executions>
            <execution>
              <phase>compile</phase>
              <goals>
                <goal>build-classpath</goal>
              </goals>
              <configuration>
                <includeScope>runtime</includeScope>
                <outputFile>${project.build.directory}/classpath.txt</outputFile>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
