package dev.oxcopy.agent.core.replacements.copies;

import dev.oxcopy.agent.core.profile.Comparison;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.load.Library;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The classes that a profile has seen make a copy that is big enough for Rust on this machine. */
final class CopySites {
  private static final int MOST = 40;
  private static final Set<String> CLASSES = ConcurrentHashMap.newKeySet();

  private CopySites() {}

  /** Ends a copy that a worker has made, on either side. */
  static void copied(Service service, long bytes, Threshold threshold) {
    if (service.comparison == null) {
      return;
    }
    Comparison.returned();
    if (bytes >= Library.tuning().get(threshold) && CLASSES.size() < MOST && !service.isTesting()) {
      for (StackTraceElement frame : new Throwable().getStackTrace()) {
        String name = frame.getClassName();
        if (!name.startsWith("dev.oxcopy.agent.core.") && !name.startsWith("java.lang.Oxcopy")) {
          CLASSES.add(name);
          return;
        }
      }
    }
  }

  /** A pattern takes in nested classes, and so needs no '$' that a shell would expand. */
  static List<String> options() {
    return CLASSES.stream()
        .map(name -> "copies=" + name.replaceFirst("(?<=[^.])\\$.*", ""))
        .sorted()
        .distinct()
        .toList();
  }
}
