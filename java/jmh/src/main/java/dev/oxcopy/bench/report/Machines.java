package dev.oxcopy.bench.report;

import dev.oxcopy.bench.report.Result.Setup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives a short name to each machine that results come from. */
final class Machines {
  private static final Pattern CPU = Pattern.compile("(AMD|Intel)\\S* ([A-Za-z]+)");

  private final Map<String, String> names = new LinkedHashMap<>();

  Machines(List<Result> results) {
    for (String machine : new TreeSet<>(results.stream().map(r -> r.setup().machine()).toList())) {
      Matcher cpu = CPU.matcher(machine);
      String name = cpu.find() ? cpu.group(1) + " " + cpu.group(2) : "machine";
      boolean unclear = name.equals("machine") || names.containsValue(name);
      names.put(machine, unclear ? name + " #" + (names.size() + 1) : name);
    }
  }

  boolean several() {
    return names.size() > 1;
  }

  String name(Result result) {
    return names.get(result.setup().machine());
  }

  /** What each name stands for, for the machines of {@code results}. */
  Grid grid(List<Result> results) {
    List<List<String>> rows =
        names.keySet().stream()
            .map(
                machine ->
                    results.stream().filter(r -> r.setup().machine().equals(machine)).toList())
            .filter(own -> !own.isEmpty())
            .map(
                own ->
                    List.of(
                        name(own.get(0)),
                        own.get(0).setup().machine(),
                        all(own, setup -> setup.vm().replace("OpenJDK 64-Bit Server VM ", "")),
                        all(own, Setup::oxcopy),
                        all(own, Setup::date)))
            .toList();
    return new Grid(List.of("Machine", "Hardware", "JVMs", "oxcopy", "Dates"), rows);
  }

  private static String all(List<Result> results, Function<Setup, String> fact) {
    return String.join("; ", new TreeSet<>(results.stream().map(Result::setup).map(fact).toList()));
  }
}
