package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.Layout;
import dev.oxcopy.Sizes;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.size.SizeRules;
import dev.oxcopy.internal.graph.size.SizeWalk;
import dev.oxcopy.testing.Fork;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares sizes with {@code Instrumentation}, and offsets with the JVM's, under many flags. */
@Tag(Fork.TAG)
class ExactSizesTest {
  static Stream<String> flags() {
    Stream<String> everywhere =
        Stream.of(
            "-XX:+UseG1GC",
            "-XX:+UseG1GC -XX:-UseCompressedOops -XX:-UseCompressedClassPointers",
            "-XX:+UseSerialGC -XX:ObjectAlignmentInBytes=16",
            "-XX:+UseZGC");
    Stream<String> compact =
        Stream.of("-XX:+UseG1GC", "-XX:+UseZGC").map(gc -> gc + " -XX:+UseCompactObjectHeaders");
    return Runtime.version().feature() < 25 ? everywhere : Stream.concat(everywhere, compact);
  }

  @ParameterizedTest
  @MethodSource("flags")
  void everySizeIsTheJvms(String flags, @TempDir Path folder) throws IOException {
    String output = Oracle.fork(Probe.class, folder, List.of(flags.split(" "))).success();
    assertThat(output).doesNotContain("wrong").endsWith("compared");
  }

  static final class Probe {
    private static final Set<Class<?>> COMPARED = new HashSet<>();

    record Point(int x, long y, String label) {}

    final class Inner {
      byte flag;
    }

    public static void main(String[] arguments) throws Exception {
      arrays();
      graphs();
      compare(Thread.State.NEW);
      Method taken =
          Class.forName(Shape.class.getPackageName() + ".GraphNatives")
              .getDeclaredMethod("hasJvmti");
      taken.setAccessible(true);
      expect("JVMTI is not taken yet", taken.invoke(null), false);
      liveObjects();
      jdkClasses();
      expect("over 800 classes", COMPARED.size() > 800, true);
      System.out.println("compared");
    }

    private static void arrays() throws ReflectiveOperationException {
      Object[] empties = {
        new boolean[0], new byte[0], new char[0], new short[0], new int[0],
        new float[0], new long[0], new double[0], new String[0], new int[0][]
      };
      for (Object empty : empties) {
        Class<?> type = empty.getClass();
        for (int length = 0; length < 300; length += length < 20 ? 1 : 59) {
          Object array = Array.newInstance(type.getComponentType(), length);
          compare(array);
          expect(type, Sizes.layout(type, length).size(), Oracle.shallow(array));
        }
        Layout.Part elements =
            Sizes.layout(type, 1).parts().stream()
                .filter(part -> part.kind() == Layout.Kind.ELEMENTS)
                .findFirst()
                .orElseThrow();
        expect(type, elements.offset(), number(Oracle.about(type, "arrayBaseOffset")));
        expect(type, elements.size(), number(Oracle.about(type, "arrayIndexScale")));
      }
      expect("header", (long) Sizes.headerSize(), Oracle.offset(Byte.class, "value"));
      expect("reference", Sizes.referenceSize(), Oracle.about(Object[].class, "arrayIndexScale"));
      List<String> flags = ManagementFactory.getRuntimeMXBean().getInputArguments();
      int alignment = flags.contains("-XX:ObjectAlignmentInBytes=16") ? 16 : 8;
      expect("alignment", Sizes.alignment(), alignment);
    }

    private static void graphs() throws ReflectiveOperationException {
      int[] captured = new int[9];
      Map<Object, Object> map = new HashMap<>();
      for (int i = 0; i < 300; i++) {
        map.put("key " + i, new Point(i, i, "한".repeat(i)));
      }
      map.put("self", new Object[] {map, String.class, Thread.State.NEW});
      List<Object> roots =
          List.of(
              new Point(1, 2, "p"),
              (Supplier<Object>) () -> captured,
              Pattern.compile("[a-cx]"),
              "x".repeat(1000),
              new Probe().new Inner(),
              new byte[128][2],
              map,
              new TreeMap<>(map),
              new ConcurrentHashMap<>(map),
              new WeakHashMap<>(map),
              new LinkedList<>(map.values()),
              new BigDecimal("1e400").add(BigDecimal.ONE),
              ZonedDateTime.parse("2020-02-03T04:05:06+01:00[Europe/Paris]"),
              Locale.FRANCE);
      for (Object root : roots) {
        compare(root);
        expect(root.getClass(), Sizes.deep(root), Oracle.deep(root));
      }
    }

