<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loopspec</groupId>
    <artifactId>loopspec-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loopspec-conformance</artifactId>
  <name>loopspec-conformance</name>
  <description>From a loop or a runtime to a verdict and its reports. Users get it inside loopspec-kit.</description>

  <properties>
    <module.name>dev.loopspec.conformance</module.name>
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
      <artifactId>loopspec-harness</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.commonmark</groupId>
      <artifactId>commonmark</artifactId>
      <version>0.33.0</version>
    </dependency>
    <dependency>
      <groupId>org.commonmark</groupId>
      <artifactId>commonmark-ext-gfm-tables</artifactId>
      <version>0.33.0</version>
    </dependency>
    <!-- Only the class Scenarios needs jqwik. It is there for users who write property tests of their own. -->
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik-engine</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- Mutates the checker and the reference loop, and runs the tests that use no real clock on them. -->
      <id>mutants</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <configuration>
              <skipTests>false</skipTests>
              <crossModule>true</crossModule>
              <additionalClasspathElements>
                <element>${project.basedir}/../spec/target/test-classes</element>
                <element>${project.basedir}/../reference-impl/target/test-classes</element>
              </additionalClasspathElements>
              <targetClasses>
                <param>dev.loopspec.internal.spec.check.*</param>
                <param>dev.loopspec.reference.*</param>
              </targetClasses>
              <!-- The rules are lambdas in static fields, which PIT would leave out. -->
              <features>
                <feature>-FSTATI</feature>
              </features>
              <excludedMethods>
                <param>&lt;clinit&gt;</param>
              </excludedMethods>
              <excludedClasses>
                <!-- These run once, as classes load, so a mutant of them would never be run. -->
                <param>dev.loopspec.internal.spec.check.RuleDefinition*</param>
                <param>dev.loopspec.internal.spec.check.Rulebook</param>
                <param>dev.loopspec.internal.spec.check.Kinds</param>
                <!-- These are built on top of the loop, and do not decide its order. -->
                <param>dev.loopspec.reference.Poller</param>
                <param>dev.loopspec.reference.Watch</param>
                <param>dev.loopspec.reference.io.*</param>
                <param>dev.loopspec.reference.promise.*</param>
              </excludedClasses>
              <targetTests>
                <param>dev.loopspec.internal.spec.check.*Test</param>
                <param>dev.loopspec.semantics.*Test</param>
                <param>dev.loopspec.oracle.*Test</param>
                <param>dev.loopspec.reference.*Test</param>
              </targetTests>
              <excludedTestClasses>
                <param>dev.loopspec.internal.spec.check.CheckerBenchmarkTest</param>
                <!-- A mutant that survives costs every test that covers it, and these are slow. -->
                <param>dev.loopspec.semantics.VirtualFaultsTest</param>
                <param>dev.loopspec.semantics.SemanticsPropertiesTest</param>
                <param>dev.loopspec.oracle.MergingTest</param>
                <param>dev.loopspec.reference.io.*</param>
              </excludedTestClasses>
              <threads>2</threads>
              <timeoutFactor>3</timeoutFactor>
              <jvmArgs>
                <arg>-Xmx1g</arg>
                <arg>-XX:+UseSerialGC</arg>
                <arg>-Dsize=2</arg>
                <arg>-Dscenarios=100</arg>
              </jvmArgs>
              <outputFormats>HTML,CSV</outputFormats>
              <mutationThreshold>90</mutationThreshold>
            </configuration>
            <executions>
              <execution>
                <phase>test</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
