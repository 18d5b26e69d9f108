package dev.oxcopy.bench;

import dev.oxcopy.bench.agent.AgentSuite;
import dev.oxcopy.bench.copy.NativeSuite;
import dev.oxcopy.bench.copy.RoutedSuite;
import dev.oxcopy.bench.objects.DeepCopySuite;
import dev.oxcopy.bench.objects.SizesSuite;
import dev.oxcopy.bench.run.Controls;
import dev.oxcopy.bench.utf8.Utf8Suite;
import java.util.ArrayList;
import java.util.List;

/** Every table of the benchmark suite, in the order of the report. */
public final class Suites {
  private Suites() {}

  public static List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    tables.addAll(Controls.tables());
    tables.addAll(RoutedSuite.tables());
    tables.addAll(NativeSuite.tables());
    tables.addAll(Utf8Suite.tables());
    tables.addAll(AgentSuite.tables());
    tables.addAll(SizesSuite.tables());
    tables.addAll(DeepCopySuite.tables());
    return tables;
  }
}
