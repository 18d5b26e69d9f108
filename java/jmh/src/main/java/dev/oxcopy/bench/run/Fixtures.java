package dev.oxcopy.bench.run;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.runner.WorkloadParams;

/** Sets up and checks objects of a JMH class as JMH would, for a paired fork. */
final class Fixtures {
  private final Class<?> type;
  private final Map<String, String> parameters;

  Fixtures(Class<?> type, Map<String, String> parameters) {
    this.type = type;
    this.parameters = parameters;
  }

  /** A new object, with its parameters set and its set-up run, for the benchmark {@code method}. */
  Object create(String method) throws ReflectiveOperationException {
    Object state = type.getConstructor().newInstance();
    for (Field field : type.getFields()) {
      Param param = field.getAnnotation(Param.class);
      if (param != null) {
        String value = parameters.getOrDefault(field.getName(), param.value()[0]);
        field.set(state, field.getType() == int.class ? Integer.valueOf(value) : value);
      }
    }
    run(state, Setup.class, Level.Trial, method);
    run(state, Setup.class, Level.Iteration, method);
    return state;
  }

  /** Calls {@code method} on a new object, and has the tear-down check the result. */
  void check(String method) throws ReflectiveOperationException {
    Object state = create(method);
    type.getMethod(method).invoke(state);
    run(state, TearDown.class, Level.Iteration, method);
    run(state, TearDown.class, Level.Trial, method);
  }

  private void run(Object state, Class<? extends Annotation> kind, Level level, String benchmark)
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
      } else if (own == level && method.getParameterCount() == 0) {
        method.invoke(state);
      } else if (own == level) {
        method.invoke(state, describe(benchmark));
      }
    }
  }

  /** A fixture may ask which benchmark is running. The rest is of no use to one. */
  private BenchmarkParams describe(String method) {
    String name = type.getName() + "." + method;
    return new BenchmarkParams(
        name,
        name,
        false,
        1,
        new int[] {1},
        List.of(),
        1,
        0,
        null,
        null,
        Mode.AverageTime,
        new WorkloadParams(),
        TimeUnit.NANOSECONDS,
        1,
        "",
        List.of(),
        "",
        "",
        "",
        "",
        null);
  }
}
