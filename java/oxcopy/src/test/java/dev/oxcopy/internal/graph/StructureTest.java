package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.Sizes;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.Isolated;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the packages depend on each other, and how they are set up. */
class StructureTest {
  private static final String ROOT = "dev/oxcopy/internal/graph/";
  private static final List<String> ORDER =
      List.of("layout", "walk", "sharing", "size", "tables", "copy");

  /** The jar's class files by name, as text in which the names of what they use can be sought. */
  private static Map<String, String> classes() throws Exception {
    Map<String, String> classes = new TreeMap<>();
    try (JarFile jar = new JarFile(Path.of(Isolated.JAR.toURI()).toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("(" + ROOT + ".*|dev/oxcopy/(DeepCopy|Size).*)\\.class")) {
          byte[] bytes = jar.getInputStream(entry).readAllBytes();
          classes.put(
              entry.getName().replace(".class", ""),
              new String(bytes, StandardCharsets.ISO_8859_1));
        }
      }
    }
    assertThat(classes).hasSizeGreaterThan(50);
    return classes;
  }

  @Test
  void thePackagesDependOneWayAndOnlyTheFirstHasRawAccess() throws Exception {
    classes()
        .forEach(
            (name, file) -> {
              int own = ORDER.indexOf(name.replace(ROOT, "").replaceAll("/.*", ""));
              for (String later :
                  own < 0 ? List.<String>of() : ORDER.subList(own + 1, ORDER.size())) {
                assertThat(file.contains(ROOT + later + "/"))
                    .as("%s uses %s", name, later)
                    .isFalse();
              }
              assertThat(
                      own == 0
                          || !file.matches("(?s).*(Unsafe|layout/Memory|layout/GraphNatives).*"))
                  .as(name)
                  .isTrue();
            });
    for (String raw : List.of(".Memory", ".GraphNatives")) {
      Class<?> type = Types.load(Types.class.getPackageName() + raw, Types.class);
      assertThat(Modifier.isPublic(type.getModifiers())).isFalse();
    }
  }

  @Test
  @Tag(Fork.TAG)
  void preparingRunsEveryStaticInitializerAndLeavesTheRestOfTheJdkAlone() throws Exception {
    String log = Fork.run(Prepare.class, List.of("-Xlog:class+init=info")).success();
    classes()
        .forEach(
            (name, file) -> {
              if (file.contains("<clinit>")) {
                assertThat(name).startsWith(ROOT).doesNotEndWith("/Graphs");
                assertThat(log.contains("Initializing '" + name + "'")).as(name).isTrue();
              }
            });
    for (String left : List.of("java/security/Security'", "java/lang/management/")) {
      assertThat(log.contains("Initializing '" + left)).as(left).isFalse();
    }
  }

  static final class Prepare {
    public static void main(String[] arguments) {
      Graphs.prepare();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"stack", "heap"})
  @Tag(Fork.TAG)
  void aFirstCallWithNoRoomLeavesLaterOnesWorking(String lack) {
    List<String> flags =
        List.of("-XX:+UseSerialGC", "-Xmx24m", "-Xss400k", "-XX:TieredStopAtLevel=1");
    assertThat(Fork.run(NoRoom.class, flags, lack).success()).isEqualTo("works");
  }

  static final class NoRoom {
    private static final Object GRAPH = new HashSet<>(List.of(new int[1], new NoRoom()));
    private static Object[] hog;
    private static int step;
    private static int failures;

    final Date date = new Date();

    public static void main(String[] arguments) {
      Oxcopy.isNativeAvailable();
      if (arguments[0].equals("stack")) {
        descend();
      } else {
        for (int size = 1 << 16; size > 0; size /= 16) {
          try {
            while (true) {
              hog = new Object[] {hog, new byte[size]};
            }
          } catch (OutOfMemoryError full) {
            continue;
          }
        }
        for (int i = 0; hog != null; hog = (Object[]) hog[0], i++) {
          if (i % 16 == 0) {
            tryNext();
          }
        }
      }
      System.gc();
      for (step = 0; step < 4; step++) {
        call();
      }
      System.out.println(failures > 0 ? "works" : "nothing failed");
    }

    private static void descend() {
      try {
        descend();
      } catch (StackOverflowError end) {
        tryNext();
      }
      tryNext();
    }

    private static void tryNext() {
      try {
        if (step < 4) {
          call();
          step++;
        }
      } catch (StackOverflowError | OutOfMemoryError noRoom) {
        failures++;
      }
    }

    private static Object call() {
      return step == 0
          ? DeepCopy.of(GRAPH)
          : step == 1
              ? Sizes.deep(GRAPH)
              : step == 2 ? Sizes.weight(GRAPH) : Sizes.footprint(GRAPH).toString();
    }
  }
}
