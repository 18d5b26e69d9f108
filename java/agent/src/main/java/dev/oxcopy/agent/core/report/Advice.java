package dev.oxcopy.agent.core.report;

import dev.oxcopy.agent.core.profile.Estimate;
import dev.oxcopy.agent.core.profile.Estimate.Share;
import dev.oxcopy.agent.core.profile.Estimate.Speed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** A profile in plain text: the verdict, the flag to use, and where the gain comes from. */
public final class Advice {
  /**
   * One replacement, at its index in the estimate.
   *
   * @param options those that switch it on, which are none if it is on by default
   */
  public record Choice(String name, boolean isDefault, List<String> options) {}

  /** The share of the CPU time that makes an option worth giving. */
  private static final double WORTHWHILE = 0.02;

  /** The share that makes a replacement worth naming. */
  private static final double NOTABLE = 0.005;

  // A gain is promised only above the noise between two runs of one program.
  private static final double LEAST_LOW = 1.02;
  private static final double LEAST_LIKELY = 1.05;

  /** With a range that reaches higher, a gain can't be ruled out either. */
  private static final double MOST_HIGH = 1.12;

  private final Estimate estimate;
  private final List<Choice> choices;
  private final List<Share> shares;
  private final StringBuilder text = new StringBuilder();

  private Advice(Estimate estimate, List<Choice> choices) {
    this.estimate = estimate;
    this.choices = choices;
    shares = estimate.steady();
  }

  public static String of(Estimate estimate, List<Choice> choices) {
    if (estimate.cpuNanos() < Estimate.LEAST_NANOS) {
      return format(
          "No verdict: the program used %.1f s of CPU time, and a profile needs %.0f s.\n",
          Math.floor((double) estimate.cpuNanos() / 1e8) / 10, Estimate.LEAST_NANOS / 1e9);
    }
    Advice advice = new Advice(estimate, choices);
    advice.verdict();
    advice.sources();
    return advice.text.toString();
  }

  private void verdict() {
    List<Integer> defaults = new ArrayList<>();
    List<Integer> advised = new ArrayList<>();
    Set<String> options = new LinkedHashSet<>();
    for (int i = 0; i < choices.size(); i++) {
      Choice choice = choices.get(i);
      double saved = shares.get(i).saved();
      if (choice.isDefault) {
        defaults.add(i);
      }
      if (choice.isDefault && saved < -WORTHWHILE) {
        options.add("without=" + choice.name.replace(" ", ""));
      } else if (choice.isDefault || (saved > WORTHWHILE && !choice.options.isEmpty())) {
        advised.add(i);
        options.addAll(choice.options);
      }
    }
    Speed speed = estimate.speed(advised);
    text.append(describe(speed));
    if (gains(speed)) {
      text.append("  Use: ")
          .append(Runtime.version().feature() < 22 ? "" : "--enable-native-access=ALL-UNNAMED ")
          .append("-javaagent:oxcopy-agent.jar")
          .append(options.isEmpty() ? "" : "=" + String.join(",", options))
          .append('\n');
    }
    if (!options.isEmpty()) {
      text.append("  With no option. ").append(describe(estimate.speed(defaults)));
    }
  }

  private String describe(Speed speed) {
    String verdict = "No gain";
    if (gains(speed)) {
      verdict = "Expected gain";
    } else if (speed.high() > MOST_HIGH) {
      verdict = "No verdict, as the work was too uneven";
    } else if (shares.stream().anyMatch(each -> !each.compared() && each.jdk() > WORTHWHILE)) {
      verdict = "No verdict, as too few calls were timed";
    }
    return format(
        "%s: %.2fx to %.2fx, most likely %.2fx.\n",
        verdict, speed.low(), speed.high(), speed.likely());
  }

  private static boolean gains(Speed speed) {
    return speed.low() >= LEAST_LOW && speed.likely() >= LEAST_LIKELY;
  }

  private void sources() {
    Columns table = new Columns(1, "Replacement", "In the JDK", "In Rust", "Saved");
    List<Integer> notable =
        IntStream.range(0, choices.size())
            .filter(i -> Math.max(shares.get(i).jdk(), shares.get(i).rust()) >= NOTABLE)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -shares.get(i).saved()))
            .toList();
    for (int i : notable) {
      Share share = shares.get(i);
      table.add(
          choices.get(i).name,
          percent(share.jdk()),
          share.compared() ? percent(share.rust()) : "?",
          share.compared() ? percent(share.saved()) : "?");
    }
    text.append(
        format(
            "\nShares of the CPU time, in the second half of %.1f s\n",
            (double) estimate.cpuNanos() / 1e9));
    text.append(notable.isEmpty() ? "  No replacement has work to speak of.\n" : table);
    List<Share> early = estimate.early();
    for (int i = 0; i < choices.size(); i++) {
      if (early.get(i).jdk() >= NOTABLE && !notable.contains(i)) {
        text.append(
            format(
                "  %s had work only in the first half, and took %s of that.\n",
                choices.get(i).name, percent(early.get(i).jdk())));
      }
    }
  }

  private static String percent(double share) {
    return format("%.1f%%", 100 * share);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The agent does not ship Error Prone's annotations.
  private static String format(String form, Object... values) {
    return String.format(Locale.ROOT, form, values);
  }
}
