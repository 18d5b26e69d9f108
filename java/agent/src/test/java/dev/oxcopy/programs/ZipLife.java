package dev.oxcopy.programs;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * The life of zip streams: how they end, and what they keep. Each argument names a check.
 *
 * <p>The figures of docs/zip.md come from the arguments {@code cost streams=1000000 sizes=FOLDER},
 * without the agent and with its option {@code deflate}, under {@code -Xms32m -Xmx32m
 * -XX:+AlwaysPreTouch -XX:+UseSerialGC -XX:TieredStopAtLevel=1}.
 */
public final class ZipLife {
  static final byte[] PLAIN = ZipData.words(new Random(1), 40_000);
  static final byte[] PACKED = pack(PLAIN, 6);

  private static volatile Inflater sharedInflater;
  private static volatile Deflater sharedDeflater;

  private ZipLife() {}

  public static void main(String[] args) throws Exception {
    for (String check : args) {
      String[] parts = check.split("=", 2);
      switch (parts[0]) {
        case "race" -> endRacesCalls();
        case "streams" -> manyStreams(Integer.parseInt(parts[1]));
        case "dropped" -> droppedStreams();
        case "cost" -> costOfOne();
        case "unhooked" -> jdkNativeOnOurStream();
        case "nameless" -> threadWithoutId();
        case "sizes" -> sizes(Path.of(parts[1]));
        default -> throw new IllegalArgumentException(check);
      }
    }
  }

  static byte[] pack(byte[] plain, int level) {
    Deflater deflater = new Deflater(level);
    deflater.setInput(plain);
    deflater.finish();
    byte[] packed = new byte[plain.length + plain.length / 100 + 64];
    int size = deflater.deflate(packed);
    Work.check(deflater.finished());
    deflater.end();
    return Arrays.copyOf(packed, size);
  }

  /** Each call either completes rightly or finds its stream closed. Ended streams are reused. */
  private static void endRacesCalls() throws InterruptedException, DataFormatException {
    sharedInflater = new Inflater();
    sharedDeflater = new Deflater();
    Thread ender =
        new Thread(
            () -> {
              while (!Thread.interrupted()) {
                sharedInflater.end();
                sharedDeflater.end();
                new Inflater().end();
                Thread.yield();
              }
            });
    ender.setDaemon(true);
    ender.start();
    byte[] out = new byte[PLAIN.length];
    for (int round = 0, closed = 0; round < 300 || closed < 20; round++) {
      Inflater inflater = new Inflater();
      Deflater deflater = new Deflater(1);
      inflater.setInput(PACKED);
      deflater.setInput(PLAIN, 0, 9000);
      sharedInflater = inflater;
      sharedDeflater = deflater;
      try {
        for (int at = 0; at < out.length / 2; at += 2000) {
          Work.check(inflater.inflate(out, at, 2000) == 2000);
          Work.check(Arrays.equals(out, at, at + 2000, PLAIN, at, at + 2000));
          deflater.deflate(new byte[100]);
        }
      } catch (NullPointerException | IllegalStateException e) {
        Work.check(e.getMessage().endsWith("has been closed"));
        closed++;
      }
      inflater.end();
      deflater.end();
    }
    ender.interrupt();
  }

  /** Prints how much the process grows over so many streams, one in 50 of which deflates. */
  private static void manyStreams(int count) throws Exception {
    byte[] plain = Arrays.copyOf(PLAIN, 40);
    byte[] packed = pack(plain, 6);
    byte[] out = new byte[2000];
    long before = 0;
    for (int i = -count / 10; i < count; i++) {
      before = i == 0 ? residentKib() : before;
      if (i % 50 == 0) {
        pack(plain, 6);
      } else {
        Inflater inflater = new Inflater();
        inflater.setInput(packed);
        Work.check(inflater.inflate(out) == plain.length);
        inflater.end();
      }
    }
    System.out.println("streams " + (residentKib() - before));
  }

  /** The same for streams that only the cleaner ends. Kept, they would take over 1 GiB. */
  private static void droppedStreams() throws Exception {
    long before = residentKib();
    for (int batch = 0; batch < 30; batch++) {
      for (int i = 0; i < 100; i++) {
        new Inflater().setInput(PACKED);
        new Deflater().setInput(PLAIN);
      }
      System.gc();
      Thread.sleep(5);
    }
    System.out.println("dropped " + (residentKib() - before));
  }

  /** Prints the resident KiB of one open stream: new, and once it has filled its window. */
  private static void costOfOne() throws Exception {
    int count = 400;
    byte[] out = new byte[PLAIN.length];
    List<Inflater> inflaters = new ArrayList<>();
    List<Deflater> deflaters = new ArrayList<>();
    long start = residentKib();
    for (int i = 0; i < count; i++) {
      inflaters.add(new Inflater());
    }
    long opened = residentKib();
    for (Inflater inflater : inflaters) {
      inflater.setInput(PACKED);
      inflater.inflate(out, 0, out.length - 1);
    }
    System.out.println(
        "inflater " + (opened - start) / count + " " + (residentKib() - start) / count);
    start = residentKib();
    for (int i = 0; i < count; i++) {
      deflaters.add(new Deflater(1));
    }
    opened = residentKib();
    for (Deflater deflater : deflaters) {
      for (int i = 0; i < 4; i++) {
        deflater.setInput(PLAIN);
        deflater.deflate(out);
      }
    }
    System.out.println(
        "deflater " + (opened - start) / count + " " + (residentKib() - start) / count);
    inflaters.forEach(Inflater::end);
    deflaters.forEach(Deflater::end);
  }

  /** As if another agent had undone the rewriting. It needs java.util.zip to be opened. */
  private static void jdkNativeOnOurStream() throws Exception {
    Inflater inflater = new Inflater();
    long address = (long) field(field(inflater, "zsRef"), "address");
    for (String name : List.of("reset", "end")) {
      Method jdk = Inflater.class.getDeclaredMethod(name, long.class);
      jdk.setAccessible(true);
      try {
        jdk.invoke(null, address);
      } catch (InvocationTargetException e) {
        System.out.println(name + " " + e.getCause().getClass().getSimpleName());
      }
    }
    inflater.setInput(PACKED);
    Work.check(inflater.inflate(new byte[PLAIN.length]) == PLAIN.length);
  }

  /** The JDK's streams never ask for a thread's id, so they work where that would throw. */
  private static void threadWithoutId() throws Exception {
    FutureTask<Integer> roundTrip =
        new FutureTask<>(
            () -> {
              Inflater inflater = new Inflater();
              inflater.setInput(pack(PLAIN, 6));
              return inflater.inflate(new byte[PLAIN.length]);
            });
    new Thread(roundTrip) {
      @Override
      @SuppressWarnings("deprecation")
      public long getId() {
        throw new IllegalStateException("this worker has no job yet");
      }
    }.start();
    Work.check(roundTrip.get() == PLAIN.length);
  }

  /** Prints the compressed size of each file in a folder, at each level. */
  private static void sizes(Path folder) throws IOException {
    try (var files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        for (int level = 0; level <= 9; level++) {
          int size = pack(Files.readAllBytes(file), level).length;
          System.out.println(file.getFileName() + " " + level + " " + size);
        }
      }
    }
  }

  private static Object field(Object owner, String name) throws ReflectiveOperationException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }

  private static long residentKib() throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
      if (line.startsWith("VmRSS:")) {
        return Long.parseLong(line.replaceAll("\\D", ""));
      }
    }
    throw new IOException("the kernel does not tell the resident size");
  }
}
