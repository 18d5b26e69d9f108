package dev.oxcopy;

import dev.oxcopy.internal.load.ControlNatives;
import dev.oxcopy.internal.load.Library;
import dev.oxcopy.testing.Isolated;
import dev.oxcopy.testing.Outcome;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code NativeIntrinsics} or {@code Intrinsics}, under one set of properties. */
public record Subject(String name, Class<?> type) {
  /** Thresholds so low, and pins so free, that small arrays meet slices, streaming and Rust. */
  static final Map<String, String> EAGER =
      Map.of(
          "oxcopy.pins", "always",
          "oxcopy.copy.slice", "1k",
          "oxcopy.copy.nativeFrom", "16",
          "oxcopy.copy.copyOfFrom", "16",
          "oxcopy.copy.streamFrom", "2k");

  /** Apart, so that a test with one subject loads no others. */
  private static final class Lazy {
    static final List<Subject> ALL = create();
  }

  static List<Subject> all() {
    return Lazy.ALL;
  }

  static List<Subject> defaults() {
    return Lazy.ALL.subList(0, 2);
  }

  private static List<Subject> create() {
    List<Subject> all = new ArrayList<>();
    all.add(new Subject("NativeIntrinsics", NativeIntrinsics.class));
    all.add(new Subject("Intrinsics", Intrinsics.class));
    Library.require();
    for (String kernel : ControlNatives.kernels().split(",")) {
      all.add(eager(NativeIntrinsics.class, "oxcopy.kernel", kernel));
    }
    all.add(eager(NativeIntrinsics.class, "oxcopy.pins", "auto"));
    for (String route : List.of("auto", "native", "jdk")) {
      all.add(eager(Intrinsics.class, "oxcopy.route", route));
    }
    if (Runtime.version().feature() >= 22) {
      all.add(eager(NativeIntrinsics.class, "oxcopy.crossing", "jni"));
      all.add(eager(Intrinsics.class, "oxcopy.crossing", "jni"));
    }
    all.add(eager(Intrinsics.class, "oxcopy.library", "missing"));
    return all;
  }

  private static Subject eager(Class<?> type, String property, String value) {
    Map<String, String> properties = new HashMap<>(EAGER);
    properties.put(property, value);
    String name = type.getSimpleName() + " with " + property + "=" + value;
    return new Subject(name, new Isolated(properties).twin(type));
  }

  /** The method that stands for this one of the JDK. A receiver becomes the first argument. */
  Method twinOf(Method jdk) {
    List<Class<?>> parameters = new ArrayList<>(List.of(jdk.getParameterTypes()));
    if (jdk.getDeclaringClass() == String.class) {
      parameters.add(0, String.class);
    }
    return method(type, jdk.getName(), parameters.toArray(Class<?>[]::new));
  }

  public Outcome arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    Method arraycopy =
        method(type, "arraycopy", Object.class, int.class, Object.class, int.class, int.class);
    return Outcome.of(() -> arraycopy.invoke(null, src, srcPos, dest, destPos, length));
  }

  static Method method(Class<?> type, String name, Class<?>... parameters) {
    try {
      return type.getMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
