package dev.oxcopy.programs;

import java.nio.file.Path;

/**
 * The program behind {@code ./dev programs} and {@code ./dev programsDoc}. The Gradle tasks declare
 * the options, and pass each as a system property: {@code --filter} as {@code programs.filter}.
 */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    System.setProperty("java.awt.headless", "true");
    try {
      if (args[0].equals("page")) {
        new Page(Path.of(args[1]), Path.of(args[2])).rewrite();
      } else {
        new MeasureCommand(name -> System.getProperty("programs." + name)).run();
      }
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }
}
