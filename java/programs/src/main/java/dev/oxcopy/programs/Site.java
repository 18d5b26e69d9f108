package dev.oxcopy.programs;

import java.nio.file.Path;
import java.util.List;

/** The JDK, the agent's jar and the folders that the measured JVMs use. */
record Site(int release, Path java, Path agent, Path texts, Path scratch) {
  Path inputs() {
    return scratch.resolve("inputs");
  }

  /** The flags that the agent's manual gives for this JDK. */
  List<String> agentFlags(String options) {
    String flag = "-javaagent:" + agent + options;
    return release < 22 ? List.of(flag) : List.of(flag, "--enable-native-access=ALL-UNNAMED");
  }
}
