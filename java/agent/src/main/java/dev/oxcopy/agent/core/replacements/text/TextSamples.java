package dev.oxcopy.agent.core.replacements.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;

/** The texts on which each hook must equal the JDK. */
final class TextSamples {
  private static final String LONG = "ascii, привет 한국어 \uD83D\uDE00 ".repeat(12);

  static final List<String> TEXTS =
      List.of("café crème ".repeat(30), LONG, LONG + "\uD800" + LONG, "\uDC00" + LONG, "é");

  private TextSamples() {}

  /** The texts as UTF-8. A lone surrogate becomes a '?', and that becomes a malformed byte. */
  static List<byte[]> bytes() {
    List<byte[]> all = new ArrayList<>();
    for (String text : TEXTS) {
      all.add(new String(text.getBytes(UTF_8), ISO_8859_1).replace('?', 'ÿ').getBytes(ISO_8859_1));
    }
    return all;
  }

  /** Calls what {@code Files.readString} or {@code writeString} calls, with no need of a file. */
  static Object strictly(String verb, Object input) throws ReflectiveOperationException {
    Method method;
    try {
      method = String.class.getDeclaredMethod(verb + "NoRepl", input.getClass(), Charset.class);
    } catch (NoSuchMethodException afterJdk25) {
      method = String.class.getDeclaredMethod(verb + "OrThrow", input.getClass(), Charset.class);
    }
    method.setAccessible(true);
    try {
      Object result = method.invoke(null, input, UTF_8);
      return result instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : result;
    } catch (InvocationTargetException e) {
      return e.getCause().toString();
    }
  }
}
