package dev.oxcopy.programs.apps;

import java.nio.file.Path;
import java.util.List;

/** The list of programs. */
public final class Catalog {
  private Catalog() {}

  /** Writes a program's input files, once and with no agent, so that all JVMs read the same. */
  public interface Inputs {
    void write(Data data, Path inputs) throws Exception;
  }

  /** Starts a program, which may read the folder of inputs and write in a folder of its own. */
  public interface Starter {
    Program start(Data data, Path inputs, Path own) throws Exception;
  }

  /** One program. Only one that compresses is also measured with the option {@code deflate}. */
  public record Entry(
      String id, String title, boolean compresses, Inputs inputs, Starter starter) {}

  private static final Inputs NONE = (data, inputs) -> {};

  // A method reference here would load its program, and the library, into every JVM.
  public static final List<Entry> ALL =
      List.of(
          new Entry("kafka", "Kafka, gzip batches", true, NONE, (d, in, own) -> new Kafka(d)),
          new Entry(
              "logback",
              "logback, rolling to gzip",
              true,
              NONE,
              (d, in, own) -> new Logback(d, own)),
          new Entry(
              "png", "ImageIO, PNG", true, (d, in) -> Png.write(in), (d, in, own) -> new Png(in)),
          new Entry(
              "tomcat",
              "Tomcat, JSON with gzip",
              true,
              NONE,
              (d, in, own) -> new WebService(d, own)),
          new Entry(
              "jackson",
              "Jackson, a .jsonl.gz file",
              false,
              (d, in) -> JsonLines.write(d, in),
              (d, in, own) -> new JsonLines(d, in)),
          new Entry(
              "jgit",
              "JGit, log and diff",
              false,
              (d, in) -> GitLog.write(d, in),
              (d, in, own) -> new GitLog(in)),
          new Entry(
              "log-search",
              "A search of a log",
              false,
              (d, in) -> LogSearch.write(d, in),
              (d, in, own) -> new LogSearch(d, in)),
          new Entry("csv", "Commons CSV", false, NONE, (d, in, own) -> new Csv(d, own)),
          new Entry("jsoup", "jsoup", false, NONE, (d, in, own) -> new Scraper(d)),
          new Entry("h2", "H2", false, NONE, (d, in, own) -> new Database(d)));

  public static Entry get(String id) {
    return ALL.stream().filter(entry -> entry.id().equals(id)).findFirst().orElseThrow();
  }
}
