package dev.oxcopy.agent;

import java.io.IOException;
import java.net.URISyntaxException;
import java.util.Map;

/** The list of replacements, for the options that need it. Other launches don't pay to load it. */
final class Catalog {
  private Catalog() {}

  /** The options, and then the replacements. */
  static String help() {
    StringBuilder text = new StringBuilder(Options.USAGE).append("\n\nThe replacements:");
    for (Map.Entry<String, String> each : read().entrySet()) {
      text.append(String.format("\n  %-25s%s", each.getKey(), each.getValue()));
    }
    return text.toString();
  }

  /** Throws {@link IllegalArgumentException} if {@code without=} names no replacement. */
  static Options checked(Options options) {
    for (String name : options.without()) {
      Map<String, String> all = read();
      boolean known = false;
      for (String candidate : all.keySet()) {
        known |= Options.isSameName(name, candidate);
      }
      if (!known) {
        throw new IllegalArgumentException(
            "without=" + name + " names none of " + String.join(", ", all.keySet()) + ".");
      }
    }
    return options;
  }

  @SuppressWarnings("unchecked")
  private static Map<String, String> read() {
    try {
      Class<?> list =
          PrivateLoader.get().loadClass(PrivateLoader.CORE + "replacements.Replacements");
      return (Map<String, String>) list.getMethod("describe").invoke(null);
    } catch (IOException | URISyntaxException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
