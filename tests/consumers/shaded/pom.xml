<?xml version="1.0" encoding="UTF-8"?>
<!-- Shades the consumer program in each way that an embedding library might. Run: ./dev tryShaded -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>consumer</groupId>
  <artifactId>shaded</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.oxcopy</groupId>
      <artifactId>oxcopy</artifactId>
      <version>${oxcopy.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <!-- Nothing is renamed or dropped. The others must run as this one does. -->
          <execution>
            <id>merged</id>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>target/merged.jar</outputFile>
            </configuration>
          </execution>
          <!-- Classes that nothing refers to are dropped. -->
          <execution>
            <id>minimized</id>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>target/minimized.jar</outputFile>
              <minimizeJar>true</minimizeJar>
            </configuration>
          </execution>
          <!-- Minimized and relocated, to a package with no "oxcopy" in its name. -->
          <execution>
            <id>one</id>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>target/one.jar</outputFile>
              <minimizeJar>true</minimizeJar>
              <relocations>
                <relocation>
                  <pattern>dev.oxcopy</pattern>
                  <shadedPattern>one.vendored</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>consumer</pattern>
                  <shadedPattern>one.consumer</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
          <!-- Relocated, with the native library left at its old path. -->
          <execution>
            <id>two</id>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>target/two.jar</outputFile>
              <relocations>
                <relocation>
                  <pattern>dev.oxcopy</pattern>
                  <shadedPattern>two.dev.oxcopy</shadedPattern>
                  <excludes><exclude>dev/oxcopy/native/**</exclude></excludes>
                </relocation>
                <relocation>
                  <pattern>consumer</pattern>
                  <shadedPattern>two.consumer</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
          <!-- A program that uses one class, so that whole classes of natives are dropped. -->
          <execution>
            <id>tiny</id>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>target/tiny.jar</outputFile>
              <minimizeJar>true</minimizeJar>
              <entryPoints><entryPoint>shaded.OnlyCopies</entryPoint></entryPoints>
              <relocations>
                <relocation>
                  <pattern>dev.oxcopy</pattern>
                  <shadedPattern>tiny.oxcopy</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
