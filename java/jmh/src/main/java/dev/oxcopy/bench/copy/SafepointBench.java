package dev.oxcopy.bench.copy;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.Size;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Copies on an overloaded machine while another thread asks for safepoints. The score is the
 * longest time to safepoint in an iteration, as the JVM's own log gives it. It needs Linux.
 */
@State(Scope.Thread)
public class SafepointBench {
  /** The JVM puts its process id in place of {@code %p}. */
  private static final String LOG = System.getProperty("java.io.tmpdir") + "/safepoints-%p.log";

  static final String FLAG = "-Xlog:safepoint:file=" + LOG + "::filecount=0";

  private static final Pattern REACHING = Pattern.compile("Reaching safepoint: (\\d+) ns");

  /**
   * Two other processes want each core. They leave the machine idle now and then, so that workers
   * join in and then lose their cores.
   */
  @Param("bursts")
  public String load;

  private Process rivals;
  private int[] src;
  private int[] dest;

  /** The thread that asks for safepoints. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Asker {
    private volatile boolean stop;
    private Thread thread;
    private int seen;
    private long worst;

    public long worstWait() {
      return worst;
    }

    @Setup(Level.Iteration)
    public void start() throws IOException {
      seen = Files.readString(log()).length();
      stop = false;
      thread = new Thread(this::ask);
      thread.start();
    }

    @TearDown(Level.Iteration)
    public void finish() throws InterruptedException, IOException {
      stop = true;
      thread.join();
      worst =
          REACHING
              .matcher(Files.readString(log()).substring(seen))
              .results()
              .mapToLong(match -> Long.parseLong(match.group(1)))
              .max()
              .orElseThrow();
    }

    private void ask() {
      do {
        Check.that(!Thread.getAllStackTraces().isEmpty());
        LockSupport.parkNanos(5_000_000);
      } while (!stop);
    }
  }

  @Setup
  public void setUp() throws IOException, InterruptedException {
    src = Samples.ints(Size.parse("64m"));
    dest = new int[src.length];
    Intrinsics.arraycopy(src, 0, new int[src.length], 0, src.length);
    lowerWorkers();
    int count = 2 * Runtime.getRuntime().availableProcessors();
    // The loop ends by itself if this JVM is killed.
    String loop =
        "while kill -0 $PPID; do for i in $(seq $1); do timeout 0.04 yes & done; wait; sleep 0.02;"
            + " done";
    ProcessBuilder shell = new ProcessBuilder("sh", "-c", loop, "sh", "" + count);
    rivals = shell.redirectOutput(Redirect.DISCARD).redirectError(Redirect.DISCARD).start();
  }

  @TearDown
  public void check() throws IOException {
    List<ProcessHandle> loops = rivals.descendants().toList();
    rivals.destroy();
    loops.forEach(ProcessHandle::destroy);
    Files.delete(log());
    Check.that(Arrays.equals(dest, src));
  }

  @Benchmark
  public void jdk(Asker asker) {
    System.arraycopy(src, 0, dest, 0, src.length);
  }

  @Benchmark
  public void routed(Asker asker) {
    Intrinsics.arraycopy(src, 0, dest, 0, src.length);
  }

  /** At nice 19, a worker that loses its core is long without one. */
  private static void lowerWorkers() throws IOException, InterruptedException {
    Thread.sleep(50);
    try (Stream<Path> tasks = Files.list(Path.of("/proc/self/task"))) {
      for (Path task : tasks.toList()) {
        Path name = task.resolve("comm");
        if (Files.exists(name) && Files.readString(name).startsWith("oxcopy-worker")) {
          ProcessBuilder renice = new ProcessBuilder("renice", "19", "-p", "" + task.getFileName());
          Check.that(renice.redirectOutput(Redirect.DISCARD).start().waitFor() == 0);
        }
      }
    }
  }

  private static Path log() {
    return Path.of(LOG.replace("%p", Long.toString(ProcessHandle.current().pid())));
  }
}
