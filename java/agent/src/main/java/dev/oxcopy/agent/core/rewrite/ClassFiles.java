package dev.oxcopy.agent.core.rewrite;

import java.io.IOException;
import java.io.InputStream;

/** The agent's own class files, and the names of those that all hooks share. */
public final class ClassFiles {
  /** The superclass of the hooks. */
  public static final String HOOKS = "java/lang/OxcopyHooks";

  /** The library's tests of which text is worth a call, where the hooks can see them. */
  public static final String TEXT_GUARDS = "java/lang/OxcopyText";

  private ClassFiles() {}

  /** Takes an internal name. */
  public static byte[] read(String name) throws IOException {
    try (InputStream in = ClassFiles.class.getClassLoader().getResourceAsStream(name + ".class")) {
      if (in == null) {
        throw new IOException("the agent has no class " + name);
      }
      return in.readAllBytes();
    }
  }
}
