package dev.oxcopy.bench.run;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Sets up and checks objects of a JMH class as JMH would, for a paired fork. */
final class Fixtures {
  private final Class<?> type;
  private final Map<String, String> parameters;

  Fixtures(Class<?> type, Map<String, String> parameters) {
    this.type = type;
    this.parameters = parameters;
  }

  /** A new object, with its parameters set and its set-up run. */
  Object create() throws ReflectiveOperationException {
    Object state = type.getConstructor().newInstance();
    for (Field field : type.getFields()) {
      Param param = field.getAnnotation(Param.class);
      if (param != null) {
        String value = parameters.getOrDefault(field.getName(), param.value()[0]);
        field.set(state, field.getType() == int.class ? Integer.valueOf(value) : value);
      }
    }
    run(state, Setup.class, Level.Trial);
    run(state, Setup.class, Level.Iteration);
    return state;
  }

  /** Calls {@code method} on a new object, and has the tear-down check the result. */
  void check(String method) throws ReflectiveOperationException {
    Object state = create();
    type.getMethod(method).invoke(state);
    run(state, TearDown.class, Level.Iteration);
    run(state, TearDown.class, Level.Trial);
  }

  private void run(Object state, Class<? extends Annotation> kind, Level level)
      throws ReflectiveOperationException {
    Method[] methods = type.getMethods();
    Arrays.sort(methods, Comparator.comparing(Method::getName));
    for (Method method : methods) {
      Annotation mark = method.getAnnotation(kind);
      if (mark == null) {
        continue;
      }
      Level own = mark instanceof Setup setup ? setup.value() : ((TearDown) mark).value();
      if (own == Level.Invocation) {
        throw new IllegalArgumentException("A paired table can't run " + method + " on each call");
      } else if (own == level) {
        method.invoke(state);
      }
    }
  }
}
