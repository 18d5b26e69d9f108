package dev.oxcopy.programs;

import dev.oxcopy.programs.Result.Run;
import dev.oxcopy.programs.Result.Setup;
import dev.oxcopy.programs.apps.Catalog;
import dev.oxcopy.programs.apps.Data;
import dev.oxcopy.programs.apps.MadeUpText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.jspecify.annotations.Nullable;

/** Measures the chosen programs on the chosen JDKs, and stores and prints the results. */
final class MeasureCommand {
  private final UnaryOperator<@Nullable String> options;
  private final Pattern filter;
  private final Path out;
  private final int pairs;
  private final Set<String> withInputs = new HashSet<>();
  private final List<String> summary = new ArrayList<>();

  /** {@code options} gives the value of an option by its name, or null. */
  MeasureCommand(UnaryOperator<@Nullable String> options) {
    this.options = options;
    filter = Pattern.compile(option("filter", ""));
    out = Path.of(option("out", "build/programs"));
    String number = option("pairs", "3");
    if (!number.matches("[1-9]\\d{0,5}")) {
      throw new IllegalArgumentException("--pairs must be a number, and at least 1.");
    }
    pairs = Integer.parseInt(number);
  }

  private String option(String name, String otherwise) {
    return Objects.requireNonNullElse(options.apply(name), otherwise);
  }

  void run() throws Exception {
    Path agent = Path.of(option("agent", ""));
    String texts = options.apply("texts");
    Map<Integer, Path> launchers = launchers();
    List<Catalog.Entry> programs = Catalog.ALL.stream().filter(p -> chosen(p.id())).toList();
    checkOptions(programs, agent);
    Files.createDirectories(out);
    Path scratch = Files.createTempDirectory("oxcopy-programs");
    try {
      Path folder = texts != null ? Path.of(texts) : MadeUpText.write(scratch.resolve("texts"));
      for (int release : launchers.keySet()) {
        Site site = new Site(release, launchers.get(release), agent, folder, scratch);
        Setup setup = Host.setup(site);
        System.out.printf(
            "%nSpeed with the agent, by CPU time, on %s: median (least to most)%n", setup.jvm());
        for (Catalog.Entry program : programs) {
          print(program, measure(site, setup, program));
        }
        if (chosen(StartUp.ID)) {
          startUp(site, setup);
        }
      }
    } finally {
      PathUtils.deleteDirectory(scratch);
    }
    String closingLines = options.apply("closing-lines");
    if (closingLines != null) {
      Files.write(Path.of(closingLines), summary);
    }
  }

  private boolean chosen(String id) {
    return filter.matcher(id).find();
  }

  /** Of the chosen JDKs. The option {@code java21} gives the one that is installed for 21. */
  private Map<Integer, Path> launchers() {
    String own = Integer.toString(Runtime.version().feature());
    Map<Integer, Path> launchers = new TreeMap<>();
    for (String release : option("jdk", own).split(",", -1)) {
      String running = release.equals(own) ? System.getProperty("java.home") + "/bin/java" : "";
      String java = option("java" + release, running);
      if (java.isEmpty()) {
        throw new IllegalArgumentException("There is no JDK " + release + " here.");
      }
      launchers.put(Integer.valueOf(release), Path.of(java));
    }
    return launchers;
  }

  private void checkOptions(List<Catalog.Entry> programs, Path agent) {
    if (programs.isEmpty() && !chosen(StartUp.ID)) {
      List<String> ids = Catalog.ALL.stream().map(Catalog.Entry::id).toList();
      throw new IllegalArgumentException("--filter matches none of " + ids + " or " + StartUp.ID);
    } else if (!Files.isRegularFile(agent)) {
      throw new IllegalArgumentException("The agent " + agent + " is not a file.");
    }
  }

  private Optional<Result> kept(Path file, Setup setup) throws IOException {
    boolean resume = Boolean.parseBoolean(options.apply("resume"));
    return resume ? Result.read(file).filter(old -> old.setup().equals(setup)) : Optional.empty();
  }

  private Result measure(Site site, Setup setup, Catalog.Entry program) throws Exception {
    Path file = Result.file(out, program.id(), site.release());
    List<Map<Side, Run>> trials = new ArrayList<>();
    kept(file, setup).ifPresent(old -> trials.addAll(old.trials()));
    trials.removeIf(trial -> !trial.get(Side.JDK).warm());
    Map<Side, Prediction> predictions = new EnumMap<>(Side.class);
    kept(file, setup).ifPresent(old -> predictions.putAll(old.predictions()));
    boolean profiles = Boolean.parseBoolean(option("profile", "true"));
    double warmUpSeconds = Double.parseDouble(option("longest-warm-up", "90"));
    while (trials.size() < pairs) {
      if (withInputs.add(program.id())) {
        program.inputs().write(new Data(site.texts()), Files.createDirectories(site.inputs()));
      }
      List<Side> sides = new ArrayList<>(List.of(Side.values()));
      sides.removeIf(side -> side == Side.DEFLATE && !program.compresses());
      sides.removeIf(side -> side == Side.PROFILE && !(profiles && predictions.isEmpty()));
      Trial.Outcome outcome = Trial.run(site, program.id(), sides, warmUpSeconds);
      trials.add(outcome.runs());
      predictions.putAll(outcome.predictions());
      new Result(Result.FORMAT, setup, trials, predictions, Map.of()).write(file);
    }
    return new Result(Result.FORMAT, setup, trials, predictions, Map.of());
  }

  private void print(Catalog.Entry program, Result result) {
    Map<Side, Run> first = result.trials().get(0);
    for (Side side : first.keySet().stream().filter(side -> side != Side.JDK).toList()) {
      DescriptiveStatistics speeds = result.speeds(side);
      String option = side == Side.DEFLATE ? "deflate" : "no option";
      Map<String, Long> calls = new TreeMap<>(first.get(side).hookCalls());
      calls.values().removeIf(count -> count == 0);
      System.out.printf(
          "  %-26s %-9s %5.2fx (%.2f to %.2f)%s  Calls of its hooks: %s%n",
          program.title(),
          option,
          speeds.getPercentile(50),
          speeds.getMin(),
          speeds.getMax(),
          result.sound() ? "" : ", rough.",
          calls);
      Prediction predicted = result.predictions().get(side);
      if (predicted != null) {
        boolean agrees = predicted.agreesWith(speeds.getPercentile(50));
        System.out.printf("  %36s  %s%s%n", "predicted", predicted, agrees ? "" : ", which is off");
      }
      summary.add(
          "An unmodified program (%s) under the agent, with %s: the same results, at %.1fx its speed."
              .formatted(program.title(), option, speeds.getPercentile(50)));
    }
  }

  private void startUp(Site site, Setup setup) throws IOException, InterruptedException {
    Path file = Result.file(out, StartUp.ID, site.release());
    Result result = kept(file, setup).orElse(null);
    if (result == null) {
      Path hello = Path.of(option("hello", ""));
      result = new Result(Result.FORMAT, setup, List.of(), Map.of(), StartUp.measure(site, hello));
      result.write(file);
    }
    result
        .startUpMicros()
        .forEach(
            (name, micros) ->
                System.out.printf(
                    "  Start-up: %-16s %5d ms%n", name, StartUp.medianMillis(micros)));
  }
}
