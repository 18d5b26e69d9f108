package shaded;

import java.util.HashSet;
import java.util.Set;

/** Runs the named copies of the consumer program in one class loader, each with its own oxcopy. */
public final class Together {
  private Together() {}

  public static void main(String[] programs) throws ReflectiveOperationException {
    // A copy that had quietly lost a fast path, or shared another's counters, would differ here.
    Set<Object> choices = new HashSet<>();
    for (String program : programs) {
      choices.add(Class.forName(program).getMethod("choices").invoke(null));
      run(program);
    }
    if (choices.size() != 1) {
      throw new AssertionError("the copies started differently: " + choices);
    }
    // Loading the later copies must not have taken the first one's natives.
    run(programs[0]);
  }

  private static void run(String program) throws ReflectiveOperationException {
    Object arguments = new String[] {"class-path"};
    Class.forName(program).getMethod("main", String[].class).invoke(null, arguments);
  }
}
