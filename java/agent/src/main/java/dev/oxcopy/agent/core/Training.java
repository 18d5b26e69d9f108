package dev.oxcopy.agent.core;

import java.lang.instrument.Instrumentation;
import java.util.Set;

/**
 * Tells whether this JVM is making an AOT cache or a CDS archive. Rewriting {@code String} then
 * crashes the JVM that assembles the cache, or leaves classes out of it.
 */
final class Training {
  private static final String INSIDES = "jdk.internal.misc";

  private Training() {}

  /** The management API has the JVM's flags too, but takes longer to start than all the agent. */
  static boolean isUnderWay(Instrumentation instrumentation) {
    Insides.open(instrumentation, Object.class.getModule(), INSIDES);
    String[] flags;
    try {
      flags =
          (String[]) Class.forName(INSIDES + ".VM").getMethod("getRuntimeArguments").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    for (String flag : flags == null ? new String[0] : flags) {
      // One from a file that -XX:Flags names comes without the prefix.
      String bare = flag.startsWith("-XX:") ? flag.substring("-XX:".length()) : flag;
      if (bare.startsWith("AOTCacheOutput=")
          || bare.startsWith("ArchiveClassesAtExit=")
          || Set.of("AOTMode=record", "AOTMode=create", "-Xshare:dump").contains(bare)) {
        return true;
      }
    }
    return false;
  }
}
