package dev.oxcopy.agent.core;

import dev.oxcopy.agent.Options;
import dev.oxcopy.agent.core.replacements.Replacement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Which replacements the flags so far have asked for. */
final class Choices {
  private final List<Options> flags = new CopyOnWriteArrayList<>();
  private final boolean profile;

  /** A profile measures what every option would gain. */
  Choices(boolean profile) {
    this.profile = profile;
  }

  void add(Options options) {
    flags.add(options);
  }

  /** Null if it is wanted. */
  @Nullable String whyUnwanted(Replacement replacement) {
    String option = replacement.option();
    boolean wanted = option == null || profile;
    for (Options flag : flags) {
      if (flag.leavesOut(replacement.name)) {
        return "without= leaves it out";
      }
      wanted |= option != null && flag.has(option);
    }
    return wanted ? null : "it needs the option " + option;
  }
}
