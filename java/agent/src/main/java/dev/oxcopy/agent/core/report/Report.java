package dev.oxcopy.agent.core.report;

import static dev.oxcopy.agent.core.report.Columns.count;
import static dev.oxcopy.agent.core.report.Columns.size;

import dev.oxcopy.Oxcopy;
import dev.oxcopy.Status;
import dev.oxcopy.agent.core.rewrite.ClassPattern;
import java.util.LinkedHashMap;
import java.util.stream.Collectors;

/**
 * The report in plain text. It has no times: those of two runs differ more by the machine's load
 * than by the agent. A profile compares the two sides within one run.
 */
public final class Report {
  private static final int MOST_ROWS = 40;

  private final Snapshot snapshot;
  private final StringBuilder text = new StringBuilder();

  private Report(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  public static String of(Snapshot snapshot) {
    return new Report(snapshot).write();
  }

  private String write() {
    if (snapshot.profile() != null) {
      text.append(snapshot.profile());
      troubles();
    } else {
      Status status = Oxcopy.status();
      line("oxcopy agent " + status.version() + " on JDK " + Runtime.version());
      hooks();
      troubles();
      rewrittenClasses(status);
      heading("The library");
      text.append(status.toString().indent(2));
    }
    return text.toString();
  }

  private void hooks() {
    heading("Work that went through the hooks");
    Columns table = new Columns(2, "Hook", "State", "Calls", "Declined", "Bytes", "From");
    for (HookCounts hook : snapshot.hooks()) {
      table.add(
          hook.name(),
          HookCounts.isOff(hook) ? "off" : hook.state(),
          count(hook.calls()),
          count(hook.declined()),
          size(hook.bytes()),
          snapshot.thresholds().getOrDefault(hook.name(), "-"));
    }
    text.append(table);
    if (snapshot.hooks().stream().anyMatch(hook -> hook.state().equals(HookCounts.IDLE))) {
      line("  An idle hook is in place, but has had too little work to be worth linking.");
    }
  }

  private void troubles() {
    snapshot.hooks().stream()
        .filter(HookCounts::isOff)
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

  private void rewrittenClasses(Status status) {
    if (snapshot.patterns().isEmpty()) {
      return;
    }
    heading("Classes whose copies are replaced");
    Columns table = new Columns(1, "Class", "Call sites");
    snapshot.sitesByClass().entrySet().stream()
        .limit(MOST_ROWS)
        .forEach(entry -> table.add(entry.getKey(), count(entry.getValue())));
    text.append(table);
    if (snapshot.sitesByClass().size() > MOST_ROWS) {
      line("  And " + count(snapshot.sitesByClass().size() - MOST_ROWS) + " more.");
    }
    for (String pattern : snapshot.patterns()) {
      ClassPattern matcher = new ClassPattern(pattern);
      if (snapshot.sitesByClass().keySet().stream()
          .noneMatch(name -> matcher.matches(name.replace('.', '/')))) {
        line("  copies=" + pattern + " matched no loaded class that has a copy to replace.");
      }
    }
    line("  Rust copied " + size(status.copiedBytes()) + ". The rest was better left to the JDK.");
  }

  private void heading(String heading) {
    line("\n" + heading);
  }

  private void line(String line) {
    text.append(line).append('\n');
  }
}
