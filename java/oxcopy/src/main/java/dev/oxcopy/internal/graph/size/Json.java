package dev.oxcopy.internal.graph.size;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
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

  public <T> Json put(String name, List<T> items, Function<T, Json> toJson) {
    StringJoiner array = new StringJoiner(",", "[", "]");
    items.forEach(item -> array.add(toJson.apply(item).toString()));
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
      quoted.append(
          plain ? String.valueOf(c) : "\\u" + Integer.toHexString(0x10000 | c).substring(1));
    }
    return quoted.append('"').toString();
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
