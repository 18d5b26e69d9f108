package dev.oxcopy.internal.check;

import dev.oxcopy.Oxcopy;
import dev.oxcopy.Status;
import java.util.function.Consumer;

/** Prints the status, and compares each feature with the JDK that runs it. */
public final class MachineCheck {
  private MachineCheck() {}

  /** Exits with 0 if all is right, with 1 if not, and with 2 if given any argument. */
  public static void main(String[] arguments) {
    if (arguments.length > 0) {
      System.err.println("usage: java [-Doxcopy.PROPERTY=VALUE ...] -jar oxcopy.jar");
      System.err.println("Checks oxcopy on this machine and JDK. It takes no arguments.");
      System.exit(2);
    }
    System.out.println(properties("os.name", "os.version", "os.arch"));
    System.out.println(properties("java.vm.name", "java.runtime.version", "java.vendor"));
    Status status = Oxcopy.status();
    status.toString().lines().forEach(System.out::println);
    System.out.println();
    if (!status.isNativeAvailable()) {
      System.out.println("FAILED: with no native library there is nothing to compare.");
      System.exit(1);
    }
    boolean right = check("arraycopy", CopyChecks::arraycopy);
    right &= check("copyOf", CopyChecks::copyOf);
    right &= check("big copies", CopyChecks::bigCopies);
    right &= check("strings", TextChecks::strings);
    right &= check("Utf8", TextChecks::utf8);
    right &= check("Sizes", ObjectChecks::sizes);
    right &= check("DeepCopy", ObjectChecks::deepCopy);
    System.out.println(right ? "No check failed." : "FAILED: please report all of this output.");
    System.exit(right ? 0 : 1);
  }

  private static boolean check(String feature, Consumer<Comparison> cases) {
    // The name comes first, so that a crash shows where it was.
    System.out.printf("%-12s", feature);
    System.out.flush();
    Comparison comparison = new Comparison();
    try {
      cases.accept(comparison);
      System.out.println(comparison.summary());
      return true;
    } catch (Comparison.Difference e) {
      System.out.println("FAILED: " + e.getMessage());
    } catch (RuntimeException | Error e) {
      System.out.print("FAILED: ");
      e.printStackTrace(System.out);
    }
    return false;
  }

  private static String properties(String name, String version, String more) {
    return "%s %s, %s"
        .formatted(System.getProperty(name), System.getProperty(version), System.getProperty(more));
  }
}
