package dev.oxcopy.agent.core.report;

import static dev.oxcopy.agent.core.report.Columns.count;
import static dev.oxcopy.agent.core.report.Columns.size;
import static dev.oxcopy.agent.core.report.Columns.speed;
import static dev.oxcopy.agent.core.report.Columns.time;

import dev.oxcopy.Oxcopy;
import dev.oxcopy.Status;
import dev.oxcopy.agent.core.rewrite.ClassPattern;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The report in plain text. A profile and a real run share one table, to be read side by side. */
public final class Report {
  private static final int MOST_ROWS = 40;

  /** Below this share of the CPU time, a gain would be lost in a program's own noise. */
  private static final double WORTHWHILE = 0.01;

  private final Snapshot snapshot;
  private final Status status = Oxcopy.status();
  private final StringBuilder text = new StringBuilder();
  private final long cpuNanos =
      ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos();

  private Report(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  public static String of(Snapshot snapshot) {
    return new Report(snapshot).write();
  }

  private String write() {
    line("oxcopy agent " + status.version() + " on JDK " + Runtime.version());
    hooks();
    if (snapshot.profile()) {
      texts();
      copySites();
      advice();
    } else {
      rewrittenClasses();
      heading("The library");
      text.append(status.toString().indent(2));
    }
    return text.toString();
  }

  private void hooks() {
    heading(
        snapshot.profile()
            ? "Profile: nothing was replaced. The JDK did this work, which the hooks would take"
            : "Work that went through the hooks");
    Columns table = new Columns(2, "Hook", "State", "Calls", "Declined", "Bytes", "Time", "Speed");
    for (HookCounts hook : snapshot.hooks()) {
      table.add(
          hook.name(),
          HookCounts.isLive(hook) ? HookCounts.LIVE : "off",
          count(hook.calls()),
          count(hook.declined()),
          size(hook.bytes()),
          time(hook.nanos()),
          speed(hook.bytes(), hook.nanos()));
    }
    text.append(table);
    snapshot
        .hooksByKind()
        .forEach(
            (kind, hooks) -> {
              if (hooks.stream().anyMatch(HookCounts::isLive)) {
                line("  " + kind.title + ": " + total(hooks));
              }
            });
    line(
        String.format(
            Locale.ROOT,
            "  The hooks take text that is not plain ASCII, from %d chars or %d bytes.",
            snapshot.encodeFrom(),
            snapshot.decodeFrom()));
    if (snapshot.encodeWideFrom() < snapshot.encodeFrom()
        || snapshot.decodeWideFrom() < snapshot.decodeFrom()) {
      line(
          String.format(
              Locale.ROOT,
              "  They take strings in a script beyond Latin1 from %d chars or %d bytes.",
              Math.min(snapshot.encodeWideFrom(), snapshot.encodeFrom()),
              Math.min(snapshot.decodeWideFrom(), snapshot.decodeFrom())));
    }
    snapshot.hooks().stream()
        .filter(hook -> !HookCounts.isLive(hook))
        .collect(
            Collectors.groupingBy(
                HookCounts::state,
                LinkedHashMap::new,
                Collectors.mapping(HookCounts::name, Collectors.joining(", "))))
        .forEach((state, names) -> line("  " + names + ", " + state));
    if (snapshot.failure() != null) {
      line("  The JDK took over a call after this error: " + snapshot.failure());
    }
  }

  private String total(List<HookCounts> hooks) {
    long bytes = hooks.stream().mapToLong(HookCounts::bytes).sum();
    String total = size(bytes) + " in " + time(nanos(hooks));
    return cpuNanos == 0
        ? total + "."
        : String.format(
            Locale.ROOT,
            "%s, or %.1f%% of the process's %s of CPU time.",
            total,
            100.0 * nanos(hooks) / cpuNanos,
            time(cpuNanos));
  }

  private static long nanos(List<HookCounts> hooks) {
    return hooks.stream().mapToLong(HookCounts::nanos).sum();
  }

  private void rewrittenClasses() {
    if (snapshot.patterns().isEmpty()) {
      return;
    }
    heading("Classes whose copies are replaced");
    Columns table = new Columns(1, "Class", "Call sites");
    snapshot.sitesByClass().entrySet().stream()
        .limit(MOST_ROWS)
        .forEach(entry -> table.add(entry.getKey(), count(entry.getValue())));
    text.append(table);
    more(snapshot.sitesByClass().size());
    for (String pattern : snapshot.patterns()) {
      ClassPattern matcher = new ClassPattern(pattern);
      if (snapshot.sitesByClass().keySet().stream()
          .noneMatch(name -> matcher.matches(name.replace('.', '/')))) {
        line("  copies=" + pattern + " matched no loaded class that has a copy to replace.");
      }
    }
    line("  Rust copied " + size(status.copiedBytes()) + ". The rest was better left to the JDK.");
  }

  private void texts() {
    heading("Text that the JDK's ASCII fast path did not finish, by script and length in UTF-8");
    Columns table = new Columns(2, "Script", "Length", "Calls", "Bytes");
    for (TextCensus.Row row : snapshot.texts()) {
      table.add(row.script(), row.length(), count(row.calls()), size(row.bytes()));
    }
    text.append(snapshot.texts().isEmpty() ? "  None.\n" : table);
  }

  private void copySites() {
    heading("Call sites that copy 1 MiB or more at a time");
    Columns table = new Columns(1, "Site", "Calls", "Bytes", "Largest", "Rust would take");
    for (CopyCensus.Row row : snapshot.copySites().stream().limit(MOST_ROWS).toList()) {
      table.add(
          row.site(),
          count(row.calls()),
          size(row.bytes()),
          size(row.largest()),
          size(row.gainingBytes()));
    }
    text.append(snapshot.copySites().isEmpty() ? "  None.\n" : table);
    more(snapshot.copySites().size());
  }

  private void advice() {
    heading("Advice");
    if (snapshot.noLibrary() != null) {
      line("  The agent can replace nothing until this is mended: " + snapshot.noLibrary());
    }
    List<String> options = new ArrayList<>();
    boolean anyGains = false;
    for (Kind kind : Kind.values()) {
      List<String> needed = optionsFor(kind);
      boolean gains =
          nanos(snapshot.hooksByKind().get(kind)) > WORTHWHILE * cpuNanos
              && (kind != Kind.COPIES || !needed.isEmpty());
      line(
          gains
              ? "  " + kind.title + " would gain."
              : "  Too little time goes to " + kind.work + " for a gain.");
      options.addAll(gains ? needed : List.of());
      anyGains |= gains;
    }
    if (anyGains) {
      String access = Runtime.version().feature() < 22 ? "" : "--enable-native-access=ALL-UNNAMED ";
      String tail = options.isEmpty() ? "" : "=" + String.join(",", options);
      line("  Use: " + access + "-javaagent:oxcopy-agent.jar" + tail);
      line("  Add the option report=FILE, and compare its first table with the one above.");
    } else {
      line("  The agent would not help this run.");
    }
  }

  private List<String> optionsFor(Kind kind) {
    return switch (kind) {
      case TEXT, STRINGS, INFLATING -> List.of();
      case DEFLATING -> List.of("deflate");
      // A pattern takes in nested classes, and so needs no '$' that a shell would expand.
      case COPIES ->
          snapshot.copySites().stream()
              .filter(row -> row.gainingBytes() > 0)
              .map(row -> "copies=" + row.className().replaceFirst("(?<=[^.])\\$.*", ""))
              .distinct()
              .limit(MOST_ROWS)
              .toList();
    };
  }

  private void more(int rows) {
    if (rows > MOST_ROWS) {
      line("  And " + count(rows - MOST_ROWS) + " more.");
    }
  }

  private void heading(String heading) {
    line("\n" + heading);
  }

  private void line(String line) {
    text.append(line).append('\n');
  }
}
