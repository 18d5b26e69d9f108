package dev.oxcopy.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.Utf8;
import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.Images;
import dev.oxcopy.testing.Isolated;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.management.ObjectName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The jar in class loaders that come and go, as in a job runner or an application server. */
@Tag(Fork.TAG)
class ClassLoadersTest {
  /** Loads, uses and closes class loaders, while another thread keeps closing ones of its own. */
  public static final class Closing {
    private static volatile boolean done;

    public static void main(String[] args) throws Exception {
      ExecutorService threads = Executors.newCachedThreadPool();
      // Closing a loader that has read a resource closes the JDK's cached copy of the jar.
      Future<?> closer =
          threads.submit(
              () -> {
                while (!done) {
                  try (URLClassLoader loader = newLoader()) {
                    loader.getResourceAsStream("META-INF/LICENSE-MIT");
                  }
                }
                return null;
              });
      try {
        Callable<Object> job = ClassLoadersTest::loadAndUse;
        for (Future<Object> load : threads.invokeAll(Collections.nCopies(6, job))) {
          System.out.println(load.get());
        }
      } finally {
        done = true;
        threads.shutdown();
      }
      closer.get();
    }
  }

  /** Prints the JVM's count of JNI global references after some unloads, and after some more. */
  public static final class Unloading {
    public static void main(String[] args) throws Exception {
      for (int loads : new int[] {0, 2, 4}) {
        for (int i = 0; i < loads; i++) {
          loadAndUse();
        }
        Images.awaitUnloading();
        System.out.println("mapped " + Images.count() + ", " + globalReferences());
      }
    }

    private static String globalReferences() throws Exception {
      Object dump =
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "threadPrint",
                  new Object[] {new String[0]},
                  new String[] {String[].class.getName()});
      return dump.toString().lines().filter(l -> l.startsWith("JNI global")).findFirst().get();
    }
  }

  /** Prints what the process holds after each of several class loaders, beside one that lasts. */
  public static final class Reloading {
    public static void main(String[] args) throws Exception {
      Isolated lasting = new Isolated(Map.of());
      for (int i = 0; i < 5; i++) {
        System.out.println(useOnce());
        for (int round = 0; round < 10; round++) {
          System.gc();
          Thread.sleep(10);
        }
      }
      System.out.println(lasting.status("isNativeAvailable"));
    }

    private static String useOnce() throws Exception {
      Isolated loader = new Isolated(Map.of());
      long counted = (long) loader.status("utf8Bytes");
      loader.twin(Utf8.class).getMethod("encode", String.class).invoke(null, "한".repeat(9999));
      return Images.count() + " images, " + counted + " bytes counted at first";
    }
  }

  private static URLClassLoader newLoader() {
    return new URLClassLoader(new URL[] {Isolated.JAR}, ClassLoader.getPlatformClassLoader());
  }

  private static Object loadAndUse() throws Exception {
    try (URLClassLoader loader = newLoader()) {
      return loader
          .loadClass("dev.oxcopy.NativeIntrinsics")
          .getMethod("charAt", String.class, int.class)
          .invoke(null, "x", 0);
    }
  }

  @Test
  void aLoaderThatPassesOnOnlyJavaPackagesLoadsIt() throws Exception {
    ClassLoader strict =
        new ClassLoader(null) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("java.")) {
              throw new ClassNotFoundException(name);
            }
            return ClassLoader.getPlatformClassLoader().loadClass(name);
          }
        };
    try (URLClassLoader loader = new URLClassLoader(new URL[] {Isolated.JAR}, strict)) {
      assertThat(loader.loadClass("dev.oxcopy.Oxcopy").getMethod("status").invoke(null).toString())
          .contains("long UTF-8: in Rust");
    }
  }

  @Test
  void closingOneLoaderDoesNotBreakAnotherThatIsLoading() {
    assertThat(Fork.run(Closing.class, List.of()).success().lines()).hasSize(6).containsOnly("x");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void unloadingLeavesNoMappingAndNoGlobalReference() {
    // Soft references, such as the JDK's caches of method handles, would keep a loader alive.
    // A compilation that is queued or running holds JNI references of its own.
    List<String> flags = List.of("-XX:SoftRefLRUPolicyMSPerMB=0", "-Xint");
    List<String> lines = Fork.run(Unloading.class, flags).success().lines().toList();
    // musl keeps as many as were in use at once, which are those of the last round at most.
    assertThat(lines.get(2))
        .matches("mapped " + (Images.stay() ? "[1-4]" : "0") + ", JNI global refs: .*")
        .endsWith(lines.get(1).substring(lines.get(1).indexOf(',')));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void reloadingPilesNothingUpAndStartsAfresh() {
    List<String> flags = List.of("-XX:SoftRefLRUPolicyMSPerMB=0", "-XX:TieredStopAtLevel=1");
    List<String> lines = Fork.run(Reloading.class, flags).success().lines().toList();
    assertThat(lines.get(0)).startsWith("2 images, ");
    assertThat(lines).hasSize(6).containsOnly(lines.get(0), "true");
  }
}
