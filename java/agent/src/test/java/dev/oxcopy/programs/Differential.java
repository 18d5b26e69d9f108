package dev.oxcopy.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Prints the same transcript with and without the agent. Takes a seed, the rounds for each thread,
 * and the number of threads. Every other thread is virtual, where the JDK has those.
 */
public final class Differential {
  private Differential() {}

  public static void main(String[] args) throws Exception {
    long seed = Long.parseLong(args[0]);
    int rounds = Integer.parseInt(args[1]);
    ExecutorService platform = Executors.newCachedThreadPool();
    ExecutorService virtual = virtualOr(platform);
    List<Future<String>> transcripts = new ArrayList<>();
    for (int thread = 0; thread < Integer.parseInt(args[2]); thread++) {
      Random random = new Random(seed * 1000 + thread);
      transcripts.add((thread % 2 == 0 ? virtual : platform).submit(() -> run(random, rounds)));
    }
    platform.shutdown();
    for (Future<String> transcript : transcripts) {
      System.out.print(transcript.get());
    }
  }

  static ExecutorService virtualOr(ExecutorService platform) throws ReflectiveOperationException {
    return Runtime.version().feature() < 21
        ? platform
        : (ExecutorService)
            Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  private static String run(Random random, int rounds) throws Exception {
    Transcript log = new Transcript();
    Path file = Files.createTempFile("differential", ".txt");
    for (int round = 0; round < rounds; round++) {
      new TextCases(random, log, file).runEach();
      new StringCases(random, log).runEach();
      if (round % 200 == 0) {
        new CopyCases(random, log).runEach();
      }
    }
    Files.delete(file);
    return log.toString();
  }
}
