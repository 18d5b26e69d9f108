package dev.oxcopy.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/** Short lives of a program that has inherited the agent. The argument names one. */
public final class Steady {
  private static final String LINE = "The Quick Brown Fox. ".repeat(200);
  private static final long CPU_NANOS = 2_500_000_000L;

  private static Object hog;
  private static long sink;

  private Steady() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    switch (args[0]) {
      case "text" -> text();
      case "case" -> spend(() -> sink += LINE.toLowerCase(Locale.ROOT).charAt(7));
      case "sums" -> {
        text();
        spend(() -> sink += LINE.chars().sum());
      }
      case "heap" -> textWithoutHeap();
      default -> {
        System.setProperty(args[0], args[1]);
        Class.forName("dev.oxcopy.agent.Agent")
            .getMethod("premain", String.class, Instrumentation.class)
            .invoke(null, "", null);
      }
    }
    System.out.println("done");
  }

  /** 1,100,000 bytes each way. */
  private static void text() {
    for (int i = 0; i < 100; i++) {
      Work.check(new String(Work.TEXT.getBytes(UTF_8), UTF_8).equals(Work.TEXT));
    }
  }

  private static void spend(Runnable work) {
    while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < CPU_NANOS) {
      for (int i = 0; i < 1000; i++) {
        work.run();
      }
    }
  }

  /** The hooks get enough work to be linked while there is hardly any heap, and then more. */
  private static void textWithoutHeap() {
    String text = Work.TEXT.substring(0, 600);
    byte[][] spare = {new byte[16 << 10]};
    for (int size = 1 << 16; size > 0; ) {
      try {
        Object[] cell = new Object[size];
        cell[0] = hog;
        hog = cell;
      } catch (OutOfMemoryError e) {
        size /= 16;
      }
    }
    spare[0] = null;
    for (int i = 0; i < 120; i++) {
      try {
        sink += text.getBytes(UTF_8).length;
      } catch (OutOfMemoryError e) {
        sink = 0;
      }
    }
    hog = null;
    System.gc();
    text();
    Work.check(
        Stream.of(UUID.randomUUID()).map(id -> String.format("%s", id)).toList().size() == 1);
  }
}
