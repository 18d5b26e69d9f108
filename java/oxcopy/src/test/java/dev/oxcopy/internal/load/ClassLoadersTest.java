package dev.oxcopy.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.Isolated;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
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
        for (int i = 0; i < 500 && isMapped(); i++) {
          System.gc();
          Thread.sleep(10);
        }
        System.out.println("mapped " + isMapped() + ", " + globalReferences());
      }
    }

    private static boolean isMapped() throws IOException {
      return Files.readString(Path.of("/proc/self/maps")).contains("liboxcopy");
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
    List<String> flags = List.of("-XX:SoftRefLRUPolicyMSPerMB=0");
    List<String> lines = Fork.run(Unloading.class, flags).success().lines().toList();
    assertThat(lines.get(2)).startsWith("mapped false, JNI global refs: ").isEqualTo(lines.get(1));
  }
}
