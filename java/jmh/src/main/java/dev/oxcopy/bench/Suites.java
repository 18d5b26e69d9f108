package dev.oxcopy.bench;

import dev.oxcopy.bench.agent.AgentSuite;
import dev.oxcopy.bench.copy.NativeSuite;
import dev.oxcopy.bench.copy.RoutedSuite;
import dev.oxcopy.bench.objects.ObjectsSuite;
import dev.oxcopy.bench.run.Controls;
import dev.oxcopy.bench.utf8.Utf8Suite;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Every table of the suite, in the order of a run: controls, headline tables, and the rest. */
public final class Suites {
  private Suites() {}

  public static List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    tables.addAll(Controls.tables());
    tables.addAll(RoutedSuite.tables());
    tables.addAll(NativeSuite.tables());
    tables.addAll(Utf8Suite.tables());
    tables.addAll(AgentSuite.tables());
    tables.addAll(ObjectsSuite.tables());
    tables.sort(
        Comparator.comparing(table -> !table.id.startsWith("control-") && !table.isHeadline()));
    return tables;
  }
}
