package dev.oxcopy.agent.core.replacements.text;

import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.internal.utf8.Offload;
import dev.oxcopy.internal.utf8.Utf8Guards;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A replacement that transcodes UTF-8. */
abstract class TextReplacement extends Replacement {
  TextReplacement(String name, String about) {
    super(name, Kind.TEXT, about);
  }

  @Override
  public final @Nullable String link() {
    return Offload.start();
  }

  /** The thresholds of a hook that takes any text from one size, and wide text from another. */
  static Map<String, Integer> from(int any, int wide) {
    return Map.of(
        "anyFrom", Math.max(any, 1), "wideFrom", Math.max(wide, Utf8Guards.SHORTEST_SAMPLED));
  }
}
