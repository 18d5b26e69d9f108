package dev.oxcopy.bench.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import dev.oxcopy.bench.report.Result.Jit;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Asks oxjit what became of the code that a benchmark ran. */
final class JitVerdict {
  /** The intrinsics that oxcopy competes with. Others, such as {@code Math.min}, say nothing. */
  private static final Pattern RELEVANT =
      Pattern.compile(
          ".*::(arraycopy|copyOf|copyOfRange|clone)|java\\.lang\\.String(Latin1|UTF16|Coding)::.*");

  /** The part of oxjit's JSON that is needed here. */
  private record Log(List<Compilation> compilations) {}

  /** The lists are null for code that was installed just as the JVM ended. */
  private record Compilation(
      int id,
      String method,
      int tier,
      boolean failed,
      boolean nativeWrapper,
      List<String> intrinsics,
      List<String> nativeCalls) {}

  /** Each method's latest compilation at its highest tier. */
  private final Map<String, Compilation> best = new HashMap<>();

  private final CallGraph calls;

  private JitVerdict(CallGraph calls) {
    this.calls = calls;
  }

  static List<String> flags(Path log) {
    return List.of(
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+LogCompilation",
        "-XX:LogFile=" + log.toAbsolutePath());
  }

  /** The verdict on one method and on what was inlined into it. */
  static Jit read(Path log, Class<?> benchmark, String method)
      throws IOException, InterruptedException {
    return of(log).judge(List.of(), benchmark.getName() + "::" + method);
  }

  static JitVerdict of(Path log) throws IOException, InterruptedException {
    JitVerdict verdict = new JitVerdict(new CallGraph(log));
    for (Compilation compilation : compilations(log)) {
      if (!compilation.failed()
          && !compilation.nativeWrapper()
          && compilation.intrinsics() != null) {
        verdict.best.merge(
            compilation.method(),
            compilation,
            BinaryOperator.maxBy(
                Comparator.comparingInt(Compilation::tier).thenComparingInt(Compilation::id)));
      }
    }
    return verdict;
  }

  /**
   * The verdict on the methods that were seen running.
   *
   * <p>A stack counts as the highest tier that any of its methods reached: the measuring loop of a
   * slow call is never hot, but what it calls is. The verdict's tier is that of the median stack.
   *
   * @param method the benchmark's own, which a stack lacks if it was sampled between two calls
   */
  Jit judge(List<List<String>> stacks, String method) {
    List<Integer> tiers = new ArrayList<>();
    Set<Compilation> reached = new HashSet<>();
    Set<String> intrinsics = new TreeSet<>();
    Set<String> natives = new TreeSet<>();
    for (List<String> stack : stacks.isEmpty() ? List.of(List.<String>of()) : stacks) {
      List<Compilation> code =
          Stream.concat(stack.stream(), Stream.of(method))
              .map(best::get)
              .filter(Objects::nonNull)
              .toList();
      int tier = code.stream().mapToInt(Compilation::tier).max().orElse(0);
      tiers.add(tier);
      code.stream().filter(c -> c.tier() == tier).forEach(c -> reach(c, reached));
      stack.stream().limit(1).filter(JitVerdict::isOurNative).forEach(natives::add);
    }
    tiers.sort(null);
    int tier = tiers.get(tiers.size() / 2);
    for (Compilation code : reached) {
      // C1 also compiles the paths that never ran, so its calls count only if nothing is better.
      if (code.tier() >= tier) {
        intrinsics.addAll(code.intrinsics());
        natives.addAll(code.nativeCalls());
      }
      if (calls.hasDowncall(code.id())) {
        natives.add(Jit.DOWNCALL);
      }
    }
    return new Jit(
        tier,
        intrinsics.stream().filter(RELEVANT.asMatchPredicate()).toList(),
        natives.stream()
            .filter(name -> name.contains("oxcopy.") || name.endsWith(Jit.DOWNCALL))
            .toList());
  }

  /** A native that is called seldom has no compiled caller, so only a stack shows it. */
  private static boolean isOurNative(String frame) {
    String[] parts = frame.split("::", 2);
    try {
      return frame.contains("oxcopy.")
          && Stream.of(
                  Class.forName(parts[0], false, JitVerdict.class.getClassLoader())
                      .getDeclaredMethods())
              .anyMatch(m -> m.getName().equals(parts[1]) && Modifier.isNative(m.getModifiers()));
    } catch (ClassNotFoundException | LinkageError generatedOrOfTheAgent) {
      return false;
    }
  }

  /** Adds {@code code}, and the compiled code of oxcopy's that it may call, to {@code reached}. */
  private void reach(Compilation code, Set<Compilation> reached) {
    if (reached.add(code)) {
      for (String callee : calls.callees(code.id())) {
        if (best.containsKey(callee)) {
          reach(best.get(callee), reached);
        }
      }
    }
  }

  private static List<Compilation> compilations(Path log) throws IOException, InterruptedException {
    Process oxjit =
        new ProcessBuilder(System.getProperty("bench.oxjit"), "report", "--json", log.toString())
            .start();
    String json = new String(oxjit.getInputStream().readAllBytes(), UTF_8);
    if (oxjit.waitFor() != 0) {
      throw new IOException(new String(oxjit.getErrorStream().readAllBytes(), UTF_8));
    }
    return new GsonBuilder()
        .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
        .create()
        .fromJson(json, Log.class)
        .compilations();
  }
}
