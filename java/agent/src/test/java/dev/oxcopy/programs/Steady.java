package dev.oxcopy.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Short lives of a program that has inherited the agent. The argument names one. */
public final class Steady {
  private static final String LINE = "The Quick Brown Fox. ".repeat(200);
  private static final long CPU_NANOS = 2_500_000_000L;

  private static Object hog;
  private static long sink;

  private Steady() {}

  @SuppressWarnings("removal")
  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "text" -> text();
      case "case" -> spend(() -> sink += LINE.toLowerCase(Locale.ROOT).charAt(7));
      case "sums" -> {
        text();
        spend(() -> sink += LINE.chars().sum());
      }
      case "guarded" -> {
        System.setSecurityManager(new SecurityManager());
        text();
      }
      case "waking" -> wakeEachHook();
      case "virtual" -> spendOnVirtualThreads();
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

  /** The log of initializations has these two on either side of the linking. */
  private static final class Before {}

  private static final class After {}

  private static void wakeEachHook() throws IOException {
    String text = "x".repeat(999) + "ж";
    byte[] bytes = text.getBytes(UTF_8);
    Path file = Files.write(Path.of("text.txt"), bytes);
    for (int i = 0; i < 200; i++) {
      if (i == 1) {
        hog = new Before();
      }
      sink += new String(text.getBytes(UTF_8), UTF_8).length() + Files.readString(file).length();
      sink += UTF_8.newDecoder().decode(ByteBuffer.wrap(Work.TEXT.getBytes(UTF_8))).limit();
      sink += UTF_8.newEncoder().encode(CharBuffer.wrap(Work.TEXT.toCharArray())).limit();
      sink += text.toLowerCase(Locale.ROOT).replace('x', 'y').length();
      Work.check(text.toUpperCase(Locale.ROOT).equalsIgnoreCase(text));
    }
    hog = new After();
  }

  /** Each spends far less of its time on deflating than on sums, and is often kept waiting. */
  private static void spendOnVirtualThreads() throws Exception {
    byte[] bytes = new byte[200_000];
    new Random(1).nextBytes(bytes);
    Callable<Object> work =
        () -> {
          while (ProcessHandle.current().info().totalCpuDuration().get().toSeconds() < 5) {
            try (GZIPOutputStream out =
                new GZIPOutputStream(OutputStream.nullOutputStream(), 1 << 18)) {
              out.write(bytes);
            }
            long sum = 0;
            for (int i = 0; i < 50_000_000; i++) {
              sum = 31 * sum + (sum >>> 7) + i;
            }
            sink = sum;
          }
          return null;
        };
    int threads = Integer.getInteger("jdk.virtualThreadScheduler.parallelism");
    for (Future<Object> each :
        Differential.virtualOr(null).invokeAll(Collections.nCopies(threads, work))) {
      each.get();
    }
  }

  private static void spend(Runnable work) {
    long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + CPU_NANOS;
    while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end) {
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
