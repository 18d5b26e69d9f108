package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Layout;
import dev.oxcopy.Sizes;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.testing.Isolated;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Shapes of awkward classes, and how long shapes live. */
class ShapeTest {
  static class Absent {}

  static class Holder {
    Absent absent;
    long[] data = new long[10];
  }

  static class Marking {
    static final Object NONE = new Object();

    Absent absent;
    final Object value = NONE;

    @Override
    public String toString() {
      return List.of(NONE).contains(value) ? "none" : "some";
    }
  }

  static class Broken {
    static {
      System.getProperties().put(Broken.class.getName(), new Broken());
      Integer.parseInt("fails");
    }

    final long[] data = new long[10];
  }

  @BeforeAll
  static void load() {
    Graphs.prepare();
  }

  @Test
  void aFieldOfAMissingTypeIsNoObstacle() throws Exception {
    Object holder = Compiled.instanceOfTwin(Holder.class, Absent.class);
    assertThatThrownBy(holder.getClass()::getDeclaredFields)
        .isInstanceOf(NoClassDefFoundError.class);
    assertThat(Sizes.deep(holder)).isEqualTo(24 + 96);
    assertThat(Sizes.builder().skipFields(field -> true).build().deep(holder)).isEqualTo(24);
    assertThat(Sizes.builder().skipField(holder.getClass(), "data").build().deep(holder))
        .isEqualTo(24);
    assertThat(Sizes.layout(Compiled.twin(Holder.class, Absent.class)).parts())
        .extracting(Layout.Part::typeName)
        .contains("ShapeTest$Absent", "long[]");
  }

  @Test
  void aClassWithAFieldOfAMissingTypeKeepsItsMarkersInACopy() throws Exception {
    assertThat(DeepCopy.of(Compiled.instanceOfTwin(Marking.class, Absent.class)))
        .hasToString("none");
  }

  @Test
  void anInstanceThatOutlivedItsFailedInitializerIsMeasured() {
    assertThatThrownBy(Broken::new).isInstanceOf(ExceptionInInitializerError.class);
    assertThat(Sizes.deep(System.getProperties().remove(Broken.class.getName())))
        .isEqualTo(16 + 96);
  }

  @Test
  void aShapeRefusesObjectsOfAnotherClass() {
    Shape shape = Shape.of(new Holder());
    assertThatThrownBy(() -> shape.read("text", shape.slots().get(0)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void nothingThatIsCachedKeepsAClassLoaderAlive() throws Exception {
    Sizes.Meter meter = Sizes.builder().skipFields(field -> field.isSynthetic()).build();
    Object holder = Compiled.instanceOfTwin(Holder.class);
    Object array = Array.newInstance(holder.getClass(), 1);
    assertThat(meter.deep(List.of(holder, array))).isEqualTo(Sizes.deep(List.of(holder, array)));
    assertThat(Sizes.layout(holder.getClass()).size()).isEqualTo(24);
    WeakReference<?> loader = new WeakReference<>(holder.getClass().getClassLoader());
    holder = null;
    array = null;
    Compiled.assertCollected(loader);
    assertThat(meter.deep(new Holder())).isEqualTo(24 + 96);
  }

  @Test
  void aLoaderThatHidesSunClassesTakesNoJvmti() throws Exception {
    ClassLoader hiding =
        new ClassLoader(ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("sun.")
                || name.startsWith("com.sun.")
                || name.startsWith("jdk.internal.misc.")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    try (URLClassLoader bundle = new URLClassLoader(new URL[] {Isolated.JAR}, hiding)) {
      Object graph = new HashMap<>(Map.of("a", new Holder()));
      Method copy = bundle.loadClass(DeepCopy.class.getName()).getMethod("of", Object.class);
      Method deep = bundle.loadClass(Sizes.class.getName()).getMethod("deep", Object.class);
      assertThat(deep.invoke(null, copy.invoke(null, graph))).isEqualTo(Sizes.deep(graph));
      Method taken =
          bundle
              .loadClass(Shape.class.getPackageName() + ".GraphNatives")
              .getDeclaredMethod("hasJvmti");
      taken.setAccessible(true);
      assertThat(taken.invoke(null)).isEqualTo(false);
    }
  }

  @Test
  void theLibraryIsUnloadedAfterUse() throws Exception {
    Class<?> sizes = new Isolated(Map.of()).twin(Sizes.class);
    Object graph = new HashMap<>(Map.of("a", List.of(1), "b", new Holder()));
    assertThat(sizes.getMethod("deep", Object.class).invoke(null, graph))
        .isEqualTo(Sizes.deep(graph));
    assertThat(sizes.getMethod("layout", Class.class).invoke(null, Thread.class).toString())
        .isEqualTo(Sizes.layout(Thread.class).toString());
    WeakReference<?> loader = new WeakReference<>(sizes.getClassLoader());
    sizes = null;
    Compiled.assertCollected(loader);
  }
}
