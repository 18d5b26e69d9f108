package dev.oxcopy.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Prints a transcript of zip streams. Takes {@code inflate} or {@code deflate}, a seed, the rounds
 * for each thread, and the number of threads.
 */
public final class ZipDifferential {
  private ZipDifferential() {}

  public static void main(String[] args) throws Exception {
    boolean inflates = args[0].equals("inflate");
    int rounds = Integer.parseInt(args[2]);
    ExecutorService platform = Executors.newCachedThreadPool();
    ExecutorService virtual = Differential.virtualOr(platform);
    List<Future<String>> transcripts = new ArrayList<>();
    for (int thread = 0; thread < Integer.parseInt(args[3]); thread++) {
      Random random = new Random(Long.parseLong(args[1]) * 1000 + thread);
      transcripts.add(
          (thread % 2 == 0 ? virtual : platform).submit(() -> run(inflates, random, rounds)));
    }
    platform.shutdown();
    for (Future<String> transcript : transcripts) {
      System.out.print(transcript.get());
    }
  }

  private static String run(boolean inflates, Random random, int rounds) {
    Transcript log = new Transcript();
    for (int round = 0; round < rounds; round++) {
      if (inflates) {
        new InflateCases(random, log).runEach();
      } else {
        new DeflateCases(random, log).runEach();
      }
    }
    return log.toString();
  }
}
