package dev.oxcopy.bench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.bench.TextFolder;
import dev.oxcopy.bench.utf8.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures what JMH can't: a JVM's start-up, and a whole service under load. */
@Command(name = "agent-programs")
public final class ProgramsCommand implements Callable<Integer> {
  private static final int STARTS = 15;
  private static final int FORKS = 3;
  private static final double WARM_UP_SECONDS = 8;
  private static final double MEASURED_SECONDS = 3;

  /** Hello world, and an agent that does nothing. */
  public static final class Hello {
    private Hello() {}

    public static void premain(String options) {}

    public static void main(String[] args) {
      System.out.println("Hello");
    }
  }

  /** The notes that are posted. */
  public static class Notes extends Texts {
    List<String> of(String name) throws IOException {
      text = name;
      chars = "8k";
      makeSamples();
      return List.of(strings());
    }
  }

  @Option(names = "--texts")
  private @Nullable Path texts;

  /** Either {@code start-up}, or the name of a text to post. */
  @Option(names = "--case")
  private List<String> cases = List.of("start-up", "russian", "ascii");

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (texts != null) {
      TextFolder.use(texts);
    }
    for (String name : cases) {
      System.out.printf("%nJDK %s, %s: median (least to most)%n", Runtime.version(), name);
      if (name.equals("start-up")) {
        startUp();
      } else {
        service(new Notes().of(name));
      }
    }
    return 0;
  }

  private static void startUp() throws IOException, InterruptedException {
    Path jar = helloJar();
    Map<String, List<String>> variants = new LinkedHashMap<>();
    variants.put("no agent", List.of());
    variants.put("an empty agent", List.of("-javaagent:" + jar));
    variants.put("the agent", List.of(AgentSuite.flag("")));
    variants.put("the agent, with wait", List.of(AgentSuite.flag("wait")));
    Map<String, DescriptiveStatistics> millis = new LinkedHashMap<>();
    for (int round = 0; round < STARTS; round++) {
      for (Map.Entry<String, List<String>> variant : variants.entrySet()) {
        long start = System.nanoTime();
        finish(java(variant.getValue(), jar.toString(), Hello.class));
        add(millis, variant.getKey() + ", ms", (System.nanoTime() - start) / 1e6);
      }
    }
    Files.delete(jar);
    print(millis);
  }

  private static void service(List<String> notes) throws IOException, InterruptedException {
    Map<String, DescriptiveStatistics> scores = new LinkedHashMap<>();
    for (int fork = 0; fork < 2 * FORKS; fork++) {
      boolean agent = fork % 2 == 1;
      List<String> flags = new ArrayList<>(List.of("-XX:+UseG1GC", "-Xms256m", "-Xmx256m"));
      flags.addAll(agent ? List.of(AgentSuite.flag("wait")) : List.of());
      Process service = java(flags, System.getProperty("java.class.path"), NoteService.class);
      int port = Integer.parseInt(service.inputReader(UTF_8).readLine());
      try (NoteLoad load = new NoteLoad(port, notes)) {
        load.run(WARM_UP_SECONDS);
        double before = load.run(MEASURED_SECONDS / 2) * 2.0;
        long cpu = cpuNanos(service);
        long requests = load.run(MEASURED_SECONDS);
        String side = agent ? "the agent" : "no agent";
        add(scores, side + ", requests a second", requests / MEASURED_SECONDS);
        add(scores, side + ", us of CPU each", (cpuNanos(service) - cpu) / 1e3 / requests);
        add(scores, side + ", % of the rate just before", 100 * requests / before);
      } finally {
        finish(service);
      }
    }
    print(scores);
  }

  private static long cpuNanos(Process process) {
    return process.info().totalCpuDuration().orElseThrow().toNanos();
  }

  private static Process java(List<String> flags, String classPath, Class<?> main)
      throws IOException {
    List<String> command = new ArrayList<>(flags);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    if (Runtime.version().feature() >= 22 && flags.toString().contains("-javaagent:")) {
      command.add("--enable-native-access=ALL-UNNAMED");
    }
    command.addAll(List.of("-cp", classPath, main.getName()));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  private static void finish(Process process) throws IOException, InterruptedException {
    process.getOutputStream().close();
    if (process.waitFor() != 0) {
      throw new IOException("the program ended with status " + process.exitValue());
    }
  }

  private static Path helloJar() throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Hello.class.getName());
    Path jar = Files.createTempFile("hello", ".jar");
    String name = Hello.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        InputStream in = Hello.class.getResourceAsStream("/" + name)) {
      out.putNextEntry(new JarEntry(name));
      in.transferTo(out);
    }
    return jar;
  }

  private static void add(Map<String, DescriptiveStatistics> scores, String name, double score) {
    scores.computeIfAbsent(name, key -> new DescriptiveStatistics()).addValue(score);
  }

  private static void print(Map<String, DescriptiveStatistics> scores) {
    scores.forEach(
        (name, all) ->
            System.out.printf(
                "  %-38s %,8.0f (%,.0f to %,.0f)%n",
                name, all.getPercentile(50), all.getMin(), all.getMax()));
  }
}
