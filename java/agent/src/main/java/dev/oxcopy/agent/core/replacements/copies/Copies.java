package dev.oxcopy.agent.core.replacements.copies;

import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.ClassFiles;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.agent.core.rewrite.CopyRewriter;
import dev.oxcopy.internal.copy.CopyRouter;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/**
 * A copy that is replaced where it is called. The hook has the JDK's method under the same name,
 * and calls that for a copy that is small, declined or failed, so every exception is the JDK's own.
 * An error may stop a copy partway, and the JDK then makes it again from the start.
 */
abstract class Copies extends Replacement {
  /** No smaller copy gains on any machine. */
  private static final int BIG_BYTES = 1 << 20;

  private @Nullable BiFunction<long[], long[], long[]> sample;

  Copies(String name, String about) {
    super(name, Kind.COPIES, about);
  }

  @Override
  public final String option() {
    return "copies=";
  }

  @Override
  public final List<String> advisedOptions() {
    return CopySites.options();
  }

  /** From JDK 21 copies need downcalls, whose linking must not meet a full heap. */
  @Override
  public final boolean startsIdle() {
    return false;
  }

  @Override
  public final @Nullable String link() {
    CopyRouter.start();
    return null;
  }

  @Override
  public final List<String> owners() {
    return List.of();
  }

  @Override
  public final void place(ClassEdit owner) throws Unrecognized {
    throw new Unrecognized();
  }

  @Override
  public final Map<String, Integer> thresholds() {
    return Map.of("anyFrom", BIG_BYTES / Long.BYTES);
  }

  /** Runs the nested class {@code Sample}, rewritten as an application's class would be. */
  @Override
  public final List<Object> answers()
      throws IOException, AnalyzerException, ReflectiveOperationException {
    if (sample == null) {
      sample = rewrittenSample();
    }
    long[] source = new long[8 + BIG_BYTES / Long.BYTES];
    for (int i = 0; i < source.length; i += 61) {
      source[i] = ~i;
    }
    return List.of(LongBuffer.wrap(sample.apply(source, new long[source.length])));
  }

  @SuppressWarnings("unchecked")
  private BiFunction<long[], long[], long[]> rewrittenSample()
      throws IOException, AnalyzerException, ReflectiveOperationException {
    Map<String, String> hooks = new HashMap<>();
    for (String call : replacedCalls()) {
      hooks.put(call, hook());
    }
    byte[] original = ClassFiles.read(Type.getInternalName(getClass()) + "$Sample");
    byte[] rewritten = CopyRewriter.rewrite(original, hooks).classFile();
    Class<?> type = MethodHandles.lookup().defineHiddenClass(rewritten, true).lookupClass();
    return (BiFunction<long[], long[], long[]>) type.getDeclaredConstructor().newInstance();
  }

  /** The bytes in a copy of so many elements, or 0 if a worker should decline it. */
  static long bytes(Service service, Object array, int count) {
    long bytes = (long) count * width(array);
    return bytes >= (service.isTesting() ? 1 : BIG_BYTES) ? bytes : 0;
  }

  /** The bytes of an element, or 0 for anything but a primitive array. */
  private static int width(Object array) {
    if (array instanceof byte[] || array instanceof boolean[]) {
      return 1;
    } else if (array instanceof char[] || array instanceof short[]) {
      return 2;
    } else if (array instanceof int[] || array instanceof float[]) {
      return 4;
    }
    return array instanceof long[] || array instanceof double[] ? 8 : 0;
  }
}
