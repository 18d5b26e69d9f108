package dev.oxcopy.internal.graph.size;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes one JSON object. The library has no dependencies, and needs no more of JSON than this. */
public final class Json {
  /** The version of the reports' format. Adding a field does not change it. */
  private static final int FORMAT = 1;

  private final StringJoiner members = new StringJoiner(",", "{", "}");

  /** Starts a report of this kind. */
  public static Json report(String kind) {
    return new Json().put("format", FORMAT).put("kind", kind);
  }

  public Json put(String name, long number) {
    return member(name, Long.toString(number));
  }

  public Json put(String name, String text) {
    return member(name, quote(text));
  }

  public Json put(String name, @Nullable Json object) {
    return member(name, String.valueOf(object));
  }

  public Json put(String name, List<Json> objects) {
    StringJoiner array = new StringJoiner(",", "[", "]");
    objects.forEach(object -> array.add(object.toString()));
    return member(name, array.toString());
  }

  private Json member(String name, String value) {
    members.add(quote(name) + ":" + value);
    return this;
  }

  /** All but printable ASCII is escaped, so the text survives any encoding, and a web page too. */
  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<';
      quoted.append(plain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
    }
    return quoted.append('"').toString();
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
