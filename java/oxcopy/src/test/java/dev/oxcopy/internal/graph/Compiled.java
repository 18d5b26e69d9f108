package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.lang.reflect.Constructor;
import java.util.Set;

/** Defines a test's class again in a loader of its own, which can be dropped. */
final class Compiled extends ClassLoader {
  private final Set<Class<?>> missing;

  private Compiled(Set<Class<?>> missing) {
    super(Compiled.class.getClassLoader());
    this.missing = missing;
  }

  /** The twin of {@code type}, in a loader that can't find the {@code missing} classes. */
  static Class<?> twin(Class<?> type, Class<?>... missing) {
    String file = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(file)) {
      byte[] bytes = in.readAllBytes();
      return new Compiled(Set.of(missing)).defineClass(type.getName(), bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Object instanceOfTwin(Class<?> type, Class<?>... missing)
      throws ReflectiveOperationException {
    Constructor<?> constructor = twin(type, missing).getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  static void assertCollected(Reference<?> reference) throws InterruptedException {
    for (int i = 0; i < 20 && !reference.refersTo(null); i++) {
      System.gc();
      Thread.sleep(i);
    }
    assertThat(reference.get()).isNull();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (missing.stream().anyMatch(type -> type.getName().equals(name))) {
      throw new ClassNotFoundException(name);
    }
    return super.loadClass(name, resolve);
  }
}
