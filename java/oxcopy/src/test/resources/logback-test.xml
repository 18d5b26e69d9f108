<!-- Logback is here as a library to copy. Without this it would print the debug log of the others. -->
<configuration>
  <root level="OFF"/>
</configuration>
