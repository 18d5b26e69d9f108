package dev.oxcopy.agent.core;

import static java.nio.charset.CodingErrorAction.REPLACE;
import static java.nio.charset.CodingErrorAction.REPORT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.agent.core.rewrite.Hook;
import dev.oxcopy.agent.core.work.Transcoder;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tries a hook before the application gets it: the JDK's method must reach the hook, and give the
 * same answers as it does when the hook declines. Only the testing thread is served meanwhile.
 *
 * <p>It also loads and links the code behind the hook. Left to the application's threads, that
 * might happen with the stack full, or inside the loading of another class.
 */
final class SelfTest implements Transcoder {
  private static final String LONG = "ascii, привет 한국어 \uD83D\uDE00 ".repeat(12);
  private static final List<String> TEXTS =
      List.of("café crème ".repeat(30), LONG, LONG + "\uD800" + LONG, "\uDC00" + LONG, "é");

  private final Thread tester = Thread.currentThread();
  private final Transcoder candidate;
  private int calls;

  private SelfTest(Transcoder candidate) {
    this.candidate = candidate;
  }

  /** The hook must be in place, with a threshold of 1. Nobody serves it afterwards. */
  static boolean passes(Hook hook, Transcoder candidate, Switchboard board) {
    SelfTest test = new SelfTest(candidate);
    try {
      List<Object> expected = answers(hook);
      board.set(hook, test);
      return answers(hook).equals(expected) && test.calls > 0;
    } catch (ReflectiveOperationException | RuntimeException e) {
      return false;
    } finally {
      board.set(hook, null);
    }
  }

  private static List<Object> answers(Hook hook) throws ReflectiveOperationException {
    List<Object> answers = new ArrayList<>();
    for (String text : TEXTS) {
      // A lone surrogate becomes a '?', and that becomes a malformed byte.
      byte[] bytes =
          new String(text.getBytes(UTF_8), ISO_8859_1).replace('?', 'ÿ').getBytes(ISO_8859_1);
      answers.add(
          switch (hook) {
            case GET_BYTES ->
                List.of(ByteBuffer.wrap(text.getBytes(UTF_8)), strict("getBytesNoRepl", text));
            case NEW_STRING ->
                List.of(
                    new String(bytes, UTF_8),
                    new String(bytes, 1, bytes.length - 2, UTF_8),
                    new String(bytes, ISO_8859_1));
            case READ_STRING -> strict("newStringNoRepl", bytes);
            case DECODER ->
                List.of(
                    decoded(bytes, false, REPORT),
                    decoded(bytes, true, REPORT),
                    decoded(bytes, false, REPLACE),
                    decoded(bytes, true, REPLACE));
            case ENCODER -> List.of(encoded(text, false), encoded(text, true));
          });
    }
    return answers;
  }

  /** Calls what {@code Files.readString} or {@code writeString} calls, with no need of a file. */
  private static Object strict(String name, Object input) throws ReflectiveOperationException {
    Method method = String.class.getDeclaredMethod(name, input.getClass(), Charset.class);
    method.setAccessible(true);
    try {
      Object result = method.invoke(null, input, UTF_8);
      return result instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : result;
    } catch (InvocationTargetException e) {
      return e.getCause().toString();
    }
  }

  private static Object decoded(byte[] bytes, boolean arrayless, CodingErrorAction action) {
    ByteBuffer src = ByteBuffer.allocate(bytes.length + 3).put(3, bytes).position(3).slice();
    src = arrayless ? src.asReadOnlyBuffer() : src;
    CharBuffer dst = CharBuffer.allocate(400).position(5).slice();
    CoderResult result = UTF_8.newDecoder().onMalformedInput(action).decode(src, dst, true);
    return List.of(result.toString(), src.position(), dst.flip());
  }

  private static Object encoded(String text, boolean arrayless) {
    CharBuffer src = arrayless ? CharBuffer.wrap(text) : CharBuffer.wrap(text.toCharArray());
    ByteBuffer dst = ByteBuffer.allocate(600).position(5).slice();
    CoderResult result = UTF_8.newEncoder().encode(src, dst, true);
    return List.of(result.toString(), src.position(), dst.flip());
  }

  private boolean serves() {
    if (!tester.equals(Thread.currentThread())) {
      return false;
    }
    calls++;
    return true;
  }

  @Override
  public byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
    return serves() ? candidate.encode(value, latin1, strict) : null;
  }

  @Override
  public void encode(CharBuffer src, ByteBuffer dst) {
    if (serves()) {
      candidate.encode(src, dst);
    }
  }

  @Override
  public @Nullable String decode(byte[] bytes, int from, int to, boolean strict) {
    return serves() ? candidate.decode(bytes, from, to, strict) : null;
  }

  @Override
  public void decode(ByteBuffer src, CharBuffer dst, boolean replace) {
    if (serves()) {
      candidate.decode(src, dst, replace);
    }
  }
}
