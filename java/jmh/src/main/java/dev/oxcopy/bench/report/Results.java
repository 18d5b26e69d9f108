package dev.oxcopy.bench.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import dev.oxcopy.bench.Suites;
import dev.oxcopy.bench.report.Result.Cell;
import dev.oxcopy.bench.report.Result.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A folder of results: one file for each table and JDK, which a new run replaces. */
public final class Results {
  private static final Gson JSON = new GsonBuilder().disableHtmlEscaping().create();

  private Results() {}

  public static Path file(Path folder, Result result) {
    return folder.resolve(result.id() + ".jdk" + result.setup().jdk() + ".json");
  }

  /** Replaces the file in one step, so that a run which is killed leaves no half of one. */
  public static void write(Path folder, Result result) throws IOException {
    Files.createDirectories(folder);
    Path file = file(folder, result);
    Path draft = Files.writeString(Path.of(file + ".tmp"), JSON.toJson(result) + "\n");
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * In the order of the suite, then of the JDKs. Tables that the suite no longer has come first.
   */
  public static List<Result> read(Path folder) throws IOException {
    List<Result> results = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".json")).toList()) {
        results.add(readFile(file));
      }
    }
    if (results.isEmpty()) {
      throw new IllegalArgumentException(folder + " holds no results");
    }
    List<String> order = Suites.tables().stream().map(table -> table.id).toList();
    results.sort(
        Comparator.comparingInt((Result result) -> order.indexOf(result.id()))
            .thenComparing(Result::id)
            .thenComparingInt(result -> result.setup().jdk()));
    return results;
  }

  public static Result readFile(Path file) throws IOException {
    Result result;
    try {
      result = JSON.fromJson(Files.readString(file), Result.class);
    } catch (JsonParseException e) {
      throw new IllegalArgumentException(file + " is no benchmark result: " + e.getMessage(), e);
    }
    if (result == null
        || result.formatVersion() < 1
        || result.formatVersion() > Result.FORMAT_VERSION
        || !isWhole(result)) {
      throw new IllegalArgumentException(
          file + " is no benchmark result of format 1 to " + Result.FORMAT_VERSION);
    }
    return result;
  }

  private static boolean isWhole(Result result) {
    if (Stream.of(result.id(), result.title(), result.setup(), result.columns(), result.rows())
            .anyMatch(Objects::isNull)
        || result.setup().timing() == null
        || result.setup().timing().forks() < 1) {
      return false;
    }
    int forks = result.setup().timing().forks();
    Predicate<Cell> scored =
        cell -> cell.nanos() != null && !cell.nanos().isEmpty() && cell.nanos().size() % forks == 0;
    return result.rows().stream()
        .map(Row::cells)
        .allMatch(
            cells ->
                cells != null
                    && cells.size() == result.columns().size()
                    && cells.get(0) != null
                    && cells.stream().filter(Objects::nonNull).allMatch(scored));
  }
}
