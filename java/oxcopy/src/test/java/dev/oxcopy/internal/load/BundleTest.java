package dev.oxcopy.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.Oxcopy;
import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.Isolated;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import org.apache.felix.framework.FrameworkFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.BundleWiring;

/** The jar as an OSGi bundle, in Apache Felix. */
@Tag(Fork.TAG)
class BundleTest {
  /** Installs and uses the bundle, then updates it, which gives it a new class loader. */
  public static final class InFelix {
    public static void main(String[] storage) throws Exception {
      Framework felix =
          new FrameworkFactory().newFramework(Map.of("org.osgi.framework.storage", storage[0]));
      felix.start();
      try {
        Bundle bundle = felix.getBundleContext().installBundle(Isolated.JAR.toString());
        bundle.start();
        System.out.println(bundle.getSymbolicName() + " " + bundle.getVersion());
        bundle
            .adapt(BundleWiring.class)
            .getCapabilities("osgi.wiring.package")
            .forEach(c -> System.out.println("exports " + c.getAttributes().get(c.getNamespace())));
        Class<?> first = use(bundle);
        bundle.update();
        System.out.println("apart " + (use(bundle) != first && first != Oxcopy.class));
      } finally {
        felix.stop();
      }
    }

    private static Class<?> use(Bundle bundle) throws Exception {
      String text = "한글 ".repeat(5000);
      List<String> list = new ArrayList<>(List.of(text));
      byte[] bytes = (byte[]) call(bundle, "Utf8", "encode", String.class, text);
      Object copy = call(bundle, "DeepCopy", "of", Object.class, list);
      long size = (long) call(bundle, "Sizes", "deep", Object.class, list);
      boolean right =
          Arrays.equals(bytes, text.getBytes(UTF_8)) && copy != list && copy.equals(list);
      Class<?> oxcopy = bundle.loadClass("dev.oxcopy.Oxcopy");
      System.out.println("right " + (right && size > 30_000));
      System.out.println(oxcopy.getMethod("status").invoke(null));
      return oxcopy;
    }

    private static Object call(Bundle bundle, String type, String name, Class<?> takes, Object it)
        throws Exception {
      return bundle.loadClass("dev.oxcopy." + type).getMethod(name, takes).invoke(null, it);
    }
  }

  @Test
  void theBundleResolvesWorksAndSurvivesAnUpdate(@TempDir Path storage) {
    List<String> lines =
        Fork.run(InFelix.class, List.of(), storage.toString()).success().lines().toList();
    assertThat(lines)
        .contains("dev.oxcopy " + Build.VERSION)
        .containsSubsequence("right true", "right true", "apart true");
    assertThat(lines)
        .filteredOn(l -> l.startsWith("exports"))
        .containsExactly("exports dev.oxcopy");
    assertThat(lines).filteredOn(line -> line.contains("from the jar")).hasSize(2);
    assertThat(lines).filteredOn(line -> line.contains("long UTF-8: in Rust")).hasSize(2);
  }

  @Test
  void theBundleImportsEveryPackageThatAFrameworkWouldHide() throws Exception {
    Path jar = Path.of(Isolated.JAR.toURI());
    StringWriter report = new StringWriter();
    PrintWriter out = new PrintWriter(report);
    ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, "--ignore-missing-deps", jar + "");
    List<String> used =
        report
            .toString()
            .lines()
            .filter(line -> line.strip().matches("dev\\S+ +-> \\S+ +\\S.*") && line.startsWith(" "))
            .map(line -> line.strip().split(" +", -1)[2])
            .distinct()
            .toList();
    try (JarFile file = new JarFile(jar.toFile())) {
      String imports =
          String.valueOf(file.getManifest().getMainAttributes().getValue("Import-Package"));
      assertThat(used)
          .as("packages to add to Import-Package, in release.gradle")
          .contains("java.lang")
          .filteredOn(name -> !name.matches("(java|dev\\.oxcopy|org\\.jspecify)\\b.*"))
          .allMatch(name -> imports.contains(name + ";"));
    }
  }
}
