package dev.oxcopy.agent.core.replacements.text;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.internal.utf8.Offload;
import dev.oxcopy.internal.utf8.Utf8Guards;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decoding to a whole string, which the JDK has in a lenient form and a strict one. */
abstract class StringDecoding extends TextReplacement {
  StringDecoding(String name, String about) {
    super(name, about);
  }

  @Override
  public final List<String> owners() {
    return List.of(TextSites.STRING);
  }

  @Override
  public final Map<String, Integer> thresholds() {
    return from(Offload.decodeFrom(), Offload.decodeWideFrom());
  }

  @Override
  public final Class<?> template() {
    return StringDecoding.class;
  }

  /** Null declines. */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    static Hook worker;
    static int anyFrom = Integer.MAX_VALUE;
    static int wideFrom = Integer.MAX_VALUE;

    @ForceInline
    static @Nullable String lenient(byte[] bytes, int offset, int length) {
      return Utf8Guards.isWorthDecoding(bytes, offset, offset + length, anyFrom, wideFrom)
          ? call(bytes, offset, length, false)
          : null;
    }

    @ForceInline
    static @Nullable String strict(byte[] bytes, int offset, int length) {
      return Utf8Guards.isWorthDecoding(bytes, offset, offset + length, anyFrom, wideFrom)
          ? call(bytes, offset, length, true)
          : null;
    }

    @Fallible
    private static @Nullable String call(byte[] bytes, int offset, int length, boolean strict) {
      return length > Offload.MAX_LENGTH
          ? null
          : worker.decode(bytes, offset, offset + length, strict);
    }

    protected abstract @Nullable String decode(byte[] bytes, int from, int to, boolean strict);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected @Nullable String decode(byte[] bytes, int from, int to, boolean strict) {
      if (!service.takes(to - from)) {
        return null;
      }
      String text = FullHeap.check(Offload.decode(bytes, from, to, strict), strict);
      service.meter().countOrDecline(text == null ? 0 : to - from);
      return text;
    }
  }
}
