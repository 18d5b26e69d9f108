package dev.oxcopy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Threads that share the scratch memory, and threads that change the input. */
class Utf8ThreadsTest {
  @ParameterizedTest
  @CsvSource({"NATIVE, 40", "NATIVE, 20000", "AUTO, 40", "AUTO, 20000", "JDK, 40", "JDK, 400"})
  void aRacingWriterNeverMakesAMalformedString(Utf8Route route, int length) throws Throwable {
    byte[] bytes = "a".repeat(length).getBytes(UTF_8);
    AtomicBoolean stop = new AtomicBoolean();
    // By turns, the text is ASCII, Latin1, wide and malformed.
    byte[][] endings = {{'a', 'a'}, "é".getBytes(UTF_8), {'a', 'a'}, "д".getBytes(UTF_8)};
    Thread writer =
        new Thread(
            () -> {
              for (int i = 0; !stop.get(); i++) {
                System.arraycopy(endings[i & 3], 0, bytes, length - 2, 2);
              }
            });
    Set<String> seen = new HashSet<>();
    writer.start();
    try {
      for (int i = 0; i < 40_000_000 / (length + 2000) || seen.size() < 3; i++) {
        String s = (String) route.call("decode", bytes);
        // A string with the wrong coder equals no sound one.
        assertThat(s).isEqualTo(new String(s.toCharArray()));
        assertThat(s.length()).isBetween(length - 1, length);
        seen.add(s.substring(length - 2));
      }
    } finally {
      stop.set(true);
      writer.join();
    }
  }

  @Test
  void manyThreadsNeverSeeEachOthersText() throws Exception {
    List<Callable<Boolean>> tasks = new ArrayList<>();
    for (int seed = 0; seed < 48; seed++) {
      String s = Utf8ExactnessTest.text(new Random(seed), "aé한д", 500 + 400 * seed);
      tasks.add(
          () -> {
            boolean intact = true;
            for (int i = 0; i < 60; i++) {
              intact &= Utf8.decode(Utf8.encode(s)).equals(s);
            }
            return intact;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(tasks.size());
    try {
      for (Future<Boolean> intact : threads.invokeAll(tasks)) {
        assertThat(intact.get()).isTrue();
      }
    } finally {
      threads.shutdown();
    }
  }
}