    /**
     * All that the JVM's own objects reach: classes, loaders, handles, a virtual thread's stack.
     */
    private static void liveObjects() throws Exception {
      List<Object> roots = new ArrayList<>(List.of(Thread.currentThread(), new InternalError()));
      roots.add(MethodHandles.identity(int.class));
      roots.add(StackWalker.getInstance().walk(Stream::toList));
      if (Runtime.version().feature() >= 21) {
        Runnable park = LockSupport::park;
        Thread parked =
            (Thread)
                Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, park);
        while (parked.getState() != Thread.State.WAITING) {
          Thread.sleep(1);
        }
        roots.add(parked);
      }
      SizeRules all =
          new SizeRules(
              List.of(new SizeRules.ClassRule(t -> true, true, null)),
              List.of(),
              SizeRules.FOLLOWS_REFERENTS,
              List.of());
      SizeWalk walk = SizeWalk.over(all, Long.MAX_VALUE, Long.MAX_VALUE, roots.toArray(), false);
      for (int number = 0; number < walk.count(); number++) {
        compare(walk.counted(number));
      }
      expect("a class was met", COMPARED.contains(Class.class), true);
      boolean chunk = COMPARED.stream().anyMatch(type -> type.getName().endsWith(".StackChunk"));
      expect("a stack was met", chunk, Runtime.version().feature() >= 21);
    }

    /**
     * Every other class is laid out before it has an instance, so both ways to a shape are tried.
     */
    private static void jdkClasses() throws Exception {
      Path base = Path.of(URI.create("jrt:/java.base"));
      List<String> names;
      try (Stream<Path> files = Files.walk(base.resolve("java/util"))) {
        names = files.map(file -> base.relativize(file).toString()).sorted().toList();
      }
      int turn = 0;
      for (String name : names) {
        if (!name.endsWith(".class") || name.matches(".*(stream|zip|jar)/.*")) {
          continue;
        }
        Class<?> type = Class.forName(name.replace(".class", "").replace('/', '.'), false, null);
        if (!Modifier.isAbstract(type.getModifiers())) {
          layoutAndSize(type, turn++ % 2 == 0);
        }
      }
    }

    private static void layoutAndSize(Class<?> type, boolean layoutFirst) throws Exception {
      Layout early = null;
      if (layoutFirst) {
        Object uninitialized = Oracle.about(type, "shouldBeInitialized");
        early = Sizes.layout(type);
        expect(type, Oracle.about(type, "shouldBeInitialized"), uninitialized);
      }
      Object blank = Oracle.about(type, "allocateInstance");
      compare(blank);
      Layout layout = Sizes.layout(type);
      expect(type, layout.size(), Oracle.shallow(blank));
      boolean contended = layout.unusedBytes() >= 64;
      if (early != null && (early.isMeasured() || !contended)) {
        expect(type, early.parts(), layout.parts());
      }
      for (Layout.Part part : layout.parts()) {
        if (part.kind() == Layout.Kind.FIELD) {
          expect(part, part.offset(), Oracle.offset(part.declaringClass(), part.name()));
        }
      }
    }

    private static void compare(Object object) {
      COMPARED.add(object.getClass());
      expect(object.getClass(), Sizes.shallow(object), Oracle.shallow(object));
    }

    private static long number(Object boxed) {
      return ((Number) boxed).longValue();
    }

    private static void expect(Object what, Object actual, Object expected) {
      if (!actual.equals(expected)) {
        System.out.println("wrong: " + what + " is " + actual + ", not " + expected);
      }
    }
  }
}
